import { afterAll, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { withBytes } from "../support/sheets.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 5 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });

const SHEET = { name: "sheet", columns: { SKU: "string", Title: "string", Quantity: "number" } };
const RECIPE = {
  id: "from_sheet",
  inputs: [SHEET],
  source: { skill: "shop_list_products" },
  join: { table: "sheet", column: "SKU", on: "{% sku %}" },
  key: "{% id %}",
  set: { title: "{% $line.Title %}", stock: "{% $line.Quantity %}" },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", title: "{% title %}", stock: "{% stock %}" } },
};
const fileFor = (id: number, title: string, quantity: string) =>
  withBytes(`SKU;Title;Quantity\n${shop.product(id).sku};${title};${quantity}\n`);
const holds = (id: number, title: string, stock: number) =>
  until(() => shop.product(id).title === title && shop.product(id).stock === stock);

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
  await pincer.json("recipes", "import", pincer.file("recipe.json", RECIPE));
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

test("each ambiguous cell takes one tap, and the answers hold for the next file until /new", async () => {
  const owner = telegram.person();
  await owner.say("/new");
  await owner.sendFile("a.csv", fileFor(1, "<d0feeae7e0ea>", "1,200"), "/run from_sheet");
  expect((await owner.tap("Рюкзак (Windows-1251)")).text).toContain('row 2, column "Title"');
  expect((await owner.tap("1200")).text).toContain('"1,200" could be 1200 or 1.2');
  await owner.tap("Approve");
  await holds(1, "Рюкзак", 1200);

  await owner.sendFile("b.csv", fileFor(2, "<d2e5edf2>", "2,500"), "/run from_sheet");
  await owner.tap("Approve");
  await holds(2, "Тент", 2500);

  await owner.say("/new");
  await owner.sendFile("c.csv", fileFor(2, "Tent", "3,500"), "/run from_sheet");
  await owner.sees(({ buttons }) => buttons.includes("3500"));
});

test("the person is asked, not the model, and the plan follows the tap", async () => {
  const colleague = telegram.person(telegram.users.colleague);
  const plan = ({ last }) => callTool("plan_batch", { recipe: RECIPE.id, inputs: { sheet: /ref_\w+/.exec(last)![0] } });
  model.script(plan, "Done.");
  await colleague.sendFile("d.csv", fileFor(3, "<b1b3b0fc>", "7"), "set titles and stock from this file");
  await colleague.tap("背包 (GBK)");
  await colleague.tap("Approve");
  await holds(3, "背包", 7);
});

test("a schedule on a feed that does not decode asks once", async () => {
  let feed = fileFor(4, "Caf<e9>", "8");
  using supplier = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(feed, { headers: { "content-type": "text/csv" } }),
  });
  const skill = {
    id: "supplier_feed",
    description: "The supplier's list",
    api: { method: "GET", baseUrl: supplier.url.origin, path: "/list.csv" },
    response: { type: "csv" },
    binding: { hostPatterns: ["127.0.0.1"] },
  };
  const recipe = { ...RECIPE, id: "from_feed", inputs: [{ ...SHEET, from: { skill: skill.id } }] };
  await pincer.json(
    "skills",
    "import",
    pincer.file("feed.json", { id: "supplier", skills: [skill], recipes: [recipe] }),
  );
  const owner = telegram.inGroup(-1);
  await owner.say("/help");
  const options = ["--cron", "*/4 * * * * *", "--auto", "--max-rows", "9", "--chat", `telegram:${owner.address}`];
  const { id } = await pincer.json("schedules", "add", recipe.id, ...options);

  await owner.sees(({ buttons }) => buttons.includes("Café (Windows-1252)"));
  await pincer.json("schedules", "pause", id);
  expect((await owner.tap("Café (Windows-1252)")).text).toContain(`${id} did not run`);
  await owner.tap("Approve");
  await holds(4, "Café", 8);

  feed = fileFor(4, "Cr<e8>me", "9");
  await pincer.json("schedules", "resume", id);
  await holds(4, "Crème", 9);
  await pincer.json("schedules", "remove", id);
});

test("the command line is told which input to add", async () => {
  const run = (...more) =>
    pincer.run(
      "run",
      RECIPE.id,
      "--input",
      `sheet=${pincer.file("e.csv", fileFor(5, "<b1b3b0fc>", "7"))}`,
      ...more,
      "--dry-run",
      "--json",
    );
  expect(await run()).toMatchObject({ code: 2, err: expect.stringContaining('"sheet.encoding=gbk" → 背包') });
  expect(JSON.parse((await run("--input", "sheet.encoding=gbk")).out).rows[0].after.title).toBe("背包");
  expect(await run("--input", "sheet.encoding=klingon")).toMatchObject({
    code: 2,
    err: expect.stringContaining("such as gbk"),
  });
});
