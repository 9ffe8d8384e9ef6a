import { describe, expect, test } from "bun:test";
import { isSlack } from "../../../src/channels/slack/download.ts";
import { checkSlack, SlackChannel } from "../../../src/channels/slack/index.ts";
import { never, until } from "../../support/basics.ts";
import { openChannel } from "../../support/channel.ts";
import { SlackDouble } from "../../support/slack.ts";

const open = (options?: ConstructorParameters<typeof SlackDouble>[0], env?: Record<string, string>) =>
  openChannel(SlackChannel, new SlackDouble(options), env);
const hello = { kind: "text", text: "hello" } as const;

describe("conversations", () => {
  test("a mention starts a thread, where replies need none; other talk in the channel is not heard", async () => {
    await using t = open();
    const channel = t.platform.at("CSHOP");
    await channel.post({ text: "lunch?" });
    const ts = await channel.post({ text: "<@UBOT> restock" });
    await t.platform.at(`CSHOP:${ts}`).post({ text: " /pincer stop" });
    const address = `CSHOP:${ts}`;
    expect(t.inbox.events).toMatchObject([
      { address, text: "restock", addressed: "yes", direct: false },
      t.inbox.events[0]!,
      { address, text: "/stop", addressed: "thread" },
    ]);
  });

  test("a thread in a direct chat is answered in that thread", async () => {
    await using t = open();
    await t.platform.at("DOWNER:1.5").say("and this?");
    expect(t.inbox.events).toMatchObject([{ address: "DOWNER:1.5", direct: true, addressed: "yes" }]);
  });

  test("bots, edits and unknown events are acknowledged and passed over", async () => {
    await using t = open();
    for (const fields of [
      { bot_id: "B1" },
      { user: "UBOT" },
      { subtype: "message_changed" },
      { type: "reaction_added" },
    ]) {
      await t.platform.person().post({ text: "hi", ...fields });
    }
    expect(t.inbox.events).toEqual([]);
  });

  test("links and mentions read as they were typed, and a name that cannot be looked up is the id", async () => {
    await using t = open();
    t.platform.fail("users.info", "missing_scope");
    const text =
      "<http://a.com|a.com> <mailto:x@a.com|x@a.com> <https://a.com/p?q=1|a.com/p…> <https://a.com|Shop> <#C1|ops> <!here>";
    await t.platform.person().post({ text });
    expect(t.inbox.events).toMatchObject([
      { text: "a.com x@a.com https://a.com/p?q=1 Shop (https://a.com) #ops @here", user: { name: "UOWNER" } },
    ]);
  });
});

