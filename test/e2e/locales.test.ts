import { afterAll, beforeAll, expect, test } from "bun:test";
import { Locales } from "../../src/tools/index.ts";
import { until } from "../support/basics.ts";
import { Pincer } from "../support/pincer.ts";
import { TelegramDouble } from "../support/telegram.ts";

const telegram = new TelegramDouble();
const pincer = new Pincer({ ...telegram.env(), TELEGRAM_ALLOWED_USERS: "1,2,3,4", PINCER_TURNS_PER_MINUTE: "1000" });
let parts;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside());
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await telegram.stop();
});

async function answer(id: string, text: string, appLanguage?: string) {
  const person = telegram.person(id);
  const seen = person.messages().length;
  await person.post({ text, from: { id: Number(id), first_name: "Operator", language_code: appLanguage } });
  return (await until(() => person.messages()[seen], `an answer to ${text}`)).text;
}

test("a person is answered in their app's language until they choose one", async () => {
  expect(await answer("1", "/language", "zh-hans")).toContain("你的语言是中文");
  expect(await answer("1", "/language klingon", "zh-hans")).toContain("不支持“klingon”");
  expect(await answer("1", "/language EN", "zh-hans")).toBe("I will write to you in English.");
  expect(await answer("1", "/language", "zh-hans")).toContain("Your language is English");
  expect(await answer("2", "/language", "de")).toContain("Your language is English");
});

test("Telegram's menu, the help and the status are in a person's language", async () => {
  const described = (menu) => menu?.find(({ command }) => command === "undo").description;
  await answer("2", "/language zh");
  await until(() => telegram.menus["2"] && telegram.menus.zh && telegram.menu.length > 0);
  expect([telegram.menu, telegram.menus.zh, telegram.menus["2"]].map(described)).toEqual([
    "Plan the undo of a job",
    "生成撤销任务的计划",
    "生成撤销任务的计划",
  ]);
  expect(await answer("2", "/help")).toContain("/job 任务编号 – 在这里显示任务的卡片");
  expect(await answer("2", "/status")).toContain("任务：没有未完成的");
  expect(await answer("2", "/job j99")).toContain("没有任务“j99”");
  await answer("2", "/language en");
});

test("the setting comes after a person's choice and before their app", () => {
  const locales = new Locales(parts.db, { language: "zh", timezone: "UTC" });
  locales.noteApp("slack:U1", "en-US");
  expect(locales.of("slack:U1").language).toBe("zh");
  locales.choose("slack:U1", { language: "en" });
  expect(locales.of("slack:U1").language).toBe("en");
});

test("the owner's choice holds behind every door, and their browser's language only in the console", () => {
  parts.locales.noteApp("web:owner", "zh-CN,zh;q=0.9,en;q=0.8");
  parts.locales.choose("terminal:owner#7", { timezone: "Asia/Tokyo" });
  expect(parts.locales.in("web:main")).toEqual({ language: "zh", timezone: "Asia/Tokyo" });
  expect(parts.locales.of("cli:owner")).toEqual({ language: "en", timezone: "Asia/Tokyo" });
});

test("a time zone is named by region or city, and is one person's alone", async () => {
  expect(await answer("3", "/timezone asia/shanghai")).toContain("now Asia/Shanghai");
  expect(await answer("3", "/timezone New York")).toContain("now America/New_York");
  for (const vague of ["CST", "+8", "Mars/Olympus"]) {
    expect(await answer("3", `/timezone ${vague}`)).toContain("is not a time zone");
  }
  expect(parts.locales.in("telegram:3").timezone).toBe("America/New_York");
  expect(await answer("4", "/timezone")).toContain("Your time zone is UTC");
});
