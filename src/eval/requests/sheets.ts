import { type Edit, type EvalRequest, type Expectation, has, ITEMS, type Item, plan, request } from "../request.ts";

/** Too many lines to retype from the summary that the model is shown. */
const isListed = ({ id }: Item): boolean => id % 3 === 0;
const quantity = ({ id }: Item): number => 50 + (id % 17);
const amount = ({ id }: Item): number => 20.25 + (id % 31);

function sheet(
  name: string,
  header: string,
  line: (item: Item) => string,
  more = "",
): { name: string; content: string } {
  return { name, content: `${[header, ...ITEMS.filter(isListed).map(line)].join("\n")}\n${more}` };
}

const listed = (edit: (item: Item) => Edit | false): Expectation => plan((p) => isListed(p) && edit(p));

export const sheets: EvalRequest[] = [
  {
    ...request(
      "stocktake",
      "Here is today's stocktake. Update the shop",
      listed((p) => ({ stock: quantity(p) })),
    ),
    file: sheet("stocktake.csv", "SKU,Counted", (p) => `${p.sku},${quantity(p)}`),
  },
  {
    ...request(
      "delivery",
      "This delivery just came in, book it into stock",
      listed((p) => ({ stock: p.stock + quantity(p) })),
    ),
    file: sheet("delivery.csv", "Item code,Qty received", (p) => `${p.sku},${quantity(p)}`),
  },
  {
    ...request(
      "markup",
      "New supplier costs. Set our price to cost plus 40%",
      listed((p) => ({ price: amount(p) * 1.4 })),
    ),
    file: sheet("costs.csv", "Article,Pack size,Unit cost", (p) => `${p.sku},6,${amount(p)}`),
  },
  {
    ...request(
      "part-of-sheet",
      "Use these prices, but only for the tents",
      listed((p) => has(p, "tent") && { price: 150 + amount(p) }),
    ),
    file: sheet("prices.csv", "SKU,Price", (p) => `${p.sku},${150 + amount(p)}`),
  },
  {
    ...request(
      "one-location",
      "Set the stock from the Depot lines of this file. Ignore the Showroom",
      listed((p) => ({ stock: quantity(p) })),
    ),
    file: sheet("locations.csv", "SKU,Location,On hand", (p) => `${p.sku},Showroom,2\n${p.sku},Depot,${quantity(p)}`),
  },
  {
    ...request("upsert", "Update titles, prices and stock from this list, and create the products we don't have yet", {
      ...plan((p) => isListed(p) && { price: amount(p), stock: quantity(p) }),
      create: [{ sku: "MAT-00001", title: "Foam mat", price: 25, stock: 12 }],
    }),
    file: sheet(
      "range.csv",
      "SKU,Title,Price,Stock",
      (p) => `${p.sku},"${p.title}",${amount(p)},${quantity(p)}`,
      "MAT-00001,Foam mat,25,12\n",
    ),
  },
  {
    ...request(
      "zh-stocktake",
      "这是今天的盘点表，按实盘数量更新库存",
      listed((p) => ({ stock: quantity(p) })),
    ),
    file: sheet("盘点.csv", "货号,账面数量,实盘数量", (p) => `${p.sku},${p.stock},${quantity(p)}`),
  },
  {
    ...request(
      "zh-sold",
      "表里是线下卖掉的数量，从库存里扣掉",
      listed((p) => ({ stock: Math.ceil(p.stock / 2) })),
    ),
    file: sheet("销量.csv", "商品编码,售出", (p) => `${p.sku},${Math.floor(p.stock / 2)}`),
  },
  {
    ...request(
      "zh-by-title",
      "按这张表改价",
      listed((p) => ({ price: amount(p) })),
    ),
    file: sheet("新价格.csv", "商品名称,新价格", (p) => `"${p.title}",${amount(p)}`),
  },
];