describe.each(["socket", "http"] as const)("by %s", (mode) => {
  test("a slash command that starts work opens one thread, and the others stay where they were typed", async () => {
    await using t = open({ mode });
    const channel = t.platform.at("CSHOP");
    await channel.slash("run restock tag=<!channel>");
    await t.platform.redeliver();
    await channel.slash("");
    await channel.slash("add 10 to every pack");
    const [first, second] = channel.messages();
    expect(channel.messages()).toHaveLength(2);
    expect(first?.text).toBe("Owner: /pincer run restock tag=<!channel>");
    expect(t.inbox.events).toMatchObject([
      { text: "/run restock tag=<!channel>", address: `CSHOP:${first?.id}` },
      t.inbox.events[0]!,
      { text: "/help", address: "CSHOP" },
      { text: "add 10 to every pack", address: `CSHOP:${second?.id}` },
    ]);
    expect(t.platform.mentioned).toEqual([]);
  });

  test("a command in a busy channel waits a second for its thread, and then does without", async () => {
    await using t = open({ mode });
    const channel = t.platform.at("CSHOP");
    t.platform.fail("chat.postMessage", 429);
    await channel.slash("run restock");
    t.platform.fail("chat.postMessage", 429, 2);
    await channel.slash("run reprice");
    expect(t.inbox.events).toMatchObject([
      { text: "/run restock", address: `CSHOP:${channel.messages()[0]?.id}` },
      { text: "/run reprice", address: "CSHOP" },
    ]);
    expect(channel.notices()).toEqual([]);
  });

  test("a stranger's command opens no thread, and only they see the answer", async () => {
    await using t = open({ mode });
    t.inbox.receipt = { notice: "Ask the owner to run pincer pair <CODE>" };
    const stranger = t.platform.at("CSHOP", t.platform.users.stranger);
    await stranger.slash("run restock");
    expect(stranger.notices()).toEqual(["Ask the owner to run pincer pair <CODE>"]);
    expect(t.platform.sent).toEqual([]);
  });

  test("a command that could not be answered says why, and starts nothing", async () => {
    await using t = open({ mode });
    t.platform.closed.add("CSECRET");
    await t.platform.at("CSECRET").slash("run restock");
    t.platform.closed.add("DOTHERS");
    await t.platform.at("DOTHERS").slash("add 10 to every pack");
    t.platform.fail("chat.postMessage", "down");
    await t.platform.at("CSHOP").slash("run restock");
    expect(t.platform.person().notices()).toEqual([
      expect.stringContaining("/invite"),
      expect.stringContaining("/invite"),
      expect.stringContaining("Nothing"),
    ]);
    expect(t.inbox.events).toEqual([]);
  });

  test("the channel's own notices are in the person's language", async () => {
    await using t = open({ mode });
    const owner = t.platform.person();
    t.inbox.languages.set(owner.id, "zh");
    t.platform.closed.add("CSECRET");
    await t.platform.at("CSECRET").slash("run restock");
    t.platform.fail("chat.postMessage", "down");
    await t.platform.at("CSHOP").slash("run restock");
    await t.platform.at("CSECRET").slash("help");
    await until(() => owner.notices().length === 3);
    expect(owner.notices()).toEqual(
      ["请用 /invite", "没有开始任何操作", "请用 /invite"].map((words) => expect.stringContaining(words)),
    );
  });

  test("no acknowledgement waits for a name or for membership, which are told afterwards", async () => {
    await using t = open({ mode });
    const slow = Promise.withResolvers<void>();
    t.platform.before = (method) => /^(users|conversations)\./.test(method) && slow.promise;
    t.platform.closed.add("CSECRET");
    const owner = t.platform.person();
    await owner.say("hello");
    await owner.say("/run restock");
    await t.platform.at("CSECRET").slash("help");
    expect([t.inbox.events.length, t.inbox.names.size, owner.notices()]).toEqual([3, 0, []]);
    slow.resolve();
    await until(() => t.inbox.names.get(owner.id) === "Owner" && owner.notices()[0]?.includes("/invite"));
  });

  test("Edit opens a modal, whose values come back to the thread; a value too long for it is left out", async () => {
    await using t = open({ mode });
    const member = t.platform.member();
    const fields = Object.entries({ amount: "10", tag: "a<b", note: "x", body: "y".repeat(3001) }).map(
      ([name, value]) => ({ name, value }),
    );
    t.inbox.receipt = { form: { id: "edit:j7", title: "Edit the inputs of a recipe with a long name", fields } };
    await t.post(member.address, { kind: "card", card: { title: "Plan", buttons: [{ id: "e", label: "Edit" }] } });
    await member.edit({ amount: "20", note: "" });
    expect(t.inbox.events[1]).toMatchObject({ kind: "form", form: "edit:j7", address: member.address });
    expect((t.inbox.events[1] as any).values).toEqual({ amount: "20", tag: "a<b", note: "" });
    expect(JSON.stringify([...t.platform.modals])).toContain("Too long to edit here: body");
  });

  test("a wrong bot token shows in the status", async () => {
    await using t = open({ mode }, { SLACK_BOT_TOKEN: "xoxb-wrong" });
    await until(() => t.problem().includes("Slack refuses SLACK_BOT_TOKEN"));
    await expect(t.post("CSHOP", hello)).rejects.toMatchObject({ retry: "later" });
    expect(t.logged.join()).not.toContain("xoxb-wrong");
  });
});

describe("Socket Mode", () => {
  test("one socket stays open over refreshes and drops, and none after a stop", async () => {
    await using t = open();
    for (let round = 0; round < 6; round++) {
      const socket = (await until(() => [...t.platform.sockets][0]))!;
      if (round % 2) socket.terminate();
      else socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
      await until(() => !t.platform.sockets.has(socket));
      await t.platform.person().say(`round ${round}`);
      expect(t.platform.sockets.size).toBe(1);
    }
    await t.channel.stop();
    await until(() => t.platform.sockets.size === 0);
    expect(t.inbox.events).toHaveLength(6);
  });

  test.each([
    ["token_revoked", "Slack refuses SLACK_APP_TOKEN"],
    ["down", "Cannot reach Slack"],
  ])("a reconnection that meets %s says so, and is tried again", async (fault, words) => {
    await using t = open();
    await until(() => t.channel.status().ok);
    const mend = t.platform.fail("apps.connections.open", fault, Infinity);
    for (const socket of t.platform.sockets) socket.close();
    await until(() => t.problem().includes(words));
    mend();
    await t.platform.person().say("back");
    expect(t.channel.status()).toEqual({ ok: true, detail: "pincer in Test Shop, by Socket Mode" });
  });
});

test("an HTTP request needs a signature of its own body, from the last or next five minutes", async () => {
  await using t = open({ mode: "http" });
  const body = JSON.stringify({ type: "url_verification", challenge: "abc" });
  const post = (headers: Record<string, string>, text = body) =>
    fetch(`${t.url}/slack/events`, { method: "POST", headers, body: text });
  const now = Math.floor(Date.now() / 1000);
  expect(await (await post(t.platform.signed(body))).json()).toEqual({ challenge: "abc" });
  const wrong = [
    {},
    t.platform.signed("other"),
    ...[now - 600, now + 600, Number.NaN].map((time) => t.platform.signed(body, time)),
  ];
  for (const headers of wrong) expect((await post(headers)).status).toBe(401);
  expect((await post(t.platform.signed("{"), "{")).status).toBe(400);
});

