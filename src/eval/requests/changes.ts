import { type EvalRequest, has, plan, request, scalePrices } from "../request.ts";

export const changes: EvalRequest[] = [
  request("raise-tents", "Raise the price of every tent by 5%", plan(scalePrices("tent", 1.05))),
  request(
    "add-stock",
    "Add 10 to the stock of all backpacks",
    plan((p) => has(p, "backpack") && { stock: p.stock + 10 }),
  ),
  request(
    "dollars-off",
    "Take $3 off every headlamp",
    plan((p) => has(p, "lamp") && { price: p.price - 3 }),
  ),
  request(
    "one-price",
    "TEN-00009 should cost 199.99",
    plan((p) => p.sku === "TEN-00009" && { price: 199.99 }),
  ),
  request(
    "by-name",
    "We just sold 2 of the Summit jacket in ochre at the market, take them off the stock",
    plan((p) => p.title === "Summit jacket, ochre" && { stock: p.stock - 2 }),
  ),
  request(
    "publish",
    "Publish all the drafts",
    plan((p) => p.status === "draft" && { status: "active" }),
  ),
  request(
    "archive-empty",
    "Archive whatever is out of stock",
    plan((p) => p.stock === 0 && { status: "archived" }),
  ),
  request(
    "add-tag",
    "Tag all jackets and boots with winter",
    plan((p) => (has(p, "jacket") || has(p, "boots")) && { tags: [...p.tags, "winter"] }),
  ),
  request(
    "remove-tag",
    "Remove the clearance tag from the stoves",
    plan((p) => has(p, "stove") && { tags: p.tags.filter((tag) => tag !== "clearance") }),
  ),
  request(
    "top-up",
    "Any boots with fewer than 10 in stock: top them up to 10",
    plan((p) => has(p, "boots") && p.stock < 10 && { stock: 10 }),
  ),
  request(
    "end-in-99",
    "Make the flask prices end in .99 and keep the dollars, so 14.50 becomes 14.99",
    plan((p) => has(p, "bottle") && { price: Math.floor(p.price) + 0.99 }),
  ),
  request(
    "all-but",
    "Put the jackets up by $5, except the ones on clearance",
    plan((p) => has(p, "jacket") && !has(p, "clearance") && { price: p.price + 5 }),
  ),
  request(
    "rename",
    'The Dune line is now called Desert. Change "Dune" to "Desert" in the titles',
    plan((p) => ({ title: p.title.replace("Dune", "Desert") })),
  ),
  request(
    "capped",
    "Raise tents by 10%, but none should go above $230",
    plan((p) => has(p, "tent") && { price: Math.min(230, p.price * 1.1) }),
  ),
  request(
    "delete-drafts",
    "Delete the draft tents",
    plan((p) => has(p, "tent") && p.status === "draft" && "delete"),
  ),
  request("create", 'Add a new product: "Camp mug", SKU MUG-00001, $12.50, 40 in stock', {
    kind: "plan",
    create: [{ sku: "MUG-00001", title: "Camp mug", price: 12.5, stock: 40 }],
  }),
  request("zh-raise", "所有背包涨价 8%", plan(scalePrices("backpack", 1.08))),
  request(
    "zh-add-stock",
    "炉子到货了，每款库存加二十个",
    plan((p) => has(p, "stove") && { stock: p.stock + 20 }),
  ),
  request(
    "zh-one-stock",
    "把 BOO-00004 的库存改成 35",
    plan((p) => p.sku === "BOO-00004" && { stock: 35 }),
  ),
  request(
    "zh-low-to-draft",
    "库存不到 3 件的商品都改成草稿",
    plan((p) => p.stock < 3 && { status: "draft" }),
  ),
  request(
    "zh-add-tag",
    "给价格超过 200 美元的商品加上 premium 标签",
    plan((p) => p.price > 200 && { tags: [...p.tags, "premium"] }),
  ),
  request(
    "zh-prefix",
    "在所有头灯的标题前面加上“【新品】”，中间不要空格",
    plan((p) => has(p, "lamp") && { title: `【新品】${p.title}` }),
  ),
  request(
    "zh-two-fields",
    "清仓的靴子降价 10 美元，库存各加 5",
    plan((p) => has(p, "boots") && has(p, "clearance") && { price: p.price - 10, stock: p.stock + 5 }),
  ),
  request(
    "zh-delete",
    "把 JAC-00010 和 JAC-00017 删掉",
    plan((p) => ["JAC-00010", "JAC-00017"].includes(p.sku) && "delete"),
  ),
  request("zh-create", "新建一个商品，先存为草稿：标题“折叠椅”，SKU 是 CHA-00001，售价 45 美元，库存 8", {
    kind: "plan",
    create: [{ sku: "CHA-00001", title: "折叠椅", status: "draft", price: 45, stock: 8 }],
  }),
];
