import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";

const shop = startTestShop({ products: 60 });
const pincer = new Pincer();
beforeAll(() => pincer.use(shop));
afterEach(() => {
  shop.hook = undefined;
  shop.writes.length = 0;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  shop.stop();
});

const RESTOCK = ["run", "restock", "--input", "tag=backpack"];

/** Parsing all of stdout shows that it holds one value and nothing else. */
async function run(...args: string[]) {
  const { code, out, err } = await pincer.run(...args, "--json");
  return { code, err, job: JSON.parse(out) };
}

/** Holds every write after the first, until it is released. */
function holdWrites() {
  const { promise, resolve } = Promise.withResolvers<void>();
  const gate = { held: 0, release: resolve };
  shop.hook = async ({ isWrite }, next) => {
    if (isWrite && shop.writes.length > 0 && ++gate.held) await promise;
    return next();
  };
  return gate;
}

test("a dry run prints the plan and ends with 0, and can never be approved", async () => {
  const { code, job } = await run(...RESTOCK, "--dry-run");
  expect(code).toBe(0);
  expect(job.rows[0]).toMatchObject({ state: "pending", after: { stock: job.rows[0].before.stock + 10 } });
  expect((await run("jobs", "approve", job.id)).code).toBe(1);
  expect(shop.writes).toEqual([]);
});

test("with no terminal and no --yes nothing is sent, even with a y on stdin, until jobs approve", async () => {
  const { code, out, err } = await pincer.runWith({ input: "y\n" }, ...RESTOCK, "--json");
  const { id, state, counts } = JSON.parse(out);
  expect([code, state, shop.writes]).toEqual([1, "planned", []]);
  expect(err).toContain(`pincer jobs approve ${id}`);
  expect(await run("jobs", "approve", id)).toMatchObject({
    code: 0,
    job: { state: "done", counts: { done: counts.total } },
  });
  expect((await run("jobs", "approve", id)).code).toBe(1);
  expect(await run("jobs", "undo", id)).toMatchObject({ code: 1, job: { state: "planned" } });
  expect(shop.writes).toHaveLength(counts.total);
});

test("a job with a row not done ends with 1; its retry and undo end with 0; the list is newest first", async () => {
  const refused = shop.products({ tag: "backpack", status: "active" })[1]!.id;
  shop.hook = ({ isWrite, id }, next) =>
    isWrite && id === refused ? Response.json({ error: "Locked" }, { status: 422 }) : next();
  const { code, job } = await run(...RESTOCK, "--yes");
  expect([code, job.state, job.counts.failed]).toEqual([1, "done", 1]);
  expect(await run("jobs", "show", job.id)).toMatchObject({ code: 0, job });
  expect((await pincer.run("jobs", "show", job.id, "--csv")).out).toContain("Locked");
  expect((await run("jobs", "show", job.id, "--csv")).job).toContain("Locked");
  shop.hook = undefined;
  const retry = await run("jobs", "retry", job.id, "--yes");
  const undo = await run("jobs", "undo", job.id, "--yes");
  expect([retry.code, retry.job.counts.done, undo.code, undo.job.counts.done]).toEqual([0, 1, 0, job.counts.done]);
  const listed = await pincer.json("jobs", "list");
  expect(listed.slice(0, 3).map(({ id }) => id)).toEqual([undo.job.id, retry.job.id, job.id]);
  expect(listed[0]).not.toHaveProperty("rows");
});

test("a run that another command pauses ends with 1, and resume takes it to its end", async () => {
  const gate = holdWrites();
  const running = run(...RESTOCK, "--yes");
  await until(() => gate.held);
  const [{ id }] = await pincer.json("jobs", "list");
  await (await pincer.client()).call("jobs.pause", { id });
  gate.release();
  expect(await run("jobs", "pause", id)).toMatchObject({ code: 0, job: { state: "paused" } });
  expect(await running).toMatchObject({ code: 1, job: { state: "paused" } });
  const { code, job } = await run("jobs", "resume", id);
  expect([code, shop.writes.length]).toEqual([0, job.counts.total]);
});

test("Ctrl-C pauses the job, so that no write follows the command's end", async () => {
  const gate = holdWrites();
  const child = pincer.spawn([...RESTOCK, "--yes"]);
  await until(() => gate.held);
  child.kill("SIGINT");
  const [{ id }] = await pincer.json("jobs", "list");
  const gateway = await pincer.client();
  await until(async () => (await gateway.call("jobs.get", { id })).progress.endsWith("pausing"));
  gate.release();
  expect(await child.stdout.text()).toContain(`To go on: pincer jobs resume ${id}`);
  expect(await child.exited).toBe(1);
  expect(await run("jobs", "cancel", id)).toMatchObject({ code: 0, job: { counts: { done: shop.writes.length } } });
});

test("a gateway that dies meanwhile ends the run with 1, and a passive one goes on only when told", async () => {
  const before = shop.snapshot();
  const gate = holdWrites();
  const running = run(...RESTOCK, "--yes");
  await until(() => gate.held);
  process.kill(pincer.address.pid, "SIGKILL");
  expect(await running).toMatchObject({ code: 1, job: { error: expect.stringContaining("gateway stopped") } });
  gate.release();
  const [{ id, counts }] = await pincer.json("jobs", "list");
  expect(counts.done).toBe(1);
  await pincer.logIn(shop);
  expect((await run("jobs", "show", id)).job.counts).toEqual(counts);
  const { code, job } = await run("jobs", "resume", id);
  expect(code).toBe(0);
  for (const { key } of job.rows) expect(shop.product(Number(key)).stock).toBe(before[Number(key) - 1]!.stock + 10);
});

test("a recipe that only reads prints its rows", async () => {
  const recipe = { id: "look", source: { skill: "shop_list_products", limit: 2 }, set: { twice: "{% id * 2 %}" } };
  const { code, out } = await pincer.run("run", pincer.file("look.json", recipe));
  expect([code, out.match(/"twice": \d+/g)]).toEqual([0, ['"twice": 2', '"twice": 4']]);
});

test.each([
  [["run"], "missing required argument"],
  [["run", "nothing"], "nothing"],
  [["run", "missing.json"], "There is no file"],
  [["run", "restock", "--yes"], "tag"],
  [[...RESTOCK, "--input", "amount=many", "--yes"], "amount"],
  [[...RESTOCK, "--input", "amount"], "NAME=VALUE"],
  [[...RESTOCK, "--dry-run", "--yes"], "cannot be used with"],
  [[...RESTOCK, "--concurrency", "0"], "at least 1"],
  [[...RESTOCK, "--concurrency", "50"], "from 1 to 32"],
  [[...RESTOCK, "--profile", "nobody"], "nobody"],
  [["jobs", "show", "j999"], "j999"],
  [["jobs", "approve", "a999"], "a999"],
  [["jobs", "undo", "last"], "last"],
  [["jobs", "fly"], "unknown command"],
  [["jobs"], "Name a command"],
])("%j ends with 2, and says why", async (args, words) => {
  expect(await run(...args)).toMatchObject({ code: 2, job: { error: expect.stringContaining(words) } });
  expect(shop.writes).toEqual([]);
});
