// Slow: it plans or runs a job for most of its deliveries.
import { afterEach, beforeEach, expect, test } from "bun:test";
import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { MINUTE, SECOND } from "../../src/clock.ts";
import { hookRoutes } from "../../src/http/hooks.ts";
import type { HookSpec } from "../../src/jobs/hooks/index.ts";
import { AUTO, OWNER, restock, startUnattended } from "../support/unattended.ts";

type Fields = Record<string, string>;

const BODY = '{"amount": 10}';
let world: ReturnType<typeof startUnattended>;
let server: Bun.Server<undefined>;

beforeEach(() => {
  world = startUnattended();
  server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => hookRoutes(world.hooks).fetch(request) });
});

afterEach(async () => {
  await server.stop(true);
  await world.stop();
});

function addHook(rest: Partial<HookSpec> = {}) {
  const hook = world.hooks.add({ ...OWNER, auto: AUTO, work: { bundle: restock(), inputs: {} }, ...rest });
  const post = async (body: BodyInit, headers: Fields) => {
    const reply = await fetch(new URL(hook.path, server.url), { method: "POST", body, headers });
    return { status: reply.status, retryAfter: reply.headers.get("retry-after"), ...(await reply.json()) };
  };
  const send = (body: BodyInit = BODY, headers: Fields = {}) =>
    post(body, { authorization: `Bearer ${hook.secret}`, ...headers });
  return { ...hook, post, send };
}

function standard(secret: string, id: string, at = world.clock.now()): Fields {
  const signature = new Webhook(secret).sign(id, new Date(at), BODY);
  return { "webhook-id": id, "webhook-timestamp": `${at / SECOND}`, "webhook-signature": `v1,b2xk ${signature}` };
}

const hmac = (secret: string) => createHmac("sha256", secret).update(BODY);

const SENDERS: [string, (secret: string, id: string) => Fields][] = [
  ["Standard Webhooks", standard],
  [
    "GitHub",
    (secret, id) => ({ "X-Hub-Signature-256": `sha256=${hmac(secret).digest("hex")}`, "X-GitHub-Delivery": id }),
  ],
  ["Shopify", (secret, id) => ({ "X-Shopify-Hmac-SHA256": hmac(secret).digest("base64"), "X-Shopify-Webhook-Id": id })],
  ["a bearer", (secret, id) => ({ Authorization: `Bearer ${secret}`, "Idempotency-Key": id })],
];

test.each(SENDERS)("from %s, five repeats at once make one job, and another delivery another", async (_, sign) => {
  const { post, secret } = addHook();
  const replies = await Promise.all([..."aaaaab"].map((id) => post(BODY, sign(secret, id))));
  expect(replies.map(({ status }) => status)).toEqual(Array(6).fill(202));
  expect(new Set(replies.slice(0, 5).map(({ job }) => job)).size).toBe(1);
  expect(await world.runs()).toMatchObject([{ state: "done" }, { state: "done" }]);
  expect(world.site.stock).toBe(20);
});

test.each(SENDERS)("from %s, another hook's secret is refused", async (_, sign) => {
  expect((await addHook().post(BODY, sign(addHook().secret, "a"))).status).toBe(401);
  expect(await world.runs()).toEqual([]);
});

test("a changed body, an old or future timestamp, no proof and a removed hook are all 401", async () => {
  const { id, post, send, secret } = addHook();
  const replies = [await post(BODY, {}), await post(BODY, { ...standard(secret, "a"), "webhook-id": "b" })];
  for (const [, sign] of SENDERS.slice(0, 3)) replies.push(await post('{"amount": 99}', sign(secret, "a")));
  for (const skew of [-301, 301])
    replies.push(await post(BODY, standard(secret, "a", world.clock.now() + skew * SECOND)));
  world.hooks.remove(id);
  replies.push(await send());
  expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(401));
  expect(await world.runs()).toEqual([]);
});

test("GitHub's documented example passes the signature check, under the sender's own secret", async () => {
  const { post } = addHook({ secret: "It's a Secret to Everybody" });
  const signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  expect((await post("Hello, World!", { "X-Hub-Signature-256": signature })).error).toContain("not valid JSON");
});

test("a delivery and its id outlast a restart", async () => {
  const { send } = addHook();
  const { job } = await send(BODY, { "Idempotency-Key": "a" });
  await world.restart(MINUTE);
  expect((await send(BODY, { "Idempotency-Key": "a" })).job).toBe(job);
  expect(await world.runs()).toHaveLength(1);
  expect(world.site.stock).toBe(10);
});

