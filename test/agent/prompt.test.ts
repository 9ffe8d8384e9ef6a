import { expect, test } from "bun:test";
import { countTokens } from "gpt-tokenizer";
import { type Situation, systemPrompt } from "../../src/agent/prompt.ts";
import { parseRecipe } from "../../src/jobs/recipe/schema.ts";

const bare: Situation = {
  now: Date.parse("2027-02-10T23:30:00Z"),
  timezone: "UTC",
  role: "operator",
  resources: [],
  otherResources: [],
  skills: [],
  otherSkills: 0,
  recipes: [],
};

const furnished: Situation = {
  ...bare,
  timezone: "Asia/Tokyo",
  page: "https://a.example/orders",
  skills: [
    { id: "list_orders", hosts: ["a.example"], writes: false },
    { id: "ship_order", hosts: ["a.example"], writes: true },
  ],
  otherSkills: 40,
  recipes: [{ id: "ship", description: "Ship\nall", inputs: ["day"] }],
};

test("all that changes comes after the instructions, with the date in the configured zone", () => {
  const [instructions, situation] = systemPrompt(furnished).split("Today is ");
  expect(systemPrompt(bare)).toStartWith(instructions!);
  expect(situation!.split("\n")).toEqual([
    "Thursday 2027-02-11 (Asia/Tokyo).",
    "Skills for a.example: list_orders, ship_order (writes)",
    "find_skills reaches 40 more skills.",
    'Saved recipe ship(day): "Ship\\nall"',
    'Current page: "https://a.example/orders"',
  ]);
});

test("the prompt stays within 900 tokens", () => {
  expect(countTokens(systemPrompt(furnished))).toBeLessThanOrEqual(900);
});

test("the prompt's examples are valid recipes", () => {
  const prompt = systemPrompt(bare);
  const { recipe } = JSON.parse(prompt.match(/^\{"recipe".*?\}\}\}\}$/ms)![0]);
  const fragments = [/"inputs":\[.*?(?=; beside)/, /"lookups":.*?(?=, then)/].map((part) => prompt.match(part)![0]);
  const extended = { ...recipe, add: undefined, ...JSON.parse(`{${fragments.join()}}`) };
  expect(parseRecipe(recipe, "example").add).toEqual({ seats: 5 });
  expect(parseRecipe(extended, "example")).toMatchObject({ join: { table: "sheet" }, lookups: { use: {} } });
});
