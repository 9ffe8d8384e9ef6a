import { mask } from "../../config/mask.ts";
import { sourceOf } from "../../expressions/index.ts";
import type { Job, Preview } from "../../jobs/index.ts";
import type { FieldWords } from "./fields.ts";
import { briefly } from "./values.ts";

const NAME = String.raw`[\p{L}_][\p{L}\d_]*`;
const VALUE = String.raw`'[^'\\]*'|"[^"\\]*"|-?\d+(?:\.\d+)?|true|false|\$${NAME}`;
/** The conditions that can be said in plain words. Each is followed by `and`, or by the end. */
const CONDITIONS = [
  String.raw`(?<field>${NAME})\s*(?<test>!=|<=|>=|=|<|>)\s*(?<value>${VALUE})`,
  String.raw`(?<value>${VALUE})\s+(?<test>in)\s+(?<field>${NAME})`,
  String.raw`\$(?<test>contains)\(\s*(?<field>${NAME})\s*,\s*(?<value>${VALUE})\s*\)`,
].map((condition) => new RegExp(String.raw`^\s*${condition}(?:\s+and\s+|\s*$)`, "u"));
const TESTS: Record<string, string> = {
  "=": "is",
  "!=": "not",
  "<": "under",
  ">": "over",
  "<=": "most",
  ">=": "least",
};

interface Condition {
  field: string;
  test: string;
  value: unknown;
  /** The input that gave the value. */
  input?: string;
}

function valueFrom(text: string, inputs: Preview["inputs"]): Pick<Condition, "value" | "input"> {
  if (text.startsWith("$")) return { value: inputs[text.slice(1)], input: text.slice(1) };
  return { value: /^['"]/.test(text) ? text.slice(1, -1) : JSON.parse(text.replace(/^(-?)0+(?=\d)/, "$1")) };
}

/** Reads a `where` as plain comparisons. Gives nothing unless all of it is, as half a condition would mislead. */
export function conditionsOf(where: string, inputs: Preview["inputs"]): Condition[] | undefined {
  const conditions: Condition[] = [];
  for (let rest = where; rest.trim(); ) {
    const match = CONDITIONS.map((pattern) => pattern.exec(rest)).find(Boolean);
    if (!match?.groups) return undefined;
    const { field = "", test = "", value = "" } = match.groups;
    conditions.push({ field, test: TESTS[test] ?? "has", ...valueFrom(value, inputs) });
    rest = rest.slice(match[0].length);
  }
  return conditions.every(({ value }) => value !== undefined) ? conditions : undefined;
}

/** Reads one argument of the list as a condition. An argument from an input that was not given makes none. */
function filterOf(field: string, template: unknown, inputs: Preview["inputs"]): Condition[] | undefined {
  const source = sourceOf(template)?.trim();
  if (source === undefined) {
    return JSON.stringify(template).includes("{%") ? undefined : [{ field, test: "is", value: template }];
  }
  if (!new RegExp(`^(${VALUE})$`, "u").test(source)) return undefined;
  const given = valueFrom(source, inputs);
  if (given.value === undefined) return /^\$(today|now)$/.test(source) ? undefined : [];
  return [{ field, test: "is", ...given }];
}

/** Which rows a plan takes, and what it was given: its filter, its `where` and its inputs, with no expression. */
export function selectionLines({ origin, bundle: { recipe } }: Job, { inputs }: Preview, words: FieldWords): string[] {
  if (origin !== "recipe") return [];
  const { say } = words;
  const where = sourceOf(recipe.where);
  const parts = [
    ...Object.entries({ ...recipe.source?.args, ...recipe.filter }).map(([name, template]) =>
      filterOf(name, template, inputs),
    ),
    ...(where === undefined ? [] : [conditionsOf(where, inputs)]),
  ];
  const conditions = parts.flatMap((part) => part ?? []);
  const clauses = conditions.map(({ field, test, value }) =>
    say("filter.condition", { field: words.title(field), test, value: words.value(field, value) }),
  );
  if (parts.includes(undefined)) clauses.push(say("filter.inDetails"));
  const others = Object.entries(mask(inputs)).filter(([name]) => !conditions.some(({ input }) => input === name));
  const given = others.map(([name, value]) => `${name} ${briefly(value)}`);
  const limit = recipe.limit ?? recipe.source?.limit;
  const count = filterOf("limit", limit ?? null, inputs)?.[0]?.value;
  return [
    ...(typeof count === "number" ? [say("filter.limit", { count })] : []),
    ...(clauses.length > 0 ? [say("filter.line", { conditions: clauses.join(" · ") })] : []),
    ...(given.length > 0 ? [say("plan.inputs", { inputs: given.join(" · ") })] : []),
  ];
}