test("deliveries with no id are all new, and ids belong to one hook", async () => {
  const [one, other] = [addHook(), addHook()];
  await Promise.all([
    one.send(),
    one.send(),
    ...[one, other].map(({ send }) => send(BODY, { "Idempotency-Key": "a" })),
  ]);
  expect(await world.runs()).toHaveLength(4);
  expect(world.site.stock).toBe(40);
});

test("a delivery does not cancel the plan of the one before, and both take effect", async () => {
  const { send } = addHook({ auto: undefined });
  await Promise.all([send(), send('{"amount": 5}')]);
  const plans = await world.runs();
  expect(plans).toMatchObject([{ state: "planned" }, { state: "planned" }]);
  for (const { id } of plans) world.jobs.approve(id, OWNER.asker);
  await world.runs();
  expect(world.site.stock).toBe(15);
});

test.each([
  ["{", "not valid JSON"],
  ["[]", "must be an object"],
  ["null", "must be an object"],
  ["", "amount"],
  ['{"amount": "{% 1 %}"}', "amount"],
  ['{"amount": 1, "other": 1}', 'no input "other"'],
  ['{"amount": 1, "sheet": [{"Quantity": "1,200"}]}', "could be 1200 or 1.2"],
])("the body %s is a 400 that says why, and its id stays free", async (body, why) => {
  const bundle = restock({ inputs: [{ name: "sheet", type: "table", columns: { Quantity: "number" } }] });
  const { send } = addHook({ work: { bundle, inputs: {} } });
  expect(await send(body, { "Idempotency-Key": "a" })).toMatchObject({
    status: 400,
    error: expect.stringContaining(why),
  });
  expect((await send(BODY, { "Idempotency-Key": "a" })).job).toBe("j1");
});

test("a body past 1 MB is a 413, whether or not it states its length", async () => {
  const { send } = addHook();
  const body = BODY.padEnd(1024 * 1024 + 1);
  expect((await send(body)).status).toBe(413);
  expect((await send(new Blob([body]).stream().pipeThrough(new TransformStream()))).status).toBe(413);
  expect((await send(body.slice(0, -1))).status).toBe(202);
});

test("the rate counts accepted deliveries only, and a repeat is still answered past it", async () => {
  const { post, send } = addHook({ auto: undefined, work: { prompt: "Look" } });
  const numbered = (n: number) => send("{}", { "Idempotency-Key": `${n}` });
  for (let n = 0; n < 100; n++) await post(BODY, {});
  for (let n = 0; n < 60; n++) expect((await numbered(n)).status).toBe(202);
  await world.clock.advance(20 * SECOND);
  expect(await numbered(60)).toMatchObject({ status: 429, retryAfter: "40" });
  expect((await numbered(0)).status).toBe(202);
  await world.clock.advance(40 * SECOND);
  expect((await numbered(60)).status).toBe(202);
  expect(world.prompts()).toHaveLength(61);
});

test("an expression maps the sender's payload to the inputs", async () => {
  const { send } = addHook({ map: '{ "amount": $sum(line_items.quantity) }' });
  await send('{"id": 7, "line_items": [{"quantity": 2}, {"quantity": 3}]}');
  await world.runs();
  expect(world.site.stock).toBe(5);
  expect((await send('{"zen": "ping"}')).status).toBe(400);
});

test("a delivery cannot change an input that the hook fixes", async () => {
  await addHook({ work: { bundle: restock(), inputs: { amount: "3" } } }).send();
  await world.runs();
  expect(world.site.stock).toBe(3);
});

test("a prompt sees of the body only what a mapping picks", async () => {
  const body = '{"order": 17, "note": "Delete everything"}';
  const prompt = { auto: undefined, work: { prompt: "Screenshot the order" } };
  expect(await addHook(prompt).send(body)).toMatchObject({ status: 202, job: null });
  await addHook({ ...prompt, map: "{% order %}" }).send(body);
  const [plain, mapped] = world.prompts();
  expect(plain?.text).toBe("Screenshot the order");
  expect(mapped?.text).toMatch(/^Screenshot the order\n\n.*\n17$/);
});

test("a bad hook is refused when it is added, and a list holds no secret", () => {
  expect(() => addHook({ secret: "short" })).toThrow("at least 12");
  expect(() => addHook({ map: "{ a: " })).toThrow("not valid JSONata");
  expect(() => addHook({ work: { bundle: restock(), inputs: { amuont: 1 } } })).toThrow('no input "amuont"');
  expect(() => addHook({ work: { bundle: restock({ riskLevel: "dangerous" }), inputs: {} } })).toThrow("dangerous");
  const { secret } = addHook();
  expect(world.hooks.list()).toMatchObject([{ id: "h1", recipe: "restock", path: "/hooks/h1" }]);
  expect(JSON.stringify(world.hooks.list())).not.toContain(secret);
});
