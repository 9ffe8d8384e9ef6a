import { mask } from "../../config/mask.ts";
import { isExpression, isRecord, sourceOf } from "../../expressions/index.ts";
import type { Bundle, Recipe } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { FieldWords } from "./fields.ts";
import { conditionsOf } from "./selection.ts";
import { present } from "./values.ts";

type Values = Record<string, unknown>;
type Field = { name: string; value: string };
/** Who gives the inputs that are not fixed now: a hook's sender, or whoever starts a run of a saved recipe. */
type InputsFrom = "sender" | "run";

const INPUTS_FROM = { sender: "recipe.fromSender", run: "recipe.fromRun" } as const;

/**
 * A whole recipe as the fields of a card, for an approval that has no plan to show. Text is in quotes and a formula is
 * not, so that neither can pass for the other. With `inputsFrom`, the inputs that are not `given` come with each run.
 */
export function recipeFields(bundle: Bundle, given: Values, language: Language, inputsFrom?: InputsFrom): Field[] {
  const { $schema, id, description, inputs, resource, source, filter, where, limit, ...changes } = mask(bundle.recipe);
  const { set = {}, add = {}, create, verbatim, delete: deletes, ...others } = changes;
  const { skill, args, rows, verbatim: rowsAreData, limit: sourceLimit, ...ofSource } = source ?? {};
  const words = new RecipeWords(bundle, fixedInputs(inputs, mask(given), inputsFrom), language);
  const { say } = words;
  const isSaved = inputsFrom === "run";
  const part = (name: string, value: string | false | undefined): Field[] =>
    value ? [{ name: say("recipe.part", { name }), value }] : [];
  const spelledParts = (parts: Values): Field[] =>
    Object.entries(parts).flatMap(([name, value]) => part(name, value !== undefined && spelled(value)));

  return [
    ...part("recipe", present([(isSaved || id !== "change") && id, description]).join(" · ")),
    ...part("resource", resource),
    ...part("source", skill ?? (rows !== undefined && spelled(rows, { isData: rowsAreData }))),
    ...part("where", words.conditions({ ...args, ...filter }, where)),
    ...spelledParts({ limit: limit ?? sourceLimit, ...ofSource }),
    ...Object.entries(set).map(([name, value]) => words.newValue(name, value)),
    ...Object.entries(add).map(([name, value]) => words.addition(name, value)),
    ...part("create", create !== undefined && spelled(create, { isData: verbatim })),
    ...part("delete", deletes && say("recipe.deletes")),
    ...words.inputs(inputs, inputsFrom),
    // Whatever is left, so that a key that recipes gain later is never approved unseen.
    ...spelledParts(others),
  ];
}

/** The inputs that are the same at every run: those given, and the plain defaults that nobody can replace later. */
function fixedInputs(declared: Recipe["inputs"], given: Values, inputsFrom?: InputsFrom): Values {
  const fixed = { ...given };
  for (const { name, default: fallback } of declared) {
    if (inputsFrom && !Object.hasOwn(given, name)) continue;
    fixed[name] ??= isExpression(fallback) ? undefined : fallback;
  }
  return fixed;
}

/** Spells a value without JSON's braces, as in `skill = "get_product", args (id = 3)`. In data, no text is a formula. */
function spelled(value: unknown, { isData = false } = {}): string {
  const nested = (item: unknown): string => {
    const text = spelled(item, { isData });
    return Array.isArray(item) ? `[${text}]` : isRecord(item) ? `(${text})` : text;
  };
  if (Array.isArray(value)) return value.map(nested).join(", ");
  if (!isRecord(value)) return (!isData && sourceOf(value)?.trim()) || JSON.stringify(value ?? null);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return entries
    .map(([name, item]) => {
      const label = /^[\p{L}\w.-]+$/u.test(name) ? name : JSON.stringify(name);
      return `${label} ${isRecord(item) ? "" : "= "}${nested(item)}`;
    })
    .join(", ");
}

/** Words a recipe's conditions, changes and inputs, with each fixed input's value in its place. */
class RecipeWords {
  readonly #words: FieldWords;
  readonly say: FieldWords["say"];

  constructor(
    bundle: Bundle,
    private readonly fixed: Values,
    language: Language,
  ) {
    this.#words = new FieldWords({ bundle }, language);
    this.say = this.#words.say;
  }

  conditions(filter: Values, where: string | undefined): string {
    const condition = (field: string, test: string, value: string): string =>
      this.say("filter.condition", { field: this.#words.title(field), test, value });
    const source = sourceOf(where)?.trim();
    const tests = source === undefined ? [] : conditionsOf(source, this.fixed);
    return [
      ...Object.entries(filter).map(([name, template]) => condition(name, "is", this.#template(name, template))),
      ...(tests?.map(({ field, test, value }) => condition(field, test, this.#literal(field, value))) ?? [source]),
    ].join(" · ");
  }

  newValue(name: string, template: unknown): Field {
    return { name: this.#words.title(name), value: this.say("recipe.sets", { value: this.#template(name, template) }) };
  }

  addition(name: string, template: unknown): Field {
    const amount = this.#template(name, template);
    // A bare number says more with its sign.
    const value = /^\p{Sc}?[\d.,]+$/u.test(amount) ? `+${amount}` : amount;
    return { name: this.#words.title(name), value: this.say("recipe.adds", { value }) };
  }

  /** Each input's value. Its terms, such as a range or a table's columns, matter only where they still act on it. */
  inputs(declared: Recipe["inputs"], from?: InputsFrom): Field[] {
    const names = new Set([...declared.map(({ name }) => name), ...Object.keys(this.fixed)]);
    return [...names].map((name) => {
      const { name: _, description, example, ...terms } = declared.find((input) => input.name === name) ?? {};
      const value = this.fixed[name];
      const isOpen = value === undefined;
      const hasTerms = isOpen || ("type" in terms && terms.type === "table");
      const shown = isOpen ? from && this.say(INPUTS_FROM[from]) : spelled(value, { isData: true });
      // A saved input's description and example are shown to people and to the model later.
      const notes = from === "run" && spelled({ description, example }, { isData: true });
      return {
        name: this.say("recipe.input", { name }),
        value: present([shown, hasTerms && spelled(terms), notes]).join(" · "),
      };
    });
  }

  /** A formula that only names a fixed input is shown as that input's value. */
  #template(field: string, template: unknown): string {
    const input = /^\$([\p{L}\w]+)$/u.exec(sourceOf(template)?.trim() ?? "")?.[1];
    if (input !== undefined && this.fixed[input] !== undefined) return this.#literal(field, this.fixed[input]);
    return JSON.stringify(template)?.includes("{%") ? spelled(template) : this.#literal(field, template);
  }

  #literal(field: string, value: unknown): string {
    if (value === null || (Array.isArray(value) && value.length === 0)) return this.say("value.none");
    // `typed` would shorten the items of a list.
    return (
      (!Array.isArray(value) && this.#words.typed(field, value)) ||
      spelled(value, { isData: true }) ||
      JSON.stringify(value)
    );
  }
}
