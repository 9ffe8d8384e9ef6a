import { afterAll, expect, test } from "bun:test";
import { httpSession } from "../support/console.ts";
import { Pincer } from "../support/pincer.ts";

const pincer = new Pincer({});
const { parts } = await pincer.serveInside();
const client = await pincer.client();
await pincer.json("skills", "import", "sample-shop", "--base-url", "https://shop.example.com");
const link = await client.call("console.link", {});
const session = await httpSession(link);
const by = { conversation: "web:main", asker: "web:owner", profile: "default" };
const work = { bundle: parts.library.bundle(parts.library.recipes.get("restock")), inputs: { tag: "tent", amount: 7 } };
const schedule = parts.schedules.add({ ...by, work, cron: "0 8 1 1 *" });
const hook = parts.hooks.add({ ...by, work });

afterAll(() => pincer[Symbol.asyncDispose]());

const pageIn = async (language: string, path: string) =>
  (await session.get(`/console/${path}`, { "accept-language": language })).text();

/** A page's own words: those of its navigation, headings, buttons and hints. */
async function wordsOf(html: string) {
  const words: string[] = [];
  await new HTMLRewriter()
    .on("nav a, h2, button, a.button, .empty p, li.quiet", { text: ({ text }) => void words.push(text.trim()) })
    .transform(new Response(html))
    .text();
  return words.filter(Boolean);
}

test.each([
  "chat",
  "jobs",
  "schedules",
  "skills",
  "skills/shop_get_product",
  "recipes/restock?use=schedule",
  "import",
  "browser",
  "nowhere",
])("the page %s has no English of its own in Chinese", async (path) => {
  const english = await wordsOf(await pageIn("en", path));
  const chinese = await wordsOf(await pageIn("zh-CN", path));
  expect(chinese).toContain("聊天");
  expect(chinese.filter((text) => /^[A-Z]/.test(text) && english.includes(text))).toEqual([]);
});

test("the sign-in page follows the browser's language", async () => {
  const headers = { "accept-language": "zh-CN" };
  expect(await (await fetch(new URL("/", link), { headers })).text()).toContain("<h1>登录 Pincer</h1>");
});

test("schedules and hooks show their site and inputs", async () => {
  const line = "shop.example.com · With: tag = tent, amount = 7";
  expect((await pageIn("en", "schedules")).split(line)).toHaveLength(3);
});

test("removing a skill names what depends on it, in the console and at the command line", async () => {
  const named = [
    /Resources that .*: products\./,
    /Recipes that .*restock/,
    `of it: ${schedule.id}.`,
    `of it: ${hook.id}.`,
  ];
  const page = await pageIn("en", "skills/shop_list_products");
  const skill = parts.library.skills.get("shop_list_products");
  const { out } = await pincer.run("skills", "remove", skill.id);
  parts.library.skills.save([skill], { toolkit: parts.library.skills.toolkit("sample-shop"), source: "import" });
  for (const text of [page, out]) for (const words of named) expect(text).toMatch(words);
});

test("advice names the console's control, and the command line's flag only there", async () => {
  const skill = { id: "no_host", name: "No host", description: "Reads.", api: { method: "GET", path: "/items" } };
  const checked = await (
    await session.post(
      "/console/import",
      { verb: "check", text: JSON.stringify(skill) },
      { origin: new URL(link).origin, "accept-language": "en" },
    )
  ).text();
  expect(checked).toContain("fill in “The site’s address”");
  expect(checked).not.toContain("--base-url");
  expect((await pincer.run("skills", "import", pincer.file("no-host.json", skill))).err).toContain("--base-url");

  parts.library.skills.enableToolkit("sample-shop", false);
  const [english, chinese] = [
    await pageIn("en", "skills/shop_get_product"),
    await pageIn("zh", "skills/shop_get_product"),
  ];
  parts.library.skills.enableToolkit("sample-shop", true);
  expect(english).toContain("Enable it under Toolkits");
  expect(chinese).toContain("“工具包”下点“启用”");
  expect(english + chinese).not.toContain("pincer toolkits");
});
