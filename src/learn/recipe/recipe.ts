import { idOf, plain, variableName } from "../../skills/names.ts";
import { shapeOf } from "../endpoints/shapes.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import type { Fields } from "../values.ts";
import { type Change, carry, spelling } from "./carrying.ts";
import { filterArguments } from "./filters.ts";
import { expression, type Input, Inputs, type Step } from "./inputs.ts";
import { type Edit, keyOf } from "./pairing.ts";

export interface DraftRecipe {
  id: string;
  description: string;
  inputs: Input[];
  source: Step;
  join?: { table: string; column: string; on: string };
  key: string;
  label?: string;
  add?: Fields;
  set?: Fields;
  read?: Step;
  action: Step;
}

/** Things that are counted move by themselves, so a recipe adds to them. */
const COUNTED = /stock|quantity|qty|inventory|onhand|available|balance|count$|units/;
const LABELS = ["title", "name", "label", "sku", "slug"];

/** The same edit, for every row of the list. With no recipe, the notes say why. */
export function draftRecipe(edit: Edit): { recipe?: DraftRecipe; notes: string[] } {
  const { write, list, read, key } = edit;
  const inputs = new Inputs();
  const rows = rowsOf(edit, inputs);
  const action = stepOf(write, key.slot, edit, inputs);
  const changes = [...new Map(action.changes.map((change) => [change.field, change])).values()];
  const skill = write.endpoint.id;
  if (changes.length === 0) return { notes: [`No recipe uses ${skill}: no field that it sends was seen to change.`] };

  const effects: Pick<DraftRecipe, "add" | "set"> = {};
  for (const change of changes) {
    const kind = isCounted(change) ? "add" : "set";
    effects[kind] = { ...effects[kind], [change.field]: inputFor(change, inputs) };
  }
  const names = changes.map(({ name }) => name);
  const label = LABELS.find((name) => typeof list.row[name] === "string");
  const within = rows.join ? ` within ${edit.parent?.list.endpoint.id}` : "";
  const recipe: DraftRecipe = {
    id: idOf(skill, ...names),
    description: `Change ${names.join(", ")} of each row of ${list.endpoint.id}${within}`,
    inputs: inputs.list,
    ...rows,
    key: expression(spelling([key.field])),
    label: label && expression(label),
    ...effects,
    read: read && stepOf(read, keyOf(read, read.row)?.slot, edit, inputs).step,
    action: action.step,
  };
  return { recipe, notes: [...cautionsOf(edit, changes, action.unsent)].map((note) => `${recipe.id} ${note}.`) };
}

function* cautionsOf({ list, read }: Edit, changes: Change[], unsent: string[]): Generator<string> {
  for (const { field } of changes) {
    const topName = field.replace(/[.[].*|`/g, "");
    if (!(topName in list.row)) yield `needs ${field}, which ${list.endpoint.id} does not give`;
  }
  if (!read) yield "has no read of one row, so it checks rows against the list";
  if (unsent.length > 0) {
    yield `leaves out ${unsent.join(", ")}, which the page sent but no row gives. ` +
      "Try it on one row, and see that the site keeps what is left out";
  }
}

/** With a parent, the rows are those of every row that the parent's filters find. */
function rowsOf({ list: { endpoint, call }, parent }: Edit, inputs: Inputs): Pick<DraftRecipe, "source" | "join"> {
  if (!parent || parent.condition.slot.required)
    return { source: { skill: endpoint.id, args: filterArguments(endpoint, call, inputs) } };
  const outer = parent.list;
  const table = inputs.declare("parents", {
    type: "table",
    required: false,
    description: `The rows of ${outer.endpoint.id}`,
    columns: { id: "string" },
    from: { skill: outer.endpoint.id, args: filterArguments(outer.endpoint, outer.call, inputs) },
  });
  return {
    source: { skill: endpoint.id, args: filterArguments(endpoint, call, inputs, parent.condition) },
    join: { table, column: "id", on: expression(spelling(parent.path)) },
  };
}

/** Every value comes from the fresh row or from an input, and none from the recording. */
function stepOf(
  { endpoint, call }: Edit["write"],
  keySlot: Slot | undefined,
  { key, before, after }: Edit,
  inputs: Inputs,
): { step: Step; changes: Change[]; unsent: string[] } {
  const args: Fields = {};
  const changes: Change[] = [];
  const unsent: string[] = [];
  for (const slot of endpoint.slots) {
    const value = sentIn(slot, call);
    if (slot.role !== "value" || value === undefined) continue;
    const carried = carry(slot.at, value, before, after);
    // Nobody edits a path: where it disagrees with the row, the names match by chance.
    const isFromRow = carried && (slot.location !== "path" || carried.changes.length === 0);
    if (slot === keySlot) {
      args[slot.name] = expression(spelling([key.field]));
    } else if (isFromRow) {
      args[slot.name] = expression(carried.expression);
      changes.push(...carried.changes);
    } else if (slot.required) {
      args[slot.name] = inputs.forSlot(slot, value, endpoint.id);
    } else {
      unsent.push(slot.name);
    }
  }
  return { step: { skill: endpoint.id, args }, changes, unsent };
}

function isCounted({ field, before }: Change): boolean {
  const name = plain(field.replace(/.*\./, ""));
  return typeof before === "number" && COUNTED.test(name) && !/threshold|discount|account/.test(name);
}

function inputFor(change: Change, inputs: Inputs): string {
  const { name, before, after } = change;
  return isCounted(change)
    ? inputs.add("amount", { type: "number", required: true, description: `What to add to ${name}` })
    : inputs.add(variableName(name), {
        type: shapeOf([before, after]).type,
        required: true,
        description: `The new ${name}`,
      });
}
