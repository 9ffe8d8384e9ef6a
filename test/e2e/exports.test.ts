import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { fileOf, type Line, linesOf, without } from "../support/exports.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 60 });
const model = new ModelServer();
const telegram = new TelegramDouble();
const pincer = new Pincer({ ...model.env, ...telegram.env() });
const { parts } = await pincer.serveInside();
await pincer.use(shop);
const client = await pincer.client();

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), model.stop(), telegram.stop()]);
});

async function exported(format: "csv" | "xlsx", asked: object = {}) {
  const { files } = await client.call("resources.export", { resource: "products", format, ...asked });
  const lines = await linesOf(await Bun.file(files![0]!.path).bytes());
  return { lines, line: (id: number) => lines.find(({ key }) => key === String(id))! };
}

/** Imports as `pincer import --yes --json` does, without a process for each call. */
async function imported(file: Line[] | string, format: "csv" | "xlsx" = "csv", options: object = {}): Promise<any> {
  const content = Buffer.from(typeof file === "string" ? file : await fileOf(format, file)).toString("base64");
  const asked = { resource: "products", file: { name: `back.${format}`, content }, reading: {}, ...options };
  const { id, state, text }: any = await client.call("resources.importFile", asked);
  if (state === "planned" && !("dryRun" in options)) await parts.jobs.settled(parts.jobs.approve(id, "cli:owner").id);
  return { ...(await client.call("jobs.json", { id })), text };
}

const snapshot = () => without(shop.snapshot(), "updatedAt");
const changes = ({ rows }) => rows.map(({ key, state, after }) => [key, state, after]);

test("the commands export the chosen fields, and import only the edited cells while stock sells", async () => {
  const flags = ["--where", "$number($key) <= 4", "--fields", "sku,price,stock,tags"];
  expect(await pincer.json("export", "products", "out.csv", ...flags)).toMatchObject({ rows: 4 });
  const lines = await linesOf(await Bun.file(join(pincer.home.root, "out.csv")).bytes());
  expect(Object.keys(lines[0]!)).toEqual(["key", "sku", "price", "stock", "tags", "_export"]);
  expect(lines[0]).toMatchObject({ price: String(shop.product(1).price), tags: shop.product(1).tags.join(",") });

  const stock = shop.product(2).stock;
  for (const id of [1, 2, 3]) shop.product(id).stock += 7;
  lines[0]!.price = "11.5";
  Object.assign(lines[1]!, { stock: "777", price: "12" });
  const expected = snapshot();
  expected[0]!.price = 11.5;
  pincer.file("out.csv", await fileOf("csv", lines.toReversed()));
  const { out, code } = await pincer.run("import", "products", "out.csv", "--yes", "--json");
  const job = JSON.parse(out);
  expect([code, job.counts.done, job.counts.skipped]).toEqual([1, 1, 1]);
  expect(job.rows[0].reason).toBe(
    `Stock is 777 in your file, but went from ${stock} to ${stock + 7} on the site since the export`,
  );
  expect(snapshot()).toEqual(expected);
});

test.each(["csv", "xlsx"] as const)(
  "%s: sorting, and removing lines or any columns, changes nothing",
  async (format) => {
    Object.assign(shop.product(5), { title: "=1+1", sku: "00123", tags: ["a, b", "c"] });
    Object.assign(shop.product(6), { title: " two\r\nlines ", sku: "12345678901234567890", tags: [] });
    const { lines } = await exported(format);
    expect(lines[4]!.sku).toBe("00123");
    for (const product of shop.products()) product.stock++;
    const some = lines.slice(2, 40).toReversed();
    for (const removed of [[], ["title", "price"], ["key"], ["_export"], ["sku", "key", "tags"]]) {
      expect((await imported(without(some, ...removed), format)).rows).toEqual([]);
    }
  },
);

test("a cell that was emptied empties its field, and an undo fills it again", async () => {
  Object.assign(shop.product(7), { tags: ["x"], sale: { startsAt: "2027-03-04" } });
  const before = snapshot();
  const { lines, line } = await exported("xlsx");
  Object.assign(line(7), { tags: null, saleStart: null });
  line(8).tags = "one， two";
  const job = await imported(lines, "xlsx");
  expect(shop.product(7)).toMatchObject({ tags: [], sale: { startsAt: null } });
  expect(shop.product(8).tags).toEqual(["one", "two"]);
  await pincer.json("jobs", "undo", job.id, "--yes");
  expect(snapshot()).toEqual(before);
});

test("what a spreadsheet rewrites in a CSV by itself is no edit", async () => {
  Object.assign(shop.product(9), { sku: "00777", title: "帐篷 Tent", price: 1234.5, sale: { startsAt: "2027-03-04" } });
  Object.assign(shop.product(10), { sku: "4006381333931", title: "10-12", sale: { startsAt: "2027-03-25" } });
  shop.product(11).sale.startsAt = "2027-01-02";
  const { lines, line } = await exported("csv");
  Object.assign(line(9), { sku: "777", title: "?? Tent", price: "1.234,50", saleStart: "04/03/2027" });
  Object.assign(line(10), { sku: "4,00638E+12", title: "12-Oct", stock: "#N/A", saleStart: "25/03/2027" });
  line(11).saleStart = "05/06/2027";
  const job = await imported(lines, "csv", { dryRun: true });
  expect(changes(job)).toEqual([["11", "pending", { saleStart: "2027-06-05" }]]);
  expect(job.warnings.join()).toContain("5 cells are left alone");
});

