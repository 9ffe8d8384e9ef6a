import type { Pincer } from "./pincer.ts";
import type { ShopHook, TestShop } from "./shop.ts";

/** Adds 10 to the stock of the sample shop's first products, by sending the new stock. */
export const addTen = (limit: number) => ({
  id: "add_ten",
  source: { skill: "shop_list_products", limit },
  key: "{% id %}",
  label: "{% title %}",
  add: { stock: 10 },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
});

/** The same, by sending the difference. It needs `takeDifferences`. */
export const adjustByTen = (limit: number) => ({
  ...addTen(limit),
  action: { skill: "shop_adjust_stock", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } },
});

/** Gives the shop an endpoint that takes a difference, and Pincer its skill. Returns the hook that serves it. */
export async function takeDifferences(shop: TestShop, pincer: Pincer): Promise<ShopHook> {
  const skill = {
    id: "shop_adjust_stock",
    api: { method: "POST", baseUrl: shop.url, path: "/admin/api/products/{id}", page: "/admin" },
    parameters: [
      { name: "id", type: "number", location: "path", required: true },
      { name: "by", type: "number", location: "body", required: true },
    ],
    response: { type: "json", records: "$.product" },
  };
  await pincer.json("skills", "import", pincer.file("adjust.json", skill));
  return ({ method, id, body }, next) => {
    if (method !== "POST" || !id) return next();
    shop.product(id).stock += body.by;
    shop.writes.push({ method, id, body });
    return Response.json({ product: shop.product(id) });
  };
}
