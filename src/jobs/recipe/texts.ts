import { z } from "zod";
import { dependenciesIn, usesVariable } from "../../expressions/index.ts";
import type { Recipe } from "./schema.ts";

export const textSchema = z.strictObject({
  instruction: z.string().trim().min(1).describe("What the model is to write, the same for every row"),
  from: z
    .union([z.string(), z.record(z.string(), z.unknown())], "must be an expression, or an object of expressions")
    .describe("What the model is shown of a row: an expression, or an object of them"),
});

export function* textProblems({
  texts = {},
  inputs,
  where,
  join,
  lookups,
  set,
  add,
  action,
}: Recipe): Generator<string> {
  const plainInputs = inputs.flatMap(({ name, type }) => (type === "table" ? [] : name));
  const sources = Object.values(texts).map(({ from }) => from);
  for (const [name, { instruction, from }] of Object.entries(texts)) {
    const isOfRow = ({ variable = "" }: { variable?: string }): boolean => !plainInputs.includes(variable);
    if (dependenciesIn(instruction).some(isOfRow) || /.\{%|\{\{|%\}./s.test(instruction)) {
      yield `texts.${name}.instruction: is the same for every row, and may use only inputs. Give the row's values in from`;
    }
    if (dependenciesIn(from).length === 0) {
      yield `texts.${name}.from: must read the row, as {% title %} does`;
    }
    if (usesVariable([where, join, lookups, sources], name)) {
      yield `texts.${name}: is written once the rows are chosen, so only set, add and the action can use $${name}`;
    }
    if (!usesVariable([set, add, action], name)) {
      yield `texts.${name}: nothing uses it. Give it to a field, as in "set": { "title": "{% $${name} %}" }`;
    }
  }
}
