import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { connect, createServer } from "node:net";
import type { Gateway } from "../../src/gateway/index.ts";
import { until } from "../support/basics.ts";
import { startFormShop } from "../support/form-shop.ts";
import { formSkillsOf, putSkillOf } from "../support/goods.ts";
import { Pincer } from "../support/pincer.ts";
import { type ShopHook, type ShopRequest, startTestShop } from "../support/shop.ts";
import { addTen, adjustByTen, takeDifferences } from "../support/stock-recipes.ts";

const shop = startTestShop({ products: 60 });
const pincer = new Pincer();
let gateway: Gateway;
let answer: ShopHook;
let before: number[];

/** Stands between Chrome and the shop, and can close a connection in place of an answer. */
let dropsNextAnswer = false;
const wire = createServer((chrome) => {
  const upstream = connect(Number(new URL(shop.url).port), "127.0.0.1");
  chrome.pipe(upstream);
  upstream.on("data", (data) => {
    if (dropsNextAnswer) chrome.destroy();
    else chrome.write(data);
    dropsNextAnswer = false;
  });
  for (const [one, other] of [
    [chrome, upstream],
    [upstream, chrome],
  ]) {
    one.on("close", () => other.destroy()).on("error", () => {});
  }
});
const front = { ...shop };

beforeAll(async () => {
  await new Promise<void>((resolve) => wire.listen(0, "127.0.0.1", resolve));
  const through = (text: string) => text.replaceAll(shop.url, `http://127.0.0.1:${(wire.address() as any).port}`);
  const toolkit = JSON.parse(through(JSON.stringify(await shop.toolkit())));
  Object.assign(front, { url: through(shop.url), loginUrl: through(shop.loginUrl), toolkit: async () => toolkit });
  gateway = await pincer.serveInside();
  await pincer.use(front);
  answer = await takeDifferences(front, pincer);
  await pincer.json("skills", "import", pincer.file("put.json", putSkillOf(front)));
}, 120_000);

beforeEach(() => {
  shop.hook = answer;
  shop.writes.length = 0;
  before = shop.products().map(({ stock }) => stock);
});

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  wire.close();
  await shop.stop();
});

const added = (rows: number) => before.slice(0, rows).map((stock, index) => shop.product(index + 1).stock - stock);
const tens = (rows: number) => Array(rows).fill(10);
const refusal = (status: number, message: string) => Response.json({ errors: [{ message }] }, { status });

async function cli(...args: string[]) {
  const { out, code } = await pincer.run(...args, "--json");
  return { code, ...JSON.parse(out) };
}

const run = (recipe: object, ...args: string[]) => cli("run", pincer.file("recipe.json", recipe), "--yes", ...args);

/** Runs `act` once, as the write of one product arrives. */
function atWriteOf(id: number, act: () => unknown) {
  shop.hook = async (request, next) => {
    if (request.isWrite && request.id === id) {
      shop.hook = answer;
      await act();
    }
    return answer(request, next);
  };
}

test("a difference whose answer is lost goes on once, and Chrome's repeat of an absolute value is harmless", async () => {
  const drop = () => {
    dropsNextAnswer = true;
  };
  atWriteOf(2, drop);
  const job = await run(adjustByTen(3), "--concurrency", "1");
  expect(added(3)).toEqual(tens(3));
  expect(job).toMatchObject({ code: 0, counts: { done: 3 } });
  expect(job.rows[1].reason).toContain("holds the new value, although");

  atWriteOf(2, drop);
  expect(await run(addTen(3), "--concurrency", "1")).toMatchObject({ code: 0, counts: { done: 3 } });
  expect(shop.writes.slice(3).map(({ id }) => id)).toEqual([1, 2, 2, 3]);
  expect(added(3)).toEqual([20, 20, 20]);
});

/** Serves the page with the present token, and turns away a write with any other. */
function withTokens(isSpentBy: (request: ShopRequest) => boolean): ShopHook {
  let token = 0;
  return (request, next) => {
    if (request.url.pathname === "/admin") {
      const page = `<meta name="csrf-token" content="token-number-${token}">`;
      return new Response(page, { headers: { "content-type": "text/html" } });
    }
    if (!request.isWrite) return next();
    if (request.headers.get("x-csrf-token") !== `token-number-${token}`) return refusal(403, "Wrong CSRF token");
    if (isSpentBy(request)) token++;
    if (request.method === "POST") return answer(request, next);
    shop.writes.push({ method: request.method, id: request.id!, body: request.body });
    return Response.json({ product: Object.assign(shop.product(request.id!), request.body) });
  };
}

test("a rotated CSRF token fails no row, even where it turns away Chrome's repeat", async () => {
  shop.hook = withTokens(({ id }) => {
    dropsNextAnswer = id === 4;
    return id === 2 || id === 4;
  });
  const job = await run(addTen(6), "--concurrency", "1");
  expect(job).toMatchObject({ code: 0, counts: { done: 6 } });
  expect(job.rows[3].reason).toContain("holds the new value, although: HTTP 403");
  expect(added(6)).toEqual(tens(6));
});

