import type { ShownControl } from "../../browser/traffic/index.ts";
import type { RowField } from "../../skills/format/html.ts";
import { claim, isSecretName, plain, variableName } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { placeExpression } from "../resource/carrying.ts";
import { type Fields, itemsIn, lastName, nestedNames } from "../values.ts";
import type { Outline } from "./in-page-outline.ts";
import type { Leaf } from "./in-page-row-shape.ts";

/** What a list's row holds of a write that has no read: the values that the page's script takes from it. */
interface RowValues {
  fields: Record<string, RowField>;
  row: Fields;
  /** Arguments that no plain field gives: the page's constants, and checkboxes, which are sent only when ticked. */
  args: Fields;
}

const tidy = (value: unknown): string => itemsIn(value).join();

/** Finds each value of a write in its row. It also adds a slot for each checkbox that was not ticked, and so not sent. */
export function rowValuesOf(
  endpoint: Endpoint,
  call: Call,
  key: Slot,
  leaves: { before: Leaf[]; after: Leaf[] },
  { inputs }: Outline,
): RowValues {
  const values: RowValues = { fields: {}, row: {}, args: {} };
  const controls = call.exchange.screen?.controls ?? [];
  const taken = new Set(endpoint.slots.map(({ name }) => name));
  const named = (name: string): Leaf | undefined => leaves.before.find((leaf) => plain(leaf.name) === plain(name));
  const switchOf = (name: string): ShownControl | undefined =>
    controls.find(({ type, names }) => type === "checkbox" && names[0] === name && !name.endsWith("[]"));
  if (call.encoding !== "json") {
    for (const {
      names: [name = ""],
    } of controls) {
      if (!switchOf(name) || !named(name) || endpoint.slots.some(({ at }) => at[0] === name)) continue;
      endpoint.slots.push({
        name: claim(taken, variableName(name)),
        location: "body",
        at: [name],
        role: "value",
        required: false,
      });
    }
  }

  for (const slot of endpoint.slots.filter((one) => one.role === "value" && one !== key)) {
    const sent = sentIn(slot, call);
    const name = lastName(slot.at);
    const field = lastName(nestedNames(slot.at));
    const leaf = named(field) ?? named(name) ?? byValue(sent, leaves);
    const isConstant =
      /^(true|false)$/.test(String(sent)) || inputs.some(([own, held]) => own === name && held === sent);
    if (leaf && !isSecretName(leaf.name) && !Object.hasOwn(values.row, field)) {
      const isList = Array.isArray(sent);
      values.fields[field] = { selector: leaf.selector, attribute: leaf.attribute, ...(isList && { separator: "," }) };
      values.row[field] = isList ? itemsIn(leaf.text) : leaf.text;
      const ticked = switchOf(name)?.value;
      if (ticked)
        values.args[slot.name] =
          `{% ${placeExpression([field])} = ${JSON.stringify(ticked)} ? ${placeExpression([field])} %}`;
    } else if (
      isConstant &&
      /^[a-z][a-z_-]{0,40}$/i.test(String(sent)) &&
      !controls.some(({ names }) => names.includes(name))
    ) {
      values.args[slot.name] = sent;
    }
  }
  return values;
}

/** Finds the leaf that shows a sent value. A short value could match by chance, so its leaf must have changed to it. */
function byValue(sent: unknown, { before, after }: { before: Leaf[]; after: Leaf[] }): Leaf | undefined {
  const text = tidy(sent);
  const became = (leaf: Leaf): Leaf | undefined =>
    after.find((one) => one.selector === leaf.selector && one.attribute === leaf.attribute);
  const moved = before.find((leaf) => tidy(leaf.text) !== text && tidy(became(leaf)?.text) === text);
  return text ? (moved ?? (text.length > 4 ? before.find((leaf) => tidy(leaf.text) === text) : undefined)) : undefined;
}