test("new lines are created only when asked, and only once", async () => {
  const { lines, line } = await exported("csv");
  lines.push({ ...line(12), key: "", sku: "NEW-1", title: "A copy" }, { sku: "NEW-2", title: "Typed", price: "3" });
  lines.push({ sku: "Total", title: "All", stock: "999" });
  const unasked = await imported(lines);
  expect([unasked.rows, unasked.unmatched.map(({ key }) => key)]).toEqual([[], ["NEW-1", "NEW-2", "Total"]]);
  expect(unasked.text).toContain("2 lines are new");
  expect((await imported(lines, "csv", { create: true })).counts).toMatchObject({ total: 2, done: 2 });
  expect((await imported(lines, "csv", { create: true })).counts).toMatchObject({ total: 2, skipped: 2 });
  const made = shop.products().filter(({ sku }) => sku.startsWith("NEW-"));
  expect(made).toMatchObject([
    { title: "A copy", price: shop.product(12).price },
    { title: "Typed", price: 3 },
  ]);
});

test("a line that cannot be trusted is skipped with its reason, and the others go ahead", async () => {
  const { lines, line } = await exported("csv");
  lines.push({ ...line(13), title: "Meant as new" });
  line(14).sku = "OTHER";
  line(15).status = "actve";
  line(17).price = line(18).price = "99";
  line(16).key = "19";
  shop.remove(17);
  const { rows } = await imported(lines);
  expect(Object.fromEntries(rows.map(({ key, reason, state }) => [key, reason ?? state]))).toEqual({
    13: expect.stringContaining("are both about it"),
    14: expect.stringContaining("SKU"),
    15: expect.stringContaining("Did you mean active?"),
    16: expect.stringContaining("Sort all columns together"),
    17: expect.stringMatching(/no longer|gone/),
    18: "done",
  });
});

test("an exported record is found also after it has left the export's filter", async () => {
  shop.product(20).tags = ["lone"];
  const { lines } = await exported("csv", { filter: { tag: "lone" } });
  shop.product(20).tags = [];
  expect(changes(await imported([{ ...lines[0], stock: "5000" }]))).toEqual([["20", "done", { stock: 5000 }]]);
});

test("any other sheet is matched by a unique field and by titles, and its card says how", async () => {
  const [one, other, near] = [21, 22, 23].map((id) => shop.product(id));
  const { price } = other;
  const sheet = `Prices;;;\nsku;价格;Sale starts;Shelf\n${one.sku};21,5;;A\n${other.sku};;2027-01-02;B\n${near.sku.toLowerCase()};1;;C\n`;
  const job = await imported(sheet, "csv", { create: true });
  expect([one.price, other.price, other.sale.startsAt]).toEqual([21.5, price, "2027-01-02"]);
  expect(job.text).toContain(
    "Matched by “sku” → SKU\nColumns: “价格” → Price, “Sale starts” → Sale starts\nNot used: Shelf",
  );
  expect([job.counts.total, job.unmatched[0].near.key]).toEqual([2, "23"]);
});

test("a file that cannot be matched, or is ambiguous, is refused with the remedy", async () => {
  const { sku } = shop.product(24);
  await expect(imported("Item,Price\nA,1\n")).rejects.toThrow("Give it one of these: sku, key");
  await expect(imported(`SKU,Shelf\n${sku},1\n`)).rejects.toThrow("no column to take new values from");
  await expect(imported("key,stock,_export\n1,2,x0123456789:1\n")).rejects.toThrow("Export again");
  await expect(imported(`SKU;Stock\n${sku};1,200\n`)).rejects.toThrow("sheet.decimal");
  pincer.file("count.csv", `SKU;Stock\n${sku};1,200\n`);
  await pincer.json("import", "products", "count.csv", "--input", "sheet.decimal=.", "--yes");
  expect(shop.product(24).stock).toBe(1200);
});

test("in chat, an export that is sent back is planned with no model, and a tap creates its new lines", async () => {
  const owner = telegram.person();
  const asked = model.requests.length;
  await owner.say("/export products sku title price");
  const { file }: any = await owner.sees((message) => message.file !== undefined);
  expect(file.name).toMatch(/^products-.*\.xlsx$/);
  const lines = await linesOf(file.bytes);
  lines.find(({ key }) => key === "25")!.price = 25.25;
  await owner.sendFile(file.name, await fileOf("xlsx", [...lines, { sku: "CHAT-1", title: "New" }]), "here you go");
  await owner.sees("Only cells edited since the export");
  await owner.tap("Create them too");
  await owner.tap(
    "Approve",
    await owner.sees((card) => card.text.includes("will be created") && withButton("Approve")(card)),
  );
  await owner.sees("2 done");
  expect([shop.product(25).price, shop.products().at(-1)!.sku]).toEqual([25.25, "CHAT-1"]);
  expect(model.requests.length).toBe(asked);
});

test("the model can send an export, and import a sheet by its pointer", async () => {
  const colleague = telegram.person(telegram.users.colleague);
  const call = { action: "export", resource: "products", where: "{% $key = '26' %}", format: "csv" };
  model.script(callTool("export_or_import", call), "Here it is.");
  await colleague.say("send me that one");
  const { file }: any = await colleague.sees((message) => message.file !== undefined);
  expect((await linesOf(file.bytes)).map(({ key }) => key)).toEqual(["26"]);
  await colleague.sees("Here it is.");
  model.script(({ last }) => callTool("export_or_import", { action: "import", sheet: /ref_\w+/.exec(last)![0] }));
  await colleague.sendFile("stock.csv", `SKU,Stock\n${shop.product(26).sku},2600\n`, "apply this");
  await colleague.sees("Matched by “SKU”");
});
