import { MARKUP, startConsole } from "../support/console.ts";

const RECIPE = {
  id: "add_one",
  source: { skill: "shop_list_products" },
  key: "{% id %}",
  label: "{% title %}",
  add: { stock: 1 },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
};

/** A console that shows the plan j1, of 10,000 rows. Most of their titles start with "Discontinued". */
export async function startWithLargePlan() {
  const world = await startConsole(10_000);
  const { pincer, shop, user } = world;
  shop.product(2).title = MARKUP;
  for (let id = 100; id < 9990; id++) shop.product(id).title = `Discontinued ${id}`;
  await pincer.json("recipes", "import", pincer.file("recipe.json", RECIPE));
  await user.open("recipes/add_one");
  await user.follow("Preview");
  return world;
}
