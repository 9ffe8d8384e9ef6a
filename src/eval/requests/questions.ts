import { type EvalRequest, type Expectation, has, ITEMS, type Item, request, tagged } from "../request.ts";

const number = (value: number): Expectation => ({ kind: "number", value });
const where = (test: (item: Item) => boolean): Item[] => ITEMS.filter(test);
const named = (test: (item: Item) => boolean): Expectation => ({ kind: "items", items: where(test) });
const sum = (items: readonly Item[], of: (item: Item) => number): number => items.reduce((all, p) => all + of(p), 0);
const units = (items: readonly Item[]): number => sum(items, (p) => p.stock);
const valueOfField = (sku: string, field: "price" | "stock"): Expectation =>
  number(
    sum(
      where((p) => p.sku === sku),
      (p) => p[field],
    ),
  );

const dearestTent = Math.max(...tagged("tent").map((p) => p.price));

export const questions: EvalRequest[] = [
  request("count-all", "How many products do we have?", number(ITEMS.length)),
  request("count-tents", "How many different tents do we list, drafts included?", number(tagged("tent").length)),
  request("count-low", "How many products have fewer than 5 in stock?", number(where((p) => p.stock < 5).length)),
  request(
    "units",
    "How many jackets are in the warehouse, adding up the stock of all of them?",
    number(units(tagged("jacket"))),
  ),
  request("worth", "What is all our stock worth at today's prices?", number(sum(ITEMS, (p) => p.price * p.stock))),
  request("price-of", "What does STO-00012 cost?", valueOfField("STO-00012", "price")),
  request("dearest", "What is the highest price of a tent?", number(dearestTent)),
  request(
    "sold-out",
    "Which products are sold out?",
    named((p) => p.stock === 0),
  ),
  request("by-status", "How many products are there in each status?", {
    kind: "numbersBy",
    values: { active: where((p) => p.status === "active").length, draft: where((p) => p.status === "draft").length },
  }),
  request("zh-count-clearance", "现在有多少个商品带清仓标签？", number(tagged("clearance").length)),
  request("zh-units", "所有水壶的库存加起来一共多少件？", number(units(tagged("bottle")))),
  request("zh-stock-of", "LAM-00014 还剩几个？", valueOfField("LAM-00014", "stock")),
  request(
    "zh-low-packs",
    "哪些背包的库存低于 6？把 SKU 列给我",
    named((p) => has(p, "backpack") && p.stock < 6),
  ),
  request(
    "zh-average",
    "靴子的平均售价是多少？保留两位小数",
    number(sum(tagged("boots"), (p) => p.price) / tagged("boots").length),
  ),
];
