import type { ShopHook, TestShop } from "./shop.ts";
import { addTen } from "./stock-recipes.ts";

const id = "{% id %}";
const PRODUCTS = "/admin/api/products";

/**
 * The sample shop's products as a harder resource: no field is unique, stock has a call of its own that takes a
 * difference, and a new record gets its price from a second call. It needs `takeDifferences`.
 */
export const goodsOf = ({ url }: TestShop) => ({
  id: "goods",
  skills: [
    {
      id: "shop_adjust_many",
      api: { method: "POST", baseUrl: url, path: `${PRODUCTS}/adjust`, page: "/admin" },
      parameters: [{ name: "items", type: "array", location: "body", required: true }],
    },
  ],
  resources: [
    {
      ...{ id: "goods", key: id, label: "{% title %}" },
      fields: {
        ...{ sku: { type: "string" }, title: { type: "string" } },
        ...{ price: { type: "number" }, stock: { type: "integer" } },
      },
      list: { skill: "shop_list_products", args: { limit: 100 } },
      read: { skill: "shop_get_product", args: { id } },
      update: [
        { skill: "shop_update_product", writes: ["price"], args: { id, price: "{% $new.price %}" } },
        { skill: "shop_adjust_stock", writes: ["stock"], args: { id, by: "{% $new.stock - $old.stock %}" } },
      ],
      create: {
        skill: "shop_create_product",
        writes: ["sku", "title"],
        args: { sku: "{% $new.sku %}", title: "{% $new.title %}" },
      },
      delete: { skill: "shop_delete_product", args: { id } },
    },
  ],
});

/** `addTen`, with ten rows in each request. */
export const inBatches = (limit: number, skill: string, param: string, item: object) => ({
  ...addTen(limit),
  read: { skill: "shop_get_products", batch: { param: "ids", size: 10, item: id } },
  action: { skill, batch: { param, size: 10, item: { id, ...item } } },
});

/** Serves `shop_adjust_many`, which adds to one product after another until it meets one that is locked. */
export function adjustMany(shop: TestShop, locked: number[]): ShopHook {
  return ({ method, body }, next) => {
    if (method !== "POST") return next();
    for (const item of body.items) {
      if (locked.includes(item.id)) return Response.json({ errors: [{ message: "It is locked" }] }, { status: 422 });
      shop.product(item.id).stock += item.by;
      shop.writes.push({ method, id: item.id, body: item });
    }
    return Response.json({});
  };
}

/** A PUT whose reply is not said to be the stored record. A test's hook serves it. */
export const putSkillOf = ({ url }: TestShop) => ({
  id: "shop_put_product",
  api: { method: "PUT", baseUrl: url, path: `${PRODUCTS}/{id}`, page: "/admin" },
  parameters: [
    { name: "id", type: "number", location: "path", required: true },
    ...Object.entries({ title: "string", price: "number", stock: "number", tags: "array" }).map(([name, type]) => ({
      name,
      type,
      location: "body",
    })),
  ],
  response: { type: "json", records: "$.product" },
});

/** The list and the edit form of `startFormShop`. */
export function formSkillsOf(baseUrl: string) {
  const path = "/items/{id}/edit";
  const html = { form: { fields: { name: "name", stock: "stock" } } };
  const key = { name: "id", required: true };
  return [
    {
      id: "office_list",
      api: { method: "GET", baseUrl, path: "/items" },
      html: { list: { rows: ".cards > div", link: path } },
    },
    { id: "office_read", api: { method: "GET", baseUrl, path }, parameters: [key], html },
    { id: "office_save", api: { method: "POST", baseUrl, path }, parameters: [key, { name: "stock" }], html },
  ];
}
