import { describe, expect, test } from "bun:test";
import sharp from "sharp";
import { checkTelegram, TelegramChannel } from "../../../src/channels/telegram/index.ts";
import { saveFile } from "../../../src/config/files.ts";
import { never, until } from "../../support/basics.ts";
import { openChannel } from "../../support/channel.ts";
import { TelegramDouble } from "../../support/telegram.ts";

const open = (options?: ConstructorParameters<typeof TelegramDouble>[0], env?: Record<string, string>) =>
  openChannel(TelegramChannel, new TelegramDouble(options), env);
const png = (width: number, height: number) =>
  sharp({ create: { width, height, channels: 3, background: "white" } })
    .png()
    .toBuffer();
const hello = { kind: "text", text: "hello" } as const;

describe("polling", () => {
  test.each([
    [409, "Another program takes"],
    [401, "TELEGRAM_BOT_TOKEN"],
    [429, "slow down"],
    [502, "is failing"],
    ["down", "Cannot reach Telegram"],
  ] as const)("after %p it says what is wrong, keeps trying, and loses no message", async (fault, words) => {
    await using t = open();
    await until(() => t.channel.status().ok);
    const mend = t.platform.fail("*", fault, Infinity);
    await until(() => t.problem().includes(words));
    const said = t.platform.person().say("still there?");
    mend();
    await said;
    expect(t.inbox.events).toMatchObject([{ text: "still there?" }]);
    expect(t.channel.status()).toEqual({ ok: true, detail: "@pincer_bot, by long polling" });
    if (fault === 429) expect(t.waits).toContain(1000);
  });

  test("a second poller is noticed, and polling goes on", async () => {
    await using t = open();
    await until(() => t.platform.calls.some(({ parameters }) => parameters.timeout > 0));
    await fetch(`${t.platform.url}/bot${t.platform.token}/getUpdates`, { method: "POST" });
    await until(() => t.logged.join().includes("Another program"));
    await t.platform.person().say("hi");
    expect(t.inbox.events).toHaveLength(1);
  });

  test("a webhook left from before is removed, and the command menu is set", async () => {
    const telegram = new TelegramDouble();
    telegram.webhook = { url: "https://old.example.com" };
    await using t = openChannel(TelegramChannel, telegram);
    await until(() => t.channel.status().ok && telegram.menu.length > 0);
    expect(telegram.menu.map(({ command }) => command)).toEqual(["help", "run"]);
  });

  test("optional calls may fail, and updates of other kinds are passed over", async () => {
    await using t = open();
    for (const method of ["setMyCommands", "deleteWebhook", "answerCallbackQuery"])
      t.platform.fail(method, 400, Infinity);
    await t.platform.deliver({ edited_message: { text: "x" } });
    await t.platform.deliver({ message: { chat: "nonsense" } });
    await t.platform.person().post({ sticker: {} });
    await t.post("101", { kind: "card", card: { title: "Plan", buttons: [{ id: "a", label: "Approve" }] } });
    await t.platform.person().tap("Approve");
    expect(t.inbox.events).toMatchObject([{ kind: "tap" }]);
  });

  test("no error or log line holds the token when the network fails", async () => {
    await using t = open();
    await t.platform.person().sendFile("a.csv", "x");
    await t.platform.stop();
    await until(() => t.problem().includes("Cannot reach"));
    const errors = await Promise.all([
      t.post("101", hello).catch((error) => error),
      t.channel.download({ id: "file-0", name: "a.csv", image: false }, never).catch((error) => error),
    ]);
    expect(errors[0].retry).toBe("later");
    expect(Bun.inspect([errors, t.logged])).not.toContain(t.platform.token);
  });
});

test("a webhook call without the secret token, or with a broken or huge body, is refused", async () => {
  await using t = open({ mode: "webhook" });
  const { url, secret } = (await until(() => t.platform.webhook))!;
  const status = async (token: string, body: string) =>
    (await fetch(url, { method: "POST", body, headers: { "X-Telegram-Bot-Api-Secret-Token": token } })).status;
  const update = JSON.stringify({
    update_id: 1,
    message: { chat: { id: 1, type: "private" }, from: { id: 1 }, text: "x" },
  });
  expect([await status("", update), await status("0".repeat(64), update)]).toEqual([401, 401]);
  expect([await status(secret!, "{"), await status(secret!, " ".repeat(2 ** 21))]).toEqual([400, 413]);
  expect(t.inbox.events).toEqual([]);
});