test("tokens that are good for one write fail no row at the default concurrency", async () => {
  shop.hook = withTokens(() => true);
  expect(await run(addTen(16))).toMatchObject({ code: 0, counts: { done: 16 } });
  expect([added(16), shop.writes.length]).toEqual([tens(16), 16]);
});

test("a site that echoes the values that it refused stops the job at its first row", async () => {
  shop.hook = ({ isWrite, id, body }, next) =>
    isWrite ? Response.json({ product: { ...shop.product(id!), ...body } }) : next();
  const job = await run({ ...addTen(2), action: { ...addTen(2).action, skill: "shop_put_product" } });
  expect(job).toMatchObject({ code: 1, pausedFor: "unknown", counts: { done: 0, unknown: 1, pending: 1 } });
  expect(job.rows[0].reason).toContain(`stock is still ${before[0]}`);
});

test.each([false, true])("a form's error page is no success, also after a redirect: %p", async (flash) => {
  using office = startFormShop({ flash }, 2);
  await pincer.json("skills", "import", pincer.file("forms.json", formSkillsOf(office.url)));
  const job = await run({
    ...{ id: "forms", source: { skill: "office_list" }, key: "{% id %}", set: { stock: -5 } },
    read: { skill: "office_read", args: { id: "{% id %}" } },
    action: { skill: "office_save", args: { id: "{% id %}", stock: "{% stock %}" } },
  });
  expect(job).toMatchObject({ code: 1, counts: { done: 0, failed: 2 } });
  expect(job.rows[0].reason).toContain("Cannot be negative");
  expect(office.items.map(({ stock }) => stock)).toEqual([100, 101]);
});

test("a PUT that replaces the record stops at its first row, and Undo puts back what it emptied", async () => {
  const products = shop.snapshot();
  shop.hook = ({ isWrite, id, body }, next) => {
    if (!isWrite) return next();
    return Response.json({ product: Object.assign(shop.product(id!), { title: "", price: null, tags: [] }, body) });
  };
  const job = await run({ ...addTen(40), action: { ...addTen(40).action, skill: "shop_put_product" } });
  expect(job).toMatchObject({ code: 1, pausedFor: "emptied", counts: { done: 1, pending: 39 } });
  const { title, price, tags } = products[0]!;
  expect(job.rows[0].lost).toEqual({ title, price, tags });
  expect(shop.snapshot().slice(1)).toEqual(products.slice(1));
  expect(await cli("jobs", "undo", job.id, "--yes")).toMatchObject({ code: 0, counts: { total: 1, done: 1 } });
  expect(shop.snapshot()).toEqual(products);
});

