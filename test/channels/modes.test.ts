import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { SlackChannel } from "../../src/channels/slack/index.ts";
import { TelegramChannel } from "../../src/channels/telegram/index.ts";
import type { Message } from "../../src/chat/message.ts";
import { saveFile } from "../../src/config/files.ts";
import { never, until } from "../support/basics.ts";
import { openChannel } from "../support/channel.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const plan: Message = {
  kind: "card",
  card: {
    title: "Restock: 2 products will change",
    fields: [{ name: "amount", value: "10" }],
    table: [["Trail pack", "stock 5 → 15"]],
    footer: ["can be undone"],
    buttons: [
      { id: "approve:j7", label: "Approve", style: "primary" },
      { id: "cancel:j7", label: "Cancel" },
    ],
  },
};

describe.each([
  ["Telegram by polling", () => openChannel(TelegramChannel, new TelegramDouble())],
  ["Telegram by webhook", () => openChannel(TelegramChannel, new TelegramDouble({ mode: "webhook" }))],
  ["Slack by socket", () => openChannel(SlackChannel, new SlackDouble())],
  ["Slack by HTTP", () => openChannel(SlackChannel, new SlackDouble({ mode: "http" }))],
])("%s", (_name, open) => {
  test("a direct message and a command arrive as they were typed, in one conversation", async () => {
    await using t = open();
    const owner = t.platform.person();
    const texts = ["a_b*c <x> &amp; https://shop.example.com/?a=1&b=2", "/run restock tag=a&b"];
    for (const text of texts) await owner.say(text);
    const origin = { address: owner.address, user: { id: owner.id }, direct: true, addressed: "yes" };
    expect(t.inbox.events).toMatchObject(texts.map((text) => ({ ...origin, kind: "message", text })));
    expect(t.inbox.events[0]?.id).not.toBe(t.inbox.events[1]?.id);
    expect(await t.channel.directAddress(owner.id)).toBe(owner.address);
  });

  test("every delivery of one event has one id, and two taps have two", async () => {
    await using t = open();
    const member = t.platform.member();
    await member.say("hello");
    await t.platform.redeliver();
    await t.post(member.address, plan);
    await member.tap("Approve");
    await t.platform.redeliver();
    await member.tap("Approve");
    expect(t.inbox.events.length).toBeGreaterThanOrEqual(5);
    expect(new Set(t.inbox.events.map(({ id }) => id)).size).toBe(3);
  });

  test("an event that could not be stored is not acknowledged, and comes again", async () => {
    await using t = open();
    t.inbox.failures = 1;
    await t.platform.person().say("keep this");
    expect(t.inbox.events).toMatchObject([{ text: "keep this" }]);
  });

  test.each(["person", "member"] as const)("text, cards and files land where a %s asked", async (who) => {
    await using t = open();
    const asker = t.platform[who]();
    await asker.say("go");
    const { address } = t.inbox.events[0]!;
    await t.post(address, { kind: "markdown", text: "**Done**" });
    await t.post(address, plan);
    await t.post(address, { kind: "file", file: saveFile(t.home, "document", "plän 1.csv", "a,b\r\n") });
    expect(asker.messages()).toMatchObject([
      { text: "Done" },
      {
        text: "Restock: 2 products will change\namount: 10\nTrail pack  stock 5 → 15\ncan be undone",
        buttons: ["Approve", "Cancel"],
      },
      { file: { name: "plän 1.csv" } },
    ]);
    expect(Buffer.from(asker.messages()[2]!.file!.bytes).toString()).toBe("a,b\r\n");
    await asker.tap("Cancel");
    expect(t.inbox.events.at(-1)).toMatchObject({ kind: "tap", button: "cancel:j7", address, user: { name: "Owner" } });
  });

  test("an edit changes the one message, may repeat itself, and takes the buttons away", async () => {
    await using t = open();
    const member = t.platform.member();
    const [id] = await t.post(member.address, plan);
    const [part]: any[] = t.channel.render({ kind: "card", card: { title: "Approved by Owner" } });
    await t.channel.edit(member.address, id!, part);
    await t.channel.edit(member.address, id!, part);
    expect(member.messages()).toMatchObject([{ text: "Approved by Owner", buttons: [] }]);
    await expect(t.channel.edit(member.address, "999", part)).rejects.toMatchObject({ retry: "never" });
  });

  test("the answer to a tap is shown to the one who tapped, and to nobody else", async () => {
    await using t = open();
    const [owner, stranger] = [t.platform.member(), t.platform.member(t.platform.users.stranger)];
    await t.post(owner.address, plan);
    t.inbox.receipt = { notice: "Only an operator can approve." };
    await stranger.tap("Approve");
    await until(() => stranger.notices().length > 0);
    expect([stranger.notices(), owner.notices()]).toEqual([["Only an operator can approve."], []]);
    expect(owner.messages()).toHaveLength(1);
  });

  test("a file comes in with its caption, under an id that holds no token", async () => {
    await using t = open();
    await t.platform.member().sendFile("stock.csv", "SKU,Quantity\nA,1", "use this");
    const event: any = t.inbox.events[0];
    expect(event).toMatchObject({ text: "use this", files: [{ name: "stock.csv", size: 16, image: false }] });
    expect(JSON.stringify(event)).not.toMatch(/only-(for-)?the/);
    expect(Buffer.from(await t.channel.download(event.files[0], never)).toString()).toBe("SKU,Quantity\nA,1");
  });

  test("a file that is empty or gone is not tried again", async () => {
    await using t = open();
    const file = saveFile(t.home, "document", "plan.csv", "");
    const send = () => t.post(t.platform.person().address, { kind: "file", file });
    await expect(send()).rejects.toMatchObject({ retry: "never", message: expect.stringContaining("empty") });
    rmSync(file.path);
    await expect(send()).rejects.toMatchObject({ retry: "never", message: expect.stringContaining("no longer") });
  });
});
