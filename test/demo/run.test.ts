import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import sharp from "sharp";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { TelegramDouble } from "../support/telegram.ts";

function demo(env: Record<string, string> = {}) {
  const pincer = new Pincer(env);
  pincer.env.TMPDIR = pincer.home.files;
  return pincer;
}

test("the demo needs no key, shows a plan, a report and a screenshot, and leaves the user's home alone", async () => {
  await using pincer = demo({ PINCER_CDP_URL: "http://127.0.0.1:1" });
  const { code, out, err } = await pincer.run("demo", "--yes");
  expect([code, err]).toEqual([0, ""]);
  expect(out).toMatch(/28 products on .* will change.*5 → 15.*28 done, 0 failed.*undone/s);
  expect((await sharp(/Screenshot: (.*)/.exec(out)![1]).metadata()).width).toBe(1280);
  expect(existsSync(pincer.home.database)).toBe(false);
  expect(readdirSync(pincer.home.files).filter((name) => name.startsWith("pincer-scratch"))).toEqual([]);
});

test("with no terminal and no --yes, the demo changes nothing", async () => {
  await using pincer = demo();
  const { out } = await pincer.run("demo", "--json");
  expect(JSON.parse(out).counts).toMatchObject({ total: 28, done: 0 });
});

test("with a model, the demo goes on into chat", async () => {
  const model = new ModelServer().script(callTool("shop_get_product", { id: 1 }), ({ last }) => `It says ${last}`);
  await using pincer = demo(model.env);
  const { out } = await pincer.runWith({ input: "how many of the first?\n" }, "demo", "--yes");
  await model.stop();
  expect(out).toMatch(/It says .*"stock":15/);
});

test("with a bot token, the demo answers whoever is paired in the user's own home, until it is stopped", async () => {
  const telegram = new TelegramDouble();
  await using pincer = demo(telegram.env());
  const owner = telegram.person(telegram.users.stranger);
  await pincer.serve();
  await owner.say("hello");
  await pincer.json("pair", /pincer pair (\w+)/.exec((await owner.sees("pairing code")).text)![1]);
  await pincer.stop();
  const child = pincer.spawn(["demo", "--yes"]);
  try {
    let shown = "";
    for await (const chunk of child.stdout.values({ preventCancel: true })) {
      shown += Buffer.from(chunk);
      if (shown.includes("The bot answers in telegram")) break;
    }
    await owner.say("/run start_sale tag=tent");
    await owner.tap("Approve");
    expect((await owner.sees(({ buttons }) => buttons.includes("Undo"))).text).toMatch(/\d+ done, 0 failed/);
  } finally {
    child.kill("SIGINT");
    await Promise.all([child.exited, telegram.stop()]);
  }
  expect(readdirSync(pincer.home.files).filter((name) => name.startsWith("pincer-scratch"))).toEqual([]);
});