test("with the browser in another store, a delete, an undo and its retry write nothing there", async () => {
  const job = await run(addTen(3));
  const { add: _, ...rows } = addTen(3);
  const removal = { ...rows, action: { skill: "shop_delete_product", args: { id: "{% id %}" } } };
  const planned = await cli("run", pincer.file("removal.json", removal));
  shop.requests.length = 0;
  shop.hook = ({ isApi, id }, next) =>
    isApi && id ? Response.json({ product: { ...shop.product(id), title: `Kettle ${id}`, sku: `K-${id}` } }) : next();
  const deleted = await cli("jobs", "approve", planned.id);
  const undo = await cli("jobs", "undo", job.id, "--yes");
  const retry = await cli("jobs", "retry", undo.id, "--yes");
  for (const { counts, rows } of [deleted, undo, retry]) {
    expect([counts.skipped, rows[0].reason]).toEqual([3, expect.stringContaining("another store")]);
  }
  expect(shop.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
  shop.hook = answer;
  expect(await cli("jobs", "retry", retry.id, "--yes")).toMatchObject({ code: 0, counts: { done: 3 } });
  expect(added(3)).toEqual([0, 0, 0]);
}, 120_000);

test("an add with no read keeps the sales that are made during its job", async () => {
  for (let id = 1; id <= 20; id++) shop.product(id).stock = before[id - 1] = 50;
  // Each product sells as the one ten before it is written, which is over a second before its own write.
  shop.hook = async (request, next) => {
    if (!request.isWrite) return next();
    if (request.id! <= 10) shop.sell(request.id! + 10);
    await Bun.sleep(150);
    return next();
  };
  const { read: _, ...recipe } = addTen(20);
  expect(await run(recipe, "--concurrency", "1")).toMatchObject({ code: 0, counts: { done: 20 } });
  expect(added(20)).toEqual([...tens(10), ...Array(10).fill(9)]);
});

test("an expired login pauses the job and fails no row, and it finishes on Resume", async () => {
  atWriteOf(5, shop.logOutEveryone);
  const job = await run(addTen(20));
  expect(job).toMatchObject({ code: 1, state: "paused", pausedFor: "login", counts: { failed: 0, unknown: 0 } });
  expect(await cli("jobs", "resume", job.id)).toMatchObject({ code: 1, state: "paused", pausedFor: "login" });
  await pincer.logIn(front);
  expect(await cli("jobs", "resume", job.id)).toMatchObject({ code: 0, counts: { done: 20 } });
  expect(added(20)).toEqual(tens(20));
});

test("a full disk pauses the job before any write that it cannot record, and it finishes on Resume", async () => {
  const { db, jobs } = gateway.parts;
  atWriteOf(2, () => db.$client.run("VACUUM; PRAGMA max_page_count = 1"));
  const job = await run(adjustByTen(60));
  expect(job).toMatchObject({ code: 1, state: "paused", pausedFor: "disk", counts: { failed: 0 } });
  const recorded = jobs.rows(job.id, { states: ["sending", "done"] }).map(({ key }) => Number(key));
  expect(shop.writes.map(({ id }) => id).sort((a, b) => a - b)).toEqual(recorded);
  db.$client.run("PRAGMA max_page_count = 1000000");
  expect(await cli("jobs", "resume", job.id)).toMatchObject({ code: 0, counts: { done: 60 } });
  expect(added(60)).toEqual(tens(60));
});

test("the command line shows, settles, retries and undoes a job, and keeps its record", async () => {
  const recipe = pincer.file("recipe.json", { ...adjustByTen(4), where: "{% status = 'active' %}" });
  const planned = await cli("run", recipe);
  expect([planned.code, planned.state, shop.writes]).toEqual([1, "planned", []]);
  const { id } = planned;
  shop.product(2).status = "draft";
  shop.hook = (request, next) => {
    if (!request.isWrite || request.id === 1) return answer(request, next);
    return request.id === 3 ? refusal(422, "=It is locked") : refusal(500, "Oops");
  };
  const row = (n: number, state: string, more = {}) => {
    const values = { before: { stock: before[n - 1] }, after: { stock: before[n - 1] + 10 } };
    return { key: String(n), label: shop.product(n).title, state, ...values, also: { by: 10 }, ...more };
  };
  const job = await cli("jobs", "approve", id);
  expect([job.code, job.state]).toEqual([1, "done"]);
  expect(job.counts).toEqual({ total: 4, pending: 0, done: 1, failed: 1, skipped: 1, unknown: 1 });
  expect(job.rows).toEqual([
    row(1, "done"),
    row(2, "skipped", { reason: expect.stringContaining("condition") }),
    row(3, "failed", { reason: "HTTP 422: =It is locked" }),
    row(4, "unknown", { reason: expect.stringContaining("HTTP 500"), found: { stock: before[3] } }),
  ]);

  expect((await pincer.run("jobs", "settle", id, "9", "done")).code).toBe(2);
  expect((await pincer.run("jobs", "settle", id, "1", "failed")).code).toBe(1);
  expect(await cli("jobs", "settle", id, "4", "failed")).toMatchObject({ code: 0, counts: { failed: 2, unknown: 0 } });
  const [titles, ...lines] = (await pincer.run("jobs", "show", id, "--csv")).out.trim().split(/\r?\n/);
  expect(titles).toEndWith(
    "key,label,state,stock before,stock after,reason,found,sent at,settled by,job,asked by,asked at,approved by,approved at,also sends",
  );
  const people = [id, job.asker, job.createdAt, job.approver, job.approvedAt].join();
  expect(lines[0]).toMatch(new RegExp(`^1,".+",done,${before[0]},${before[0] + 10},,,20\\S+Z,,${people},`));
  expect(lines[3]).toContain(`,${job.asker},${people},`);

  shop.hook = answer;
  shop.product(2).status = "active";
  const retry = await cli("jobs", "retry", id, "--yes");
  expect([retry.code, retry.rows]).toEqual([0, [row(2, "done"), row(3, "done"), row(4, "done")]]);
  expect((await pincer.run("jobs", "retry", id, "--yes")).code).toBe(1);
  expect(added(4)).toEqual(tens(4));

  shop.sell(2);
  expect(await cli("jobs", "undo", retry.id)).toMatchObject({ code: 1, state: "planned" });
  expect(await cli("jobs", "undo", retry.id, "--yes")).toMatchObject({ code: 0, counts: { total: 3, done: 3 } });
  expect((await pincer.run("jobs", "undo", retry.id, "--yes")).code).toBe(1);
  expect(added(4)).toEqual([10, -1, 0, 0]);
  const [newest] = await pincer.json("jobs", "list");
  expect([newest.parent, newest.rows]).toEqual([retry.id, undefined]);
}, 120_000);

test("a killed Chrome pauses the job and fails no row, and it finishes with a new one", async () => {
  const { browsers, jobs, events } = gateway.parts;
  const pauses: unknown[] = [];
  const stopWatching = events.watch((event) => {
    if (event.type === "job" && event.state === "paused") pauses.push(jobs.get(event.job).pausedFor);
  });
  const chrome = (await browsers.get("default")).process()!;
  atWriteOf(5, () => chrome.kill("SIGKILL"));
  const { id } = await run(addTen(20));
  await until(() => pauses.length > 0);
  stopWatching();
  expect(pauses[0]).toBe("browser");
  // Chrome writes its cookies down only now and then, so a kill may cost the login.
  await pincer.logIn(front);
  await jobs.settled(id);
  await pincer.run("jobs", "resume", id);
  expect(await cli("jobs", "show", id)).toMatchObject({ state: "done", counts: { done: 20 } });
  expect(added(20)).toEqual(tens(20));
});