test("a download gives the token to no other host, and never takes the sign-in page for the file", async () => {
  await using t = open();
  let requests = 0;
  await using other = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++requests)) });
  const file = { name: "stock.csv", image: false };
  await expect(t.channel.download({ ...file, id: other.url.href }, never)).rejects.toThrow("not stored in Slack");
  expect(requests).toBe(0);
  t.platform.files.set("F0", { name: "stock.csv", bytes: Buffer.from("a") });
  expect(await t.channel.download({ ...file, id: "F0" }, never)).toEqual(Buffer.from("a"));
  t.platform.fail("download", "missing_scope");
  await expect(t.channel.download({ ...file, id: "F0" }, never)).rejects.toThrow("files:read");
  t.platform.files.set("F1", { name: "stock.csv", bytes: Buffer.alloc(21 * 2 ** 20) });
  await expect(t.channel.download({ ...file, id: "F1" }, never)).rejects.toThrow("over 20 MB");
});

test("a download follows redirects, and the token does not follow one out of Slack", async () => {
  await using t = open();
  const tokens: unknown[] = [];
  await using edge = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      tokens.push(request.headers.get("Authorization"));
      return request.url.endsWith("/loop") ? Response.redirect(request.url) : new Response("a,b");
    },
  });
  const download = () => t.channel.download({ id: "F0", name: "stock.csv", image: false }, never);
  t.platform.redirects.set("F0", `${edge.url}signed`);
  expect([await download(), tokens]).toEqual([Buffer.from("a,b"), [null]]);
  t.platform.redirects.set("F0", `${edge.url}loop`);
  await expect(download()).rejects.toThrow("did not hand over");
});

test("only Slack's own hosts count as Slack", () => {
  const trusted = (address: string) => isSlack(new URL(address), "https://slack.com");
  const own = ["https://files.slack.com/f", "https://files-origin.slack.com/f"];
  const others = [
    "http://files.slack.com",
    "https://notslack.com",
    "https://slack.com.test",
    "https://a.slack-edge.com",
  ];
  expect([...own, ...others].filter(trusted)).toEqual(own);
});

test("a message has its words as text too, and links that can be clicked but are not unfurled", async () => {
  await using t = open();
  await t.post("CSHOP", { kind: "text", text: "See <https://example.com/a?b=1&c=2>." });
  const { parameters } = t.platform.calls.find(({ method }) => method === "chat.postMessage")!;
  expect(parameters).toMatchObject({
    text: "See &lt;https://example.com/a?b=1&amp;c=2&gt;.",
    unfurl_links: "false",
    unfurl_media: "false",
  });
  expect(t.platform.sent[0]?.blocks[0]?.elements[0].elements[1]).toMatchObject({
    type: "link",
    url: "https://example.com/a?b=1&c=2",
  });
});

test("a failure tells whether, and when, to try again", async () => {
  await using t = open();
  for (const [fault, expected] of [
    [429, { retry: "later", retryAfterMs: 1000 }],
    ["down", { retry: "later" }],
    ["internal_error", { retry: "later" }],
    ["is_archived", { retry: "never" }],
  ] as const) {
    t.platform.fail("chat.postMessage", fault);
    await expect(t.post("CSHOP", hello)).rejects.toMatchObject(expected);
  }
  expect(t.platform.sent).toEqual([]);
});

test("threads share their channel's rate, and all edits share one", async () => {
  await using t = open({ gapMs: 1000 });
  const channel = { key: "slack:C1", gapMs: 1000 };
  expect(t.channel.pace("C1:1.5", "send")).toEqual([channel]);
  expect(t.channel.pace("C1", "edit")).toEqual([channel, { key: "slack:edits", gapMs: 1200 }]);
});

test("the check names the bot, or the setting to mend", async () => {
  await using t = open();
  const check = (slack: object) => checkSlack({ ...t.settings, slack: { ...t.settings.slack, ...slack } });
  expect(await check({})).toEqual({ ok: true, detail: "pincer in Test Shop, by Socket Mode" });
  for (const [slack, name] of [
    [{ botToken: "xoxb-wrong" }, "SLACK_BOT_TOKEN"],
    [{ appToken: "xapp-wrong" }, "SLACK_APP_TOKEN"],
    [{ appToken: undefined }, "SLACK_SIGNING_SECRET"],
  ] as const) {
    expect(await check(slack)).toEqual({ ok: false, problem: expect.stringContaining(name) });
  }
});
