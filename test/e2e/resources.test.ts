import { afterAll, expect, test } from "bun:test";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";

const shop = startTestShop({ products: 250 });
const model = new ModelServer();
const pincer = new Pincer(model.env);
await pincer.serveInside();
await pincer.use(shop);

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), model.stop()]);
});

let conversations = 0;
const chat = (text: string, ...flags: string[]) =>
  pincer.run("chat", "--conversation", `c${++conversations}`, ...flags, "-m", text);

/** What the model is told of each call, all made in one step. */
async function answersTo(tool: string, ...calls: object[]): Promise<string[]> {
  model.script({ calls: calls.map((args) => ({ name: tool, args })) }, "Done.");
  await chat("go on");
  return model.requests.at(-1)!.messages.flatMap(({ role, content }: any) => (role === "tool" ? content : []));
}

const MAIN_JOB = {
  resource: "products",
  filter: { tag: "backpack" },
  add: { stock: 10 },
  set: { saleStart: "{% $addDays($today, 7) %}" },
};

test("the main job takes one model call of at most 4,000 tokens, which shows the resource in place of its skills", async () => {
  const before = model.requests.length;
  model.script(callTool("plan_batch", { recipe: MAIN_JOB }));
  const { out, err } = await chat("add 10 to the stock of every backpack and start their sale a week from today");
  expect(out + err).toContain("36 products");
  const [request, ...others] = model.requests.slice(before);
  expect(others).toEqual([]);
  expect(request!.tokens).toBeLessThanOrEqual(4000);
  expect(request!.text).toContain("status text active|draft|archived");
  expect(request!.toolNames).not.toContainAnyValues(["shop_list_products", "shop_update_product"]);

  JSON.stringify(request!.tools, (_, schema) => {
    if (schema?.type === "object" && !schema.name) expect(Object.keys(schema.properties ?? {})).not.toBeEmpty();
    if (schema?.anyOf) expect(Object.keys(schema)).toEqual(["anyOf"]);
    expect(schema?.type).not.toBeArray();
    return schema;
  });
});

test("no slip of a weak model gives a plan that looks right and is not", async () => {
  const slips: [object, string][] = [
    [{ set: { prise: 10 } }, "Did you mean price?"],
    [{ set: { price: "ten dollars" } }, "price must be a number"],
    [{ set: { title: "{{ title }} (new)" } }, "plain text"],
    [{ filter: { category: "tent" }, add: { stock: 1 } }, "no such filter"],
    [{ where: "{% status = 'Active' %}", add: { stock: 1 } }, "Did you mean active?"],
  ];
  shop.requests.length = 0;
  for (const [slip, words] of slips) {
    const [answer] = await answersTo("plan_batch", { recipe: { resource: "products", ...slip } });
    expect(answer).toContain(words);
  }
  expect(shop.requests).toEqual([]);

  const inCents = { resource: "products", filter: { sku: "TEN-00002" }, set: { price: 29_900 } };
  model.script(callTool("plan_batch", { recipe: inCents }), "Please check it.");
  const { out, err } = await chat("set the tent to 299 dollars");
  expect(out + err).toContain("$29,900.00");
  for (const told of [out + err, model.requests.at(-1)!.last]) expect(told).toContain("more than half");
});

test("a query covers every page, and makes no job", async () => {
  const jobs = (await pincer.json("jobs", "list")).length;
  const all = shop.products();
  const [sums, groups, dearest, wrong] = await answersTo(
    "query_resource",
    { resource: "products", where: "{% stock > 0 %}", sum: ["stock", "{% price * stock %}"] },
    { resource: "products", groupBy: "status", sort: "-count" },
    { resource: "products", filter: { tag: "tent" }, fields: ["price"], sort: "-price", limit: 1 },
    { resource: "products", sum: ["stok"] },
  );
  const total = (amount: (product: any) => number) => all.reduce((sum, product) => sum + amount(product), 0);
  expect(JSON.parse(sums!)).toEqual([
    {
      count: total(({ stock }) => Number(stock > 0)),
      stock: total(({ stock }) => stock),
      "price * stock": total(({ price, stock }) => price * stock),
    },
  ]);
  expect(JSON.parse(groups!)).toEqual([
    { group: "active", count: 238 },
    { group: "draft", count: 12 },
  ]);
  expect(dearest).toContain(`"price":${Math.max(...shop.products({ tag: "tent" }).map(({ price }) => price))}`);
  expect(dearest).toContain("36, of which these are the first 1");
  expect(wrong).toContain("Did you mean stock?");
  expect(await pincer.json("jobs", "list")).toHaveLength(jobs);
});

test("the model can look up the formats", async () => {
  const answers = await answersTo(
    "read_format",
    { name: "resource" },
    { name: "skill", section: "format" },
    { name: "products" },
  );
  expect(answers).toEqual(["$new", "cursor", "saleStart date"].map((words) => expect.stringContaining(words)));
});