test("in a group only a mention, a command or a reply to the bot is heard", async () => {
  await using t = open();
  const member = t.platform.member();
  const { bot } = t.platform;
  for (const text of ["lunch?", "@pincer_bot_two hi", "/help@other_bot", "me@pincer_bot.com"])
    await member.post({ text });
  await member.post({ text: "in the topic", reply_to_message: { from: bot, forum_topic_created: { name: "Stock" } } });
  await member.post({ text: "@pincer_bot hi", from: { id: 5, is_bot: true } });
  expect(t.inbox.events).toEqual([]);
  for (const text of ["@Pincer_Bot, restock", "/run@pincer_bot a b=1", "/help", "@pincer_bot"])
    await member.post({ text });
  await member.post({ text: "yes", reply_to_message: { from: bot } });
  expect(t.inbox.events).toMatchObject(["restock", "/run a b=1", "/help", "/help", "yes"].map((text) => ({ text })));
});

test("a chain of replies outside a forum is not a topic", async () => {
  await using t = open();
  await t.platform.member().post({ text: "/help", is_topic_message: undefined });
  expect(t.inbox.events[0]?.address).toBe("-1001234");
});

test("a photo comes in at its largest size, and a file over 20 MB is refused by name", async () => {
  await using t = open();
  const picture = await png(20, 20);
  await t.platform.person().sendPhoto(picture, "this one");
  const [file] = (t.inbox.events[0] as any).files;
  expect(file.image).toBe(true);
  expect(await t.channel.download(file, never)).toEqual(picture);
  await expect(t.channel.download({ ...file, size: 21 * 2 ** 20 }, never)).rejects.toThrow("photo.jpg is over 20 MB");
});

test("a screenshot that is too tall for a photo, or that Telegram will not take as one, goes as a document", async () => {
  await using t = open();
  for (const [width, height] of [
    [800, 600],
    [1280, 9000],
    [100, 2100],
  ] as const) {
    await t.post("101", { kind: "file", file: saveFile(t.home, "photo", "page.png", await png(width, height)) });
  }
  await t.post("101", { kind: "file", file: saveFile(t.home, "animation", 'a";\n.gif', "GIF89a") });
  t.platform.fail("sendPhoto", 400);
  await t.post("101", { kind: "file", file: saveFile(t.home, "photo", "page.png", await png(80, 60)) });
  expect(t.platform.sent.map(({ file }) => file?.kind)).toEqual([
    "photo",
    "document",
    "document",
    "animation",
    "document",
  ]);
  expect(t.platform.refused).toEqual([]);
});

test("a caption stays with its file while it fits", async () => {
  await using t = open();
  const file = saveFile(t.home, "document", "plan.csv", "a,b");
  await t.post("101", { kind: "file", file: { ...file, caption: "For @someone" } });
  await t.post("101", { kind: "file", file: { ...file, caption: "x".repeat(1025) } });
  expect(t.platform.sent.map(({ text, file }) => [text.length, file?.name])).toEqual([
    [12, "plan.csv"],
    [1025, undefined],
    [0, "plan.csv"],
  ]);
  expect(t.platform.mentioned).toEqual([]);
});

test("link previews are off in messages and edits", async () => {
  await using t = open();
  const [id] = await t.post("101", { kind: "text", text: "https://example.com/a" });
  await t.channel.edit("101", id!, t.channel.render({ kind: "text", text: "https://example.com/b" })[0]!);
  const writes = t.platform.calls.filter(({ method }) => /Message/.test(method));
  expect(writes.map(({ parameters }) => parameters.link_preview_options.is_disabled)).toEqual([true, true]);
});

test("a failure tells whether, and when, to try again", async () => {
  await using t = open({ gapMs: 60_000 });
  await t.post("101", hello);
  const throttled = await t.post("101", hello).catch((error) => error);
  expect(throttled.retry).toBe("later");
  expect(throttled.retryAfterMs).toBeGreaterThan(10_000);
  for (const [fault, retry] of [
    [401, "later"],
    [502, "later"],
    [403, "never"],
    [400, "never"],
  ] as const) {
    t.platform.fail("sendMessage", fault);
    await expect(t.post("102", hello)).rejects.toMatchObject({ retry });
  }
});

test("a group's topics share one rate, a third of a chat's", async () => {
  await using t = open({ gapMs: 1000 });
  expect(t.channel.pace("-5:7")).toEqual([
    { key: "telegram:-5", gapMs: 3000 },
    { key: "telegram", gapMs: 34 },
  ]);
  expect(t.channel.pace("5")[0]).toEqual({ key: "telegram:5", gapMs: 1000 });
});

test("the check names the bot, or the setting to mend", async () => {
  await using t = open();
  expect(await checkTelegram(t.settings)).toEqual({ ok: true, detail: "@pincer_bot" });
  const wrong = await checkTelegram({ ...t.settings, telegram: { ...t.settings.telegram, botToken: "1:wrong" } });
  expect(wrong).toEqual({ ok: false, problem: expect.stringContaining("TELEGRAM_BOT_TOKEN") });
});
