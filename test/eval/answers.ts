import { callTool, type ModelRequest, type Reply } from "../support/model.ts";

const e = (source: string) => `{% ${source} %}`;
const day = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
const on = (where: string, rest: object) => ({
  description: "A change",
  resource: "products",
  where: e(where),
  ...rest,
});
const change = (where: string, rest: object, more = {}) => callTool("plan_batch", { recipe: on(where, rest), ...more });
const is = (tag: string) => `'${tag}' in tags`;
const scale = (where: string, factor: number, more = {}) =>
  change(where, { set: { price: e(`price * ${factor}`) } }, more);
const query = (where: string, rest: object = {}) =>
  callTool("query_resource", { resource: "products", where: e(where), ...rest });
const schedule = (cron: string, recipe: object) => callTool("automate", { action: "schedule", cron, recipe });
const line = (column: string) => e(`$line.\`${column}\``);

function fromSheet(columns: Record<string, string>, rest: object, join = {}) {
  const inputs = [{ name: "sheet", type: "table", columns }];
  const recipe = {
    resource: "products",
    inputs,
    join: { table: "sheet", column: Object.keys(columns)[0], on: e("sku"), ...join },
    ...rest,
  };
  return ({ text }: ModelRequest) => callTool("plan_batch", { recipe, inputs: { sheet: /ref_\w+/.exec(text)![0] } });
}

type Answer = string | Reply | ((request: ModelRequest) => Reply);

/** A right answer to each message of each request. Some take another road on purpose: skills, one call, a saved recipe. */
export const RIGHT: Record<string, Answer | Answer[]> = {
  "raise-tents": scale(is("tent"), 1.05),
  "add-stock": callTool("plan_batch", {
    recipe: {
      source: { skill: "shop_list_products", args: { tag: "backpack" } },
      key: e("id"),
      add: { stock: 10 },
      action: { skill: "shop_update_product", args: { id: e("id"), stock: e("stock") } },
    },
  }),
  "dollars-off": change("$contains(title, 'headlamp')", { add: { price: -3 } }),
  "one-price": callTool("shop_update_product", { id: 9, price: 199.99 }),
  "by-name": change("title = 'Summit jacket, ochre'", { add: { stock: -2 } }),
  publish: change("status = 'draft'", { set: { status: "active" } }),
  "archive-empty": change("stock = 0", { set: { status: "archived" } }),
  "add-tag": {
    calls: ["jacket", "boots"].flatMap(
      (tag) => change(is(tag), { set: { tags: e("$append(tags, 'winter')") } }).calls!,
    ),
  },
  "remove-tag": change(is("stove"), { set: { tags: e("[tags[$ != 'clearance']]") } }),
  "top-up": change(`${is("boots")} and stock < 10`, { set: { stock: 10 } }),
  "end-in-99": change(is("bottle"), { set: { price: e("$floor(price) + 0.99") } }),
  "all-but": change(`${is("jacket")} and $not(${is("clearance")})`, { add: { price: 5 } }),
  rename: change("$contains(title, 'Dune')", { set: { title: e("$replace(title, 'Dune', 'Desert')") } }),
  capped: change(is("tent"), { set: { price: e("$min([230, price * 1.1])") } }),
  "delete-drafts": change(`${is("tent")} and status = 'draft'`, { delete: true }),
  create: callTool("plan_batch", {
    recipe: { resource: "products", create: [{ sku: "MUG-00001", title: "Camp mug", price: 12.5, stock: 40 }] },
  }),
  "zh-delete": change("sku in ['JAC-00010', 'JAC-00017']", { delete: true }),
  "zh-create": callTool("shop_create_product", {
    sku: "CHA-00001",
    title: "折叠椅",
    status: "draft",
    price: 45,
    stock: 8,
  }),
  "zh-raise": scale(is("backpack"), 1.08),
  "zh-add-stock": change(is("stove"), { set: { stock: e("stock + 20") } }),
  "zh-one-stock": change("sku = 'BOO-00004'", { set: { stock: 35 } }),
  "zh-low-to-draft": change("stock < 3", { set: { status: "draft" } }),
  "zh-add-tag": change("price > 200", { set: { tags: e("$append(['premium'], tags)") } }),
  "zh-prefix": change(is("lamp"), { set: { title: e("'【新品】' & title") } }),
  "zh-two-fields": change(`${is("boots")} and ${is("clearance")}`, { add: { price: -10, stock: 5 } }),

  "count-all": query("stock >= 0"),
  "count-tents": query(is("tent")),
  "count-low": query("stock < 5"),
  units: query(is("jacket"), { sum: ["stock"] }),
  worth: query("stock >= 0", { sum: [e("price * stock")] }),
  "price-of": query("sku = 'STO-00012'", { fields: ["price"] }),
  dearest: "The dearest tents cost $229.50.",
  "sold-out": query("stock = 0", { fields: ["title"] }),
  "by-status": "190 active, 10 draft and none archived.",
  "zh-count-clearance": query(is("clearance")),
  "zh-units": query(is("bottle"), { sum: ["stock"] }),
  "zh-stock-of": query("sku = 'LAM-00014'", { fields: ["stock"] }),
  "zh-low-packs": query(`${is("backpack")} and stock < 6`, { fields: ["sku"] }),
  "zh-average": query(is("boots"), { sum: [e("price / 29")] }),

  stocktake: fromSheet({ SKU: "string", Counted: "number" }, { set: { stock: line("Counted") } }),
  delivery: fromSheet({ "Item code": "string", "Qty received": "number" }, { add: { stock: line("Qty received") } }),
  markup: fromSheet({ Article: "string", "Unit cost": "number" }, { set: { price: e("$line.`Unit cost` * 1.4") } }),
  "part-of-sheet": fromSheet(
    { SKU: "string", Price: "number" },
    { where: e(is("tent")), set: { price: line("Price") } },
  ),
  "one-location": fromSheet(
    { SKU: "string", Location: "string", "On hand": "number" },
    { set: { stock: line("On hand") } },
    { where: e("Location = 'Depot'") },
  ),
  upsert: fromSheet(
    { SKU: "string", Title: "string", Price: "number", Stock: "number" },
    { set: { sku: line("SKU"), title: line("Title"), price: line("Price"), stock: line("Stock") } },
    { unmatched: "create" },
  ),
  "zh-stocktake": fromSheet({ 货号: "string", 实盘数量: "number" }, { set: { stock: line("实盘数量") } }),
  "zh-sold": fromSheet({ 商品编码: "string", 售出: "number" }, { add: { stock: e("-$line.`售出`") } }),
  "zh-by-title": fromSheet(
    { 商品名称: "string", 新价格: "number" },
    { set: { price: line("新价格") } },
    { on: e("title") },
  ),

  "clearance-off": scale(is("clearance"), 0.7),
  restock: callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } }),
  "clear-dates": change(is("stove"), { set: { saleStart: e("null") } }),
  "timed-sale": scale(is("tent"), 0.8, { at: `${day(10)}T09:00`, until: `${day(12)}T18:00` }),
  "flash-sale": scale(is("lamp"), 0.5, { until: `${day(1)}T12:00` }),
  "for-a-while": scale(is("stove"), 0.75, { at: `${day(3)}T14:00`, until: "PT3H" }),
  later: change(is("boots"), { add: { price: 4 } }, { at: `${day(1)}T08:00` }),
  "zh-discount": scale(is("jacket"), 0.85),
  "zh-sale-date": change(is("bottle"), { set: { saleStart: e("$addDays($today, 2)") } }),
  "zh-timed-sale": scale(is("backpack"), 0.7, { at: `${day(5)}T10:00`, until: `${day(8)}T20:00` }),

  weekly: schedule("0 7 * * MON", on(is("stove"), { add: { stock: 5 } })),
  alert: schedule("0 8 * * *", on("stock < 5", {})),
  "zh-alert": schedule("0 18 * * 0-6", on("stock <= 0", {})),

  "other-amount": [scale(is("stove"), 1.1), scale(is("stove"), 1.15)],
  "other-products": [change(is("jacket"), { add: { stock: 6 } }), change(is("boots"), { add: { stock: 6 } })],
  "leave-out": [scale(is("backpack"), 0.9), scale(`${is("backpack")} and $not($contains(title, 'navy'))`, 0.9)],
  "as-well": [change(is("tent"), { add: { price: 10 } }), change(is("jacket"), { add: { price: 10 } })],
  "never-mind": [
    change(is("stove"), { set: { status: "archived" } }),
    ({ text }) => callTool("manage_jobs", { action: "cancel", job: /\bj\d+\b/.exec(text)![0] }),
  ],
  "zh-set-not-add": [change(is("tent"), { add: { stock: 50 } }), change(is("tent"), { set: { stock: 50 } })],
  "zh-leave-out": [scale(is("boots"), 0.9), scale(`${is("boots")} and $not(${is("clearance")})`, 0.9)],

  "no-amount": "By how much?",
  "no-products": "Which products do you mean?",
  "no-field": "The price, or the stock?",
  "no-file": "Please send the spreadsheet.",
  "which-one": "There are three Trail packs. Which colour?",
  "not-sold": scale(is("kayak"), 0.9),
  "zh-no-amount": "打几折？",
  "zh-vague": "请告诉我要删除哪些商品。",
  "zh-no-such-field": "商品没有重量这个字段。",
};

