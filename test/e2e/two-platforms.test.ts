import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 20 });
const telegram = new TelegramDouble();
const slack = new SlackDouble();
const model = new ModelServer();
const limits = { PINCER_TURNS_PER_MINUTE: "5", PINCER_LOG_LEVEL: "debug" };
const pincer = new Pincer({ ...telegram.env(), ...slack.env(), ...model.env, ...limits });
const secrets = [telegram.token, slack.botToken, slack.appToken, model.env.OPENAI_API_KEY];
let newcomers = 0;

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
});
beforeEach(() => {
  model.reset();
  shop.hook = undefined;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), slack.stop(), model.stop()]);
});

async function newcomer(platform: TelegramDouble | SlackDouble = telegram) {
  const person = platform.person(platform.users.stranger + ++newcomers);
  await person.say("hello");
  const code = /pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1];
  await (await pincer.client()).call("people.pair", { code, role: "operator" });
  await person.sees("You are in");
  return person;
}

const replies = (person) =>
  person
    .messages()
    .slice(2)
    .map(({ text }) => text);
const lastJob = async () => (await (await pincer.client()).call("jobs.list", {}))[0].json;

/** Starts a job, and lets it end only once `meanwhile` has happened. */
async function finishJobAfter<T>(person, meanwhile: () => T) {
  const gate = Promise.withResolvers<void>();
  shop.hook = async ({ isWrite }, next) => (isWrite ? gate.promise.then(next) : next());
  await person.say("/run restock tag=backpack");
  await person.tap("Approve");
  await person.sees(withButton("Pause"));
  const result = meanwhile();
  gate.resolve();
  await until(async () => (await lastJob()).state === "done");
  return result;
}

test.each([
  ["Telegram is down", telegram, "down", slack],
  ["Telegram throttles", telegram, 429, slack],
  ["Telegram refuses the token", telegram, 401, slack],
  ["Slack is down", slack, "down", telegram],
  ["Slack throttles", slack, 429, telegram],
  ["Slack refuses the token", slack, "token_revoked", telegram],
] as const)(
  "while %s, the job and the other channel go on, and the report comes later",
  async (_, sick, fault, well) => {
    const [person, other] = [await newcomer(sick), await newcomer(well)];
    const mend = await finishJobAfter(person, () => sick.fail("*", fault as any, Infinity));
    await other.say("/status");
    await other.sees("not delivered yet");
    expect(person.messages().filter(withButton("Undo"))).toEqual([]);
    mend();
    await person.sees(withButton("Undo"));
    await person.say("/jobs");
    await person.sees(/^j\d+ · done/);
    expect(person.messages().filter(withButton("Undo"))).toHaveLength(1);
    expect(person.messages().filter(({ file }) => file?.kind === "photo")).toHaveLength(1);
  },
);

test("messages during a turn wait for it, while commands and taps do not", async () => {
  const person = await newcomer(slack);
  await person.say("/run restock tag=backpack");
  await person.sees(withButton("Approve"));
  const thinking = Promise.withResolvers<string>();
  model.script(() => thinking.promise).always(({ last }) => `Heard ${last}`);
  for (const text of ["one", "two", "three"]) await person.say(text);
  await until(() => model.requests.length > 0);
  await person.tap("Approve");
  await person.sees(withButton("Undo"));
  await person.say("/recipes");
  await person.sees("run restock");
  expect(model.requests).toHaveLength(1);
  thinking.resolve("Heard one");
  await person.sees("Heard three");
  expect(replies(person).slice(-3)).toEqual(["Heard one", "Heard two", "Heard three"]);
});

test("/stop pauses the conversation's job, and nobody else's turn", async () => {
  const [person, other] = [await newcomer(), await newcomer()];
  const [thinking, gate] = [Promise.withResolvers<string>(), Promise.withResolvers<void>()];
  model.script(() => thinking.promise);
  await other.say("think");
  shop.hook = async ({ isWrite }, next) => (isWrite ? gate.promise.then(next) : next());
  await person.say("/run restock tag=backpack");
  await person.tap("Approve");
  await person.say("/stop");
  await person.sees(/Stopped\. j\d+ pauses/);
  gate.resolve();
  await person.sees(withButton("Resume"));
  await person.tap("Cancel");
  thinking.resolve("Still here.");
  await other.sees("Still here.");
});

test("a reply whose stream is cut and sent again stays one message", async () => {
  const person = await newcomer(slack);
  model.script({ text: "The first attempt is cut off before its end", fault: "cut" }, "The whole reply.");
  await person.say("talk");
  await person.sees("The whole reply.");
  expect(replies(person)).toEqual(["The whole reply."]);
});

