import { render } from "../expressions/index.ts";
import type { Call, FieldDefinition, Resource } from "./schema.ts";

type Found = NonNullable<NonNullable<FieldDefinition["choices"]>["found"]>;

/** The names that stand for a field's ids, such as a facet's name for its number. */
export class Choices {
  readonly #labels: Map<string, string>;
  readonly #values: Map<string, string | number>;

  constructor(private readonly found: Found) {
    this.#labels = new Map(found.map(({ value, label }) => [String(value), label]));
    this.#values = new Map(found.map(({ value, label }) => [label, value]));
  }

  get labels(): string[] {
    return [...this.#values.keys()];
  }

  /** An id that the site added since the names were read shows as `#57`, so that a write keeps it. */
  labelOf(value: unknown): unknown {
    return this.#labels.get(String(value)) ?? `#${value}`;
  }

  /** The id that a name stands for, or undefined. */
  idOf(label: unknown): string | number | undefined {
    const known = this.#values.get(String(label));
    const id = /^#([\w:/-]+)$/.exec(String(label))?.[1];
    if (known !== undefined || id === undefined) return known;
    return typeof this.found[0]?.value === "number" && /^\d+$/.test(id) ? Number(id) : id;
  }
}

/** A copy of the resource that holds today's names for the ids of the `wanted` fields. `list` reads every page. */
export async function withChoices(
  resource: Resource,
  wanted: readonly string[],
  list: (call: Call) => Promise<unknown[]>,
): Promise<Resource> {
  const fields = { ...resource.fields };
  for (const [name, field] of Object.entries(fields)) {
    const { choices } = field;
    if (!choices || !wanted.includes(name)) continue;
    const found: Found = [];
    for (const record of await list(choices)) {
      const value = await render(choices.value, record, {});
      const label = await render(choices.label, record, {});
      if (typeof value === "string" || typeof value === "number") found.push({ value, label: String(label ?? value) });
    }
    fields[name] = { ...field, choices: { ...choices, found: toldApart(found) } };
  }
  return { ...resource, fields };
}

function toldApart(found: Found): Found {
  const namesakes = Map.groupBy(found, ({ label }) => label);
  return found.map(({ value, label }) => ({
    value,
    label: namesakes.get(label)?.length === 1 && !label.startsWith("#") ? label : `${label} #${value}`,
  }));
}
