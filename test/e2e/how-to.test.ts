import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { docBlocks } from "../support/doc-blocks.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { html } from "../support/skill-site.ts";

const [market, ...recipes] = docBlocks("how-to.md", "json");
const [reprice, threeOrders, stockFromPage] = recipes.map((text) => JSON.parse(text));

const shop = startTestShop({ products: 120 });
const model = new ModelServer();
const pincer = new Pincer({ ...model.env, PINCER_ALLOW_HOSTS: "supplier.localhost" });
const cleanUp = new AsyncDisposableStack();

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
});
beforeEach(() => {
  model.reset();
  shop.writes.length = 0;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([cleanUp.disposeAsync(), shop.stop(), model.stop()]);
});

function site(name: string, answer: (request: Request, url: URL) => Response | Promise<Response>) {
  const fetch = (request: Request) => {
    const url = new URL(request.url);
    return /^\/(favicon.ico)?$/.test(url.pathname) ? html(name) : answer(request, url);
  };
  const server = cleanUp.adopt(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch }), (one) => one.stop(true));
  return `http://${name}.localhost:${server.port}`;
}

const chatIn = (conversation: string) => async (text: string) => {
  const { out, err } = await pincer.run("chat", "--conversation", conversation, "-m", text);
  return out + err;
};

test("products are repriced against a competitor at today's rate, by a recipe that then runs with no model", async () => {
  const original = shop.snapshot();
  const costOf = ({ id, price }: { id: number; price: number }) => price * [0.95, 0.5, 0.85][id % 3]!;
  const [offers, rates] = [[] as string[], [] as string[]];
  const rival = site("rival", (_, { pathname }) => {
    offers.push(pathname);
    const product = original.find(({ sku, id }) => pathname === `/api/offers/${sku}` && id !== 6);
    return product
      ? Response.json({ price: costOf(product) * 8 })
      : Response.json({ error: "Not sold here" }, { status: 404 });
  });
  const bank = site("rates", (_, { search }) => {
    rates.push(search);
    return Response.json({ rates: { USD: 0.125 } });
  });
  const skills = market!.replace("https://rival.example.com", rival).replace("https://rates.example.com", bank);
  await pincer.json("skills", "import", pincer.file("market.json", skills));
  const say = chatIn("reprice");
  model.script(
    callTool("plan_batch", { recipe: reprice }),
    "Repriced.",
    callTool("save_to_library", { recipes: [reprice] }),
    "Saved.",
  );

  expect(await say("Compare our first 20 products with Rival's prices")).toContain("5 rows will change");
  expect([offers.length, rates, shop.writes]).toEqual([20, ["?base=CNY"], []]);
  await say("approve");
  const low = [3, 9, 12, 15, 18];
  const state = (products: typeof original) => products.map(({ id, price, tags }) => ({ id, price, tags }));
  const expected = original.map((product) =>
    low.includes(product.id)
      ? { ...product, price: Number((costOf(product) / 0.85).toFixed(2)), tags: [...product.tags, "low-margin"] }
      : product,
  );
  expect(state(shop.products())).toEqual(state(expected));
  const [{ id }] = await pincer.json("jobs", "list");
  const { rows } = JSON.parse((await pincer.run("jobs", "show", id, "--json")).out);
  expect(rows.find(({ key }: any) => key === "6")).toMatchObject({
    state: "skipped",
    reason: expect.stringContaining("Not sold here"),
  });

  const card = await say("Save that as a recipe");
  expect(card).toContain("Recipe: reprice");
  expect(card).toContain("Input margin: given at each run");
  expect(card).not.toContain('{"');
  await say("approve");
  const planned = async (...args: string[]) =>
    (await pincer.json("run", "reprice", "--dry-run", ...args)).counts.pending;
  expect(await planned()).toBe(0);
  expect(await planned("--input", "margin=20")).toBe(12);
  expect(model.requests).toHaveLength(4);
});

test("an API is tested in words, and its delete waits behind a dangerous card", async () => {
  const users = new Map<number, unknown>();
  const orders: any[] = [];
  const api = site("orders", async (request, { pathname, searchParams }) => {
    if (request.method === "GET")
      return Response.json(orders.filter(({ userId }) => userId === Number(searchParams.get("userId"))));
    if (request.method === "DELETE")
      return new Response(null, { status: users.delete(Number(pathname.split("/")[2])) ? 204 : 404 });
    const created = { id: 7301 + users.size + orders.length, ...(await request.json()) };
    if (pathname === "/users") users.set(created.id, created);
    else orders.push(created);
    return Response.json(created, { status: 201 });
  });
  await pincer.json("skills", "import", pincer.file("api.yaml", docBlocks("how-to.md", "yaml")[0]), "--base-url", api);
  const userIn = (text: string) => Number(/"id":\s*(\d+),\s*"name":\s*"Ada"/.exec(text)![1]);
  model.script(
    callTool("create_user", { name: "Ada" }),
    ({ last }) => callTool("plan_batch", { recipe: threeOrders, inputs: { user: userIn(last) } }),
    ({ text }) => callTool("list_orders", { userId: userIn(text) }),
    ({ text }) => callTool("delete_user", { id: userIn(text) }),
    "The API works.",
  );
  const say = chatIn("api");

  expect(await say("Create a user named Ada, three orders for her, check the list, and delete her")).toMatch(
    /POST \S*\/users.*moderate/s,
  );
  expect(users.size).toBe(0);
  expect(await say("approve")).toContain("3 rows");
  expect([users.size, orders.length]).toEqual([1, 0]);
  expect(await say("approve")).toMatch(/⚠️.*DELETE \S*\/users\/7301.*dangerous/s);
  expect(
    JSON.parse(model.requests[3]!.last)
      .map(({ userId, item }: any) => `${userId} ${item}`)
      .sort(),
  ).toEqual(["7301 pack", "7301 stove", "7301 tent"]);
  expect(users.size).toBe(1);
  expect(await say("approve")).toContain("The API works.");
  expect([users.size, orders.length]).toEqual([0, 3]);
});

test("a page's table sets the stock, without passing through the model", async () => {
  const original = shop.snapshot();
  const listed = original.slice(0, 40);
  const lines = [...listed.map(({ sku, id }) => [sku, "{% 1 + 1 %}", 900 + id]), ["NOT-OURS", "", 1]];
  const body = lines.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join("")}`).join("");
  const supplier = site("supplier", () => html(`<table><tr><th>SKU<th>Note<th>In stock${body}</table>`));
  model.script(
    callTool("browser", { action: "navigate", url: `${supplier}/stock` }),
    callTool("browser", { action: "get_table" }),
    ({ last }) => callTool("plan_batch", { recipe: stockFromPage, inputs: { supply: /ref_\w+/.exec(last)![0] } }),
    "The stock is set.",
  );
  const say = chatIn("table");

  const card = await say(`Open ${supplier}/stock and set our stock from its table`);
  expect(card).toContain("40 rows will change");
  expect(card).toContain("NOT-OURS");
  expect(model.requests[2]!.last).not.toContain(listed.at(-1)!.sku);
  expect(await say("approve")).toContain("40 done");
  expect(shop.products().map(({ stock }) => stock)).toEqual(
    original.map(({ id, stock }) => (id <= 40 ? 900 + id : stock)),
  );
});