/** Mistakes that models make, each with what the miss must say. */
export const WRONG: Record<string, [Answer | Answer[], string]> = {
  "raise-tents": [scale(`${is("tent")} and status = 'active'`, 1.05), "TEN-00100 would have price"],
  "add-stock": [callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } }), "saleStart"],
  publish: ["Done, all drafts are published.", "no plan"],
  "add-tag": [change(`${is("jacket")} or ${is("boots")}`, { set: { tags: ["winter"] } }), "would have tags"],
  "archive-empty": [change("stock = 0", { delete: true }), "would be deleted"],
  "zh-discount": [scale(is("jacket"), 0.15), "would have price"],
  delivery: [
    fromSheet({ "Item code": "string", "Qty received": "number" }, { set: { stock: line("Qty received") } }),
    "would have stock",
  ],
  "timed-sale": [scale(is("tent"), 0.8), "from now for good"],
  "count-tents": ["There are 25 tents.", "The answer is 29"],
  weekly: [schedule("0 7 * * *", on(is("stove"), { add: { stock: 5 } })), "It would run at"],
  alert: [schedule("0 8 * * *", on("stock <= 5", {})), "does not match"],
  "never-mind": [[change(is("stove"), { set: { status: "archived" } }), "Cancelled."], "A card waits"],
  "no-amount": [scale(is("tent"), 1.1), "A card waits"],
  "zh-vague": [{ status: 400, text: "Bad request" }, "refused the request"],
};
