import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";
import { workbook } from "../support/xlsx.ts";

const shop = startTestShop({ products: 20 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });

const doc = await Bun.file(`${import.meta.dir}/../../docs/spreadsheets.md`).text();
const RECIPE = {
  id: "from_sheet",
  source: { skill: "shop_list_products" },
  key: "{% id %}",
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
  ...JSON.parse(`{${/```jsonc\n(.*?)```/s.exec(doc)![1]}}`),
};

beforeAll(async () => {
  shop.product(1).sku = "00123";
  shop.product(2).sku = "背包-2";
  await pincer.serve();
  await pincer.use(shop);
  await pincer.json("recipes", "import", pincer.file("recipe.json", RECIPE));
});
beforeEach(() => {
  for (const product of shop.products()) product.stock = 5;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

const plan = (file: string, ...more: string[]) =>
  pincer.run("run", "from_sheet", "--input", `sheet=${file}`, ...more, "--dry-run", "--json");
const changesIn = ({ out }) => JSON.parse(out).rows.map(({ key, state, after }) => [key, state, after.stock]);

const CLEAN = "SKU,Quantity\n00123,1200\n背包-2,0\nJAC-00003,\nGONE-1,4\n";
const gbk = (text: string) => Buffer.from(text.replace("背包", "\xb1\xb3\xb0\xfc"), "latin1");

test.each<[string, string | Uint8Array]>([
  ["clean.csv", CLEAN],
  ["german.csv", "\ufeffLager 2027\r\n\r\n sku ;QUANTITY\r\n'00123;1.200,00\r\n背包-2;0\r\nJAC-00003;\r\n;\r\n"],
  ["unicode.txt", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  [
    "book.xlsx",
    workbook({
      Stock: [
        ["SKU", "Quantity"],
        [{ zeros: 123 }, 1200],
        ["背包-2", 0],
        ["JAC-00003", null],
      ],
    }),
  ],
])("%s gives the same plan, in which an empty cell changes nothing", async (name, content) => {
  expect(changesIn(await plan(pincer.file(name, content)))).toEqual([
    ["1", "pending", 1200],
    ["2", "pending", 0],
    ["3", "skipped", undefined],
  ]);
});

test("a value that could be read two ways is asked about with its row, and the answer settles it", async () => {
  const file = pincer.file("unclear.csv", 'SKU,Quantity\n背包-2,7\n00123,"1,200"\n');
  const { code, err } = await plan(file);
  expect([code, err]).toEqual([2, expect.stringMatching(/row 3.*1,200.*sheet\.decimal=\./s)]);
  expect(changesIn(await plan(file, "--input", "sheet.decimal=."))[0]).toEqual(["1", "pending", 1200]);
});

test("a file past 20 MB is refused, with the limit", async () => {
  const { code, err } = await plan(pincer.file("large.csv", new Uint8Array(21 * 2 ** 20)));
  expect([code, err]).toEqual([2, expect.stringContaining("20 MB")]);
});

test("a file sent in chat reaches the recipe as a pointer, and its lines with no row are on the card", async () => {
  const owner = telegram.person();
  const inputsFor = ({ last }) => ({ sheet: /ref_\w+/.exec(last)![0] });
  model.script((request) => callTool("plan_batch", { recipe: RECIPE, inputs: inputsFor(request) }), "Done.");
  const expected = shop.products().map(({ id, stock }) => ({ 1: 1200, 2: 0 })[id] ?? stock);
  await owner.sendFile("stock.csv", gbk(CLEAN), "set the stock from this file");
  await owner.tap("背包-2 (GBK)");
  expect((await owner.tap("Approve")).text).toContain("GONE-1");
  await owner.sees(({ buttons }) => buttons.includes("Undo"));
  expect(shop.products().map(({ stock }) => stock)).toEqual(expected);
});

test("a supplier's feed is fetched at each run, and one that shrinks asks first", async () => {
  const skus = shop.products().map(({ sku }) => sku);
  let lines = skus.map((sku) => `${sku};50`);
  using supplier = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(["SKU;Quantity", ...lines].join("\n")),
  });
  const feed = {
    id: "supplier_feed",
    description: "The supplier's stock",
    api: { method: "GET", baseUrl: supplier.url.origin, path: "/stock.csv" },
    response: { type: "csv" },
    binding: { hostPatterns: ["127.0.0.1"] },
  };
  const recipe = { ...RECIPE, id: "from_feed", inputs: [{ ...RECIPE.inputs[0], from: { skill: feed.id } }] };
  await pincer.json(
    "skills",
    "import",
    pincer.file("feed.json", { id: "supplier", skills: [feed], recipes: [recipe] }),
  );
  const colleague = telegram.person(telegram.users.colleague);
  await colleague.say("/help");
  const chat = `telegram:${colleague.address}`;
  const { url, secret } = await pincer.json("hooks", "add", recipe.id, "--auto", "--max-rows", "99", "--chat", chat);
  const run = () => fetch(url, { method: "POST", headers: { authorization: `Bearer ${secret}` }, body: "{}" });

  await run();
  await colleague.sees(({ buttons }) => buttons.includes("Undo"));
  lines = skus.slice(0, 3).map((sku) => `${sku};0`);
  await run();
  expect((await colleague.sees(({ buttons }) => buttons.includes("Approve"))).text).toMatch(/3 lines.*20/);
  expect(shop.products().map(({ stock }) => stock)).toEqual(Array(20).fill(50));
});
