import { expect, test } from "bun:test";
import { parseRecipe, recipeSchema } from "../../../src/jobs/recipe/schema.ts";
import { recipeFields } from "../../../src/tools/wording/index.ts";

const resource: any = {
  fields: {
    price: { type: "money", currency: "USD", title: { en: "Price", zh: "价格" } },
    stock: { type: "integer", title: "Stock" },
    tags: { type: "set", title: "Tags" },
  },
};

function linesOf(written: object, { given = {}, inputsFrom = undefined as any, language = "en" as any } = {}) {
  const recipe = parseRecipe({ id: "change", ...written }, "recipe");
  const bundle = { recipe, resource: recipe.resource && resource, skills: [] };
  return recipeFields(bundle, given, language, inputsFrom).map(({ name, value }) => `${name}: ${value}`);
}

const TOP_UP = {
  description: "Top up tents",
  resource: "products",
  inputs: [{ name: "amount", default: 10, validation: { max: 50 } }],
  filter: { tag: "tent" },
  where: "{% stock < 5 %}",
  set: { price: 9.5 },
  add: { stock: "{% $amount %}" },
};

test("a recipe on a resource is worded with the shop's titles and money", () => {
  expect(linesOf(TOP_UP)).toEqual([
    "Recipe: Top up tents",
    "Records: products",
    'Only where: tag is "tent" · Stock is under 5',
    "Price: becomes $9.50",
    "Stock: changes by +10",
    "Input amount: 10",
  ]);
  expect(linesOf(TOP_UP, { language: "zh" })).toContain("价格: 改为 US$9.50");
});

test("a hook's card does not show a default as the value, since its sender can give another", () => {
  expect(linesOf(TOP_UP, { inputsFrom: "sender" }).slice(-2)).toEqual([
    "Stock: changes by $amount",
    'Input amount: given by the sender · default = 10, validation (max = 50), type = "number"',
  ]);
  expect(linesOf(TOP_UP, { inputsFrom: "sender", given: { amount: 3 } })).toContain("Stock: changes by +3");
});

test("a recipe that is to be saved shows its id, and all that it says of an input", () => {
  const inputs = [{ name: "amount", default: 10, description: "How many", example: 3 }];
  const lines = linesOf({ ...TOP_UP, inputs }, { inputsFrom: "run" });
  expect([lines[0], ...lines.slice(-2)]).toEqual([
    "Recipe: change · Top up tents",
    "Stock: changes by $amount",
    'Input amount: given at each run · default = 10, type = "number" · description = "How many", example = 3',
  ]);
});

test("a condition that is more than comparisons is shown whole", () => {
  const where = "stock < 5 or 'sale' in tags";
  expect(linesOf({ resource: "products", where: `{% ${where} %}`, delete: true }).slice(1)).toEqual([
    `Only where: ${where}`,
    "Each record: is deleted",
  ]);
});

test("text cannot pass for a formula, and no value is shortened", () => {
  const long = "x".repeat(200);
  const set = { title: "price * 2", price: "{% price * 2 %}", tags: [long], stock: null };
  expect(linesOf({ resource: "products", set }).slice(1)).toEqual([
    'title: becomes "price * 2"',
    "Price: becomes price * 2",
    `Tags: becomes "${long}"`,
    "Stock: becomes none",
  ]);
  const create = [{ title: "{% $today %}" }];
  expect(linesOf({ resource: "products", create })).toContain("Creates: (title = $today)");
  expect(linesOf({ resource: "products", create, verbatim: true })).toContain('Creates: (title = "{% $today %}")');
});

test("a password in a recipe is not shown", () => {
  expect(linesOf({ resource: "users", set: { password: "hunter2" } }).join()).not.toContain("hunter2");
});

test("every value of a recipe is on its card", () => {
  const onSkills = {
    id: "v01",
    description: "v02",
    inputs: [{ name: "v03", columns: { v04: "string" }, from: { skill: "v05" } }],
    source: { skill: "v06", args: { v07: "v08" }, path: "$.v09", limit: 7001 },
    join: { table: "v03", column: "v04", on: "{% v10 %}" },
    lookups: { v11: { skill: "v12" } },
    texts: { v13: { instruction: "v14", from: "{% v15 %}" } },
    where: "{% v16 > 7002 %}",
    key: "{% v17 %}",
    label: "{% v18 %}",
    set: { v19: "{% $v13 %}" },
    add: { v20: 7003 },
    read: { skill: "v21" },
    action: { skill: "v22", args: { v23: "{% v19 %}" } },
    concurrency: 31,
  };
  const deleting = { resource: "v24", filter: { v25: "v26" }, limit: 7004, delete: true };
  const creating = { resource: "v27", create: [{ v28: "v29" }], verbatim: true };
  expect(Object.keys({ $schema: "", ...onSkills, ...deleting, ...creating }).sort()).toEqual(
    Object.keys(recipeSchema.shape).sort(),
  );
  for (const recipe of [onSkills, deleting, creating]) {
    const values = JSON.stringify(recipe).match(/v\d\d|\d{2,}/g)!;
    for (const inputsFrom of [undefined, "sender", "run"]) {
      const card = linesOf(recipe, { inputsFrom }).join("\n");
      expect(values.filter((value) => !card.includes(value))).toEqual([]);
    }
  }
});
