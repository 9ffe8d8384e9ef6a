import { afterAll, expect, test } from "bun:test";
import { httpSession, MARKUP, PHONE, startConsole } from "../support/console.ts";
import { fileOf, linesOf } from "../support/exports.ts";

const { shop, pincer, user, link, stop } = await startConsole(60);
const { page } = user;
await page.setViewport(PHONE);
afterAll(stop);

const tick = (id: number) => page.$eval(`#rows input[value='"${id}"']`, (box: any) => box.click());

async function approve() {
  await user.follow("Approve");
  await user.sees("Undo");
}

test("ticks survive paging and searching, and a field is changed for them with no model", async () => {
  const prices = shop.products().map(({ price }) => price);
  await user.open("resources");
  await user.follow("products");
  await tick(2);
  shop.requests.length = 0;
  await user.follow("Next");
  await tick(30);
  await user.fill("search", shop.product(55).sku);
  await user.follow("Search");
  await tick(55);
  expect(shop.requests).toEqual([]);
  await user.click("Change a field");
  await page.select("#selection [name=field]", "price");
  await page.select("fieldset:enabled [name=how]", "percent");
  await page.type("fieldset:enabled [name=value]", "100");
  await user.follow("Preview", "#selection");
  await user.sees("3 products");
  await approve();
  const doubled = prices.map((price, at) => ([2, 30, 55].includes(at + 1) ? price * 2 : price));
  expect(shop.products().map(({ price }) => price)).toEqual(doubled);

  await user.open(`resources/products?search=${shop.product(55).sku}`);
  await user.sees(`$${doubled[54]!.toFixed(2)}`, "#rows");
  await user.click("Untick all");
  expect(user.faults).toEqual([]);
});

test("a filter chooses what is exported, and the edited file can be imported", async () => {
  const { get, post, cookie } = await httpSession(await link());
  const path = "/console/resources/products?filter.tag=tent&field=stock&test=over&value=20";
  const wanted = shop.products({ tag: "tent" }).filter(({ stock }) => stock > 20);
  expect(await (await get(path)).text()).toContain(`${wanted.length} products`);
  const lines = await linesOf(await (await post(path, { verb: "xlsx", column: "stock" })).bytes());
  expect(lines.map(({ key, stock }) => [key, stock])).toEqual(wanted.map(({ id, stock }) => [String(id), stock]));

  lines[0]!.stock = 4321;
  const body = new FormData();
  body.set("verb", "import");
  body.set("file", new File([(await fileOf("xlsx", lines)) as BlobPart], "back.xlsx"));
  const { origin } = user;
  const sent = await fetch(origin + path, { method: "POST", body, headers: { cookie, origin }, redirect: "manual" });
  const job = await pincer.json("jobs", "show", sent.headers.get("location")!.split("/").at(-1)!);
  expect(job.rows).toMatchObject([{ key: lines[0]!.key, after: { stock: 4321 } }]);
});

test("each way to change a field plans what it says, and typed text stays text", async () => {
  const { post } = await httpSession(await link());
  const client = await pincer.client();
  Object.assign(shop.product(9), { tags: ["a", "b"], stock: 5, sale: { startsAt: "2027-01-01" } });
  const change = (field: string, how: string, value: string) =>
    post("/console/resources/products", { verb: "change", key: '"9"', field, how, value });
  const text = `{% price %} ${MARKUP}`;
  for (const [field, how, value, after] of [
    ["tags", "append", "c, d", ["a", "b", "c", "d"]],
    ["tags", "remove", "a", ["b"]],
    ["tags", "remove", "a,b", []],
    ["stock", "add", "-2", 3],
    ["stock", "percent", "25", 6],
    ["saleStart", "empty", "", null],
    ["title", "set", text, text],
  ] as const) {
    const id = (await change(field, how, value)).headers.get("location")!.split("/").at(-1)!;
    expect(await client.call("jobs.json", { id })).toMatchObject({ rows: [{ key: "9", after: { [field]: after } }] });
  }
  expect(await (await change("stock", "set", "1.5")).text()).toContain("must be a whole number");
});

test("one field is undone from the history, and the job is found by a search", async () => {
  const { price, stock, sku } = shop.product(12);
  shop.product(12).title = MARKUP;
  const recipe = { id: "mark_down", resource: "products", filter: { sku }, set: { price: 1 }, add: { stock: 1 } };
  await pincer.json("run", pincer.file("recipe.json", recipe), "--yes");
  await user.open(`resources/products?search=${sku}`);
  await user.follow(sku);
  await user.sees("→ $1.00", "#past");
  await user.follow("Undo", "#past .past");
  await user.follow("Approve");
  await user.sees("1 done");
  expect(shop.product(12)).toMatchObject({ price, stock: stock + 1 });
  await user.open("jobs?search=mark+down");
  expect(await user.texts("#history li")).toEqual(Array(2).fill(expect.stringContaining("approved by")));
  expect(user.faults).toEqual([]);
});

test("a list's filter reads $today in the person's own time zone", async () => {
  const session = await httpSession(await link());
  // These zones are 25 hours apart, so they never share a date.
  for (const timeZone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    await user.open("chat");
    await user.say(`/timezone ${timeZone}`);
    await user.sees(`now ${timeZone}`);
    const today = () => new Date().toLocaleDateString("sv", { timeZone });
    const before = today();
    shop.requests.length = 0;
    await session.get(`/console/resources/products?filter.search=${encodeURIComponent("{% $today %}")}`);
    expect(JSON.stringify(shop.requests)).toMatch(new RegExp(`${before}|${today()}`));
  }
});
