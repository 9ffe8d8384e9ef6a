import { afterAll, beforeAll, beforeEach, describe, expect, test } from "bun:test";
import { systemClock } from "../../src/clock.ts";
import { callTool, type ModelRequest, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 94 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });
let ahead = 0;
let nextUser = 7000;

beforeAll(async () => {
  await pincer.serveInside({ ...systemClock, now: () => Date.now() + ahead });
  const toolkit = await shop.toolkit();
  toolkit.skills[0].parameters.find(({ name, default: size }: any) => name !== "page" && size).default = 25;
  await pincer.use({ ...shop, toolkit: async () => toolkit });
  const [list] = toolkit.skills;
  const unpaged = { ...list, id: "unpaged", api: { ...list.api, paging: undefined } };
  await pincer.json("skills", "import", pincer.file("unpaged.json", unpaged));
});
beforeEach(() => {
  shop.hook = undefined;
  model.reset();
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

async function newcomer() {
  const person = telegram.person(String(nextUser++));
  await person.say("hello");
  const code = /pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1];
  await (await pincer.client()).call("people.pair", { code, role: "operator" });
  return person;
}

const restock = (parts: object = {}) => ({
  id: "more_stock",
  source: { skill: "shop_list_products" },
  key: "{% id %}",
  add: { stock: 1 },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
  ...parts,
});
const plan = (parts: object) => callTool("plan_batch", { recipe: restock(parts) });
const pointerIn = ({ text }: ModelRequest) => /ref_shop_list_products\w+/.exec(text)![0];

test("a list skill with no paging is refused at the command line, and so is a blank filter", async () => {
  const recipe = pincer.file("recipe.json", restock({ source: { skill: "unpaged" } }));
  expect(await pincer.run("run", recipe, "--yes")).toMatchObject({ code: 2, err: expect.stringContaining("of 94") });
  const blank = await pincer.run("run", "restock", "--input", "tag=", "--yes");
  expect(blank).toMatchObject({ code: 2, err: expect.stringContaining("tag is blank") });
  expect(shop.writes).toEqual([]);
});

test("one page passes for the list neither in a query nor as a recipe's rows", async () => {
  const person = await newcomer();
  model.script(
    callTool("shop_list_products"),
    (request) => callTool("query_stored_data", { pointer: pointerIn(request), sort: "-price", limit: 3 }),
    (request) => plan({ source: { rows: `${pointerIn(request)}#$.products` } }),
    "I need every page.",
  );
  await person.say("add one to all stock");
  await person.sees("I need every page.");
  for (const { last } of model.requests.slice(1)) expect(last).toContain("only 25 of the list's 94 items");
  expect(model.requests[3]!.last).toContain("would miss rows");
  expect(person.messages().filter(withButton("Approve"))).toEqual([]);
});

/** Its optional filter is not given, which the card warns of. */
const UNFILTERED = { inputs: [{ name: "tag" }], source: { skill: "shop_list_products", args: { tag: "{% $tag %}" } } };

test("the model mends a plan that has a warning, and the person sees only the mended one", async () => {
  const person = await newcomer();
  model.script(plan(UNFILTERED), plan({ source: { skill: "shop_list_products", limit: 2 } }));
  await person.say("add one to two products");
  await person.sees(withButton("Approve"));
  expect(model.requests[1]!.last).toContain("not narrowed by tag");
  expect(person.messages().filter(withButton("Approve"))).toHaveLength(1);
  const own = (await pincer.json("jobs", "list")).filter(({ asker }: any) => asker.endsWith(String(nextUser - 1)));
  expect(own).toMatchObject([{ state: "planned", counts: { total: 2 } }, { state: "cancelled" }]);
});

test.each([
  ["replies", "This takes every product."],
  ["plans the same again", plan(UNFILTERED)],
  ["fails", { status: 400, text: "No" }],
])("where the model %s instead, the card comes with its warning", async (_, step) => {
  const person = await newcomer();
  model.script(plan(UNFILTERED), step);
  await person.say("add one to all stock");
  expect((await person.sees(withButton("Approve"))).text).toContain("not narrowed by tag");
  expect(person.messages().filter(withButton("Approve"))).toHaveLength(1);
});

test("a long plan shows its progress in one message", async () => {
  const person = await newcomer();
  const lastPage = Promise.withResolvers<void>();
  shop.hook = async ({ url }, next) => {
    const page = url.searchParams.get("page");
    if (page === "1") ahead += 4000;
    if (page === "4") await lastPage.promise;
    return next();
  };
  model.script(plan({}));
  await person.say("add one to all stock");
  const progress = await person.sees(/Planning: \d+ of 94 rows read/);
  lastPage.resolve();
  expect((await person.sees("Read 94 rows.")).id).toBe(progress.id);
});

describe("on a resource", () => {
  async function dryRun(parts: object, ...inputs: string[]) {
    const recipe = pincer.file("resource.json", { id: "on_products", resource: "products", ...parts });
    const flags = inputs.flatMap((input) => ["--input", input]);
    const { code, out, err } = await pincer.run("run", recipe, ...flags, "--dry-run", "--json");
    return code === 0 ? JSON.parse(out) : err + out;
  }
  const add = { stock: 1 };

  test("a filter that falls away and a number compared with text are refused, and an empty plan says why", async () => {
    const byTag = { add, inputs: [{ name: "tag", default: "tent" }], filter: { tag: "{% $tag %}" } };
    expect(await dryRun(byTag, "tag=")).toContain("tag is blank");
    expect(await dryRun({ ...byTag, filter: { tag: "{% tag %}" } })).toContain("filter.tag: there is no row yet");
    const cheap = { add, inputs: [{ name: "most" }], where: "{% price < $most %}" };
    expect(await dryRun(cheap, "most=20")).toContain("compares the number");
    expect((await dryRun({ add, where: "{% stock < 0 %}" })).reason).toContain(
      `${shop.products().length} rows were listed`,
    );
  });

  test("a row that a deletion pushes past the reader is planned", async () => {
    let deleted = false;
    shop.hook = async ({ url }, next) => {
      const page = Number(url.searchParams.get("page"));
      deleted ||= page === 2;
      if (!deleted || !page) return next();
      const left = shop.products().filter(({ id }) => id !== 20);
      return Response.json({ count: left.length, page, products: left.slice(page * 25 - 25, page * 25) });
    };
    const { rows, warnings } = await dryRun({ add, concurrency: 1 });
    expect([rows.map(({ key }: any) => key).includes("26"), warnings]).toEqual([true, []]);
  });

  test("lines add up, an empty cell leaves its field alone, and a near miss is named", async () => {
    const [one, two] = [shop.product(1), shop.product(2)];
    const lines = [
      "SKU,Sold,Price",
      `${one.sku},2,`,
      `${one.sku},2,`,
      `${two.sku},,230`,
      `${shop.product(3).sku.toLowerCase()},1,`,
    ];
    const parts = {
      inputs: [{ name: "sheet", type: "table", columns: { SKU: "string", Sold: "number", Price: "number" } }],
      join: { table: "sheet", column: "SKU", on: "{% sku %}" },
      add: { stock: "{% -$line.Sold %}" },
      set: { price: "{% $line.Price %}" },
    };
    const sheet = `sheet=${pincer.file("sold.csv", lines.join("\n"))}`;
    const { rows, unmatched } = await dryRun(parts, sheet);
    expect(rows.map(({ after }: any) => after)).toEqual([{ stock: one.stock - 4 }, { price: 230 }]);
    expect(unmatched).toMatchObject([{ row: 5, file: "sold.csv", near: { key: "3", label: shop.product(3).title } }]);
    expect(await dryRun({ ...parts, set: { price: "{% $line.Prise %}" } }, sheet)).toContain(
      "Did you mean $line.Price?",
    );
  });
});
