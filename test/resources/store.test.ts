// Slow: each file that it imports is read in a process of its own.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { parseResource } from "../../src/resources/index.ts";
import { toOpenApi } from "../../src/skills/import/index.ts";
import { ROOT } from "../support/basics.ts";
import { openLibrary } from "../support/library.ts";

const shipped = (name: string) => Bun.file(join(ROOT, `skills/${name}.json`)).json();
const shop = await shipped("sample-shop");
const [products] = shop.resources;

async function libraryWith(...files: unknown[]) {
  const library = openLibrary();
  for (const file of files) {
    library.save(await library.read(Buffer.from(JSON.stringify(file)), "file.json", "https://shop.example.com"));
  }
  return library;
}

test("two toolkits may both have products, which are then named with their toolkit", async () => {
  const library = await libraryWith(shop, await shipped("vendure"));
  const { resources } = library;
  expect(() => resources.get("products")).toThrow("Name one: sample-shop.products, vendure.products");
  expect(resources.get("products", "vendure").list.skill).toBe("vendure_find_products");
  expect(resources.list().map(({ ref }) => ref)).toContainValues(["sample-shop.products", "variants"]);
  expect(() => resources.get("varients")).toThrow("Did you mean variants?");

  library.skills.enableToolkit("vendure", false);
  expect(resources.get("products").list.skill).toBe("shop_list_products");
  expect(() => resources.get("variants")).toThrow("pincer toolkits enable vendure");
  library.removeToolkit("sample-shop");
  expect(resources.list()).toEqual([]);
});

test("a file may hold only resources, and an edited copy replaces the toolkit's own", async () => {
  const library = await libraryWith(
    shop,
    { resources: [{ ...products, id: "goods" }] },
    { ...products, label: "{% sku %}" },
  );
  expect(library.resources.list()).toMatchObject([
    { ref: "goods", toolkit: undefined },
    { ref: "products", toolkit: "sample-shop", resource: { label: "{% sku %}" } },
  ]);
});

test("an exported toolkit brings its resources back, also as OpenAPI", async () => {
  const toolkit = (await libraryWith(shop)).toolkit("sample-shop");
  for (const file of [toolkit, toOpenApi(toolkit.skills, { toolkit, ...toolkit })]) {
    expect((await libraryWith(file)).resources.get("products")).toEqual(parseResource(products, "file"));
  }
});

test.each([
  [{ list: { skill: "shop_delete_product" } }, "list.skill: shop_delete_product is not a safe read"],
  [{ read: { skill: "nothing" } }, 'read.skill: there is no skill "nothing"'],
  [{ delete: { skill: "shop_delete_product" } }, "delete.args.id: is required"],
  [{ update: { skill: "shop_update_product", args: { id: 1, prise: 1 } } }, "Did you mean price?"],
  [{ update: { skill: "shop_update_product", writes: ["stok"] } }, "Did you mean stock?"],
  [{ update: { skill: "shop_update_product", args: { price: "{% $new.cost %}" } } }, "$new.cost is not a field"],
  [{ read: { skill: "shop_get_product", batch: { param: "id", size: 5, item: 1 } } }, 'no array parameter "id"'],
  [{ fields: { ...products.fields, sku: { type: "string", scale: 100 } } }, "fields.sku.scale"],
])("a resource with %j is refused", async (change, words) => {
  await expect(libraryWith({ ...shop, resources: [{ ...products, ...change }] })).rejects.toThrow(words);
});