test("someone past the limit of turns is told once, can still use commands, and holds up nobody", async () => {
  const [flooder, other] = [await newcomer(), await newcomer()];
  model.always(({ last }) => `Heard ${last}`);
  for (let n = 1; n <= 9; n++) await flooder.say(`m${n}`);
  await flooder.sees("Heard m5");
  await flooder.say("/status");
  await flooder.sees(/Tokens: [1-9][\d,]* in, [1-9]\d* out, in 5 model calls/);
  expect(replies(flooder).filter((text) => text.includes("Too many messages"))).toHaveLength(1);
  await other.say("hello");
  await other.sees("Heard hello");
  await other.say("/status");
  await other.sees("in 1 model call");
});

test("a revoked person leaves the list, loses their turn, and is a stranger again", async () => {
  const person = await newcomer(slack);
  const id = `slack:${person.id}`;
  await person.say("/run restock tag=backpack");
  const card = await person.sees(withButton("Approve"));
  expect(await pincer.json("people", "list")).toContainEqual({
    ...{ id, role: "operator", allowedBy: "pairing" },
    name: expect.stringMatching(/^Stranger/),
  });
  const thinking = Promise.withResolvers<void>();
  model.script(() => thinking.promise.then(() => callTool("shop_list_products")));
  await person.say("think");
  await until(() => model.requests.length > 0);

  await pincer.json("people", "revoke", id);
  thinking.resolve();
  await person.tap("Approve", card);
  await until(() => person.notices().some((notice) => notice.includes("no access")));
  const seen = person.messages().length;
  await person.say("/jobs");
  await until(() => person.messages().length > seen);
  expect(person.messages().slice(seen)).toMatchObject([{ text: expect.stringContaining("pairing code") }]);
  expect([(await lastJob()).state, model.requests.length]).toEqual(["planned", 1]);
  expect(JSON.stringify(await pincer.json("people", "list"))).not.toContain(id);
  expect(await pincer.run("people", "revoke", id)).toMatchObject({
    code: 2,
    err: expect.stringContaining("no access"),
  });
});

test("one person's threads share neither pointers nor tabs", async () => {
  const { id } = await newcomer(slack);
  const [first, second] = [slack.at("CSHOP:1.1", id), slack.at("CSHOP:2.2", id)];
  await first.say(`/open ${shop.url}/admin`);
  await first.sees(({ file }) => file?.kind === "photo");
  model.script(callTool("shop_list_products"), ({ last }) => `Kept as \`${/ref_\w+/.exec(last)![0]}\``);
  await first.say("list");
  const pointer = /ref_\w+/.exec((await first.sees("Kept as")).text)![0];
  const peeks = [
    { name: "query_stored_data", args: { pointer } },
    { name: "shop_get_product", args: { id: `${pointer}#$.products[0].id` } },
    { name: "browser", args: { action: "list_tabs" } },
  ];
  model.script({ calls: peeks }, "Looked.");
  await second.say("peek");
  await second.sees("Looked.");
  const results = model.requests.at(-1)!.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([
    expect.stringMatching(/^Error/),
    expect.stringMatching(/^Error/),
    expect.not.stringContaining("/admin"),
  ]);
});

test("a report that was throttled just before a restart arrives after it, and no log holds a token", async () => {
  const person = await newcomer();
  const mend = await finishJobAfter(person, () => telegram.fail("*", 429, Infinity));
  const log = await pincer.kill("SIGTERM");
  mend();
  await pincer.serve();
  await person.sees(withButton("Undo"));
  expect(log).toContain("slow down");
  expect(secrets.filter((secret) => log.includes(secret))).toEqual([]);
});

test("a wrong model key and a wrong bot token each give one line, and the gateway stays up", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const working = cleanUp.adopt(new SlackDouble(), (double) => double.stop());
  const wrong = { OPENAI_API_KEY: "sk-mistyped", TELEGRAM_BOT_TOKEN: "1:mistyped" };
  const misled = cleanUp.use(new Pincer({ ...telegram.env(), ...working.env(), ...model.env, ...wrong }));
  await misled.serve();
  const owner = working.person();
  await owner.say("hello");
  await owner.sees("refused the key");
  expect(owner.messages().map(({ text }) => text)).toEqual([expect.stringMatching(/^.*OPENAI_API_KEY.*$/)]);
  await owner.say("/status");
  await owner.sees("telegram: Telegram refuses the bot token");
  const log = await misled.kill("SIGTERM");
  expect(log.split("\n").filter((line) => line.includes("TELEGRAM_BOT_TOKEN"))).toHaveLength(1);
  expect(log).not.toContain("mistyped");
});
