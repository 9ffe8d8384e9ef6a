import { expect, test } from "bun:test";
import { renderArguments } from "../../src/jobs/recipe/arguments.ts";
import { parseSkills } from "../../src/skills/index.ts";

test("a list's item is sent though the item before it is for a field that the job leaves alone", async () => {
  const api = { method: "POST", baseUrl: "https://shop.example.com", path: "/levels" };
  const [skill] = parseSkills({ id: "save", api, parameters: [{ name: "levels", type: "array" }] }, "test").skills;
  const levels = ["south", "north"].map((name) => `{% $exists($new.${name}) ? { '${name}': $new.${name} } %}`);
  const { args } = await renderArguments({ skill: "save", args: { levels } }, skill!, {}, { new: { north: 9 } }, [
    "north",
  ]);
  expect(args).toEqual({ levels: [{ north: 9 }] });
});
