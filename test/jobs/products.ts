import { desk } from "./desk.ts";

const id = "{% id %}";

/** The desk's items as a resource: prices are held in cents, and stock has a call of its own. */
export const PRODUCTS = {
  id: "products",
  key: id,
  label: "{% title %}",
  fields: {
    sku: { type: "string", title: "SKU", unique: true },
    title: { type: "string" },
    price: { type: "money", title: "Price", path: "cents", scale: 100, currency: "USD" },
    stock: { type: "integer", title: "Stock" },
    tags: { type: "set" },
    views: { type: "integer" },
  },
  list: { skill: "list" },
  read: { skill: "get", args: { id } },
  update: [
    {
      skill: "put",
      writes: ["title", "price", "tags"],
      args: { id, title: "{% $new.title %}", cents: "{% $new.price %}", tags: "{% $new.tags %}" },
    },
    { skill: "put", writes: ["stock"], args: { id, by: "{% $new.stock - ($old.stock ?? 0) %}" } },
  ],
  create: {
    skill: "post",
    writes: ["sku", "title", "price"],
    args: { sku: "{% $new.sku %}", title: "{% $new.title %}", cents: "{% $new.price %}", stock: 0 },
  },
  delete: { skill: "remove", args: { id } },
};

export const products = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    ...{ id: at + 1, sku: `T-${at + 1}`, title: `Tent ${at + 1}` },
    ...{ cents: 13950, stock: 5, tags: ["tent"], views: 7 },
  }));

export const productDesk = (count = 3) => desk(products(count));
