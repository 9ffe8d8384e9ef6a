import { shapeOf } from "../endpoints/shapes.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { idOf, plain, variableName } from "../names.ts";
import type { Fields } from "../values.ts";
import { type Change, carry, spelling } from "./carrying.ts";
import { expression, type Input, Inputs } from "./inputs.ts";
import { type Edit, keyOf } from "./pairing.ts";

interface Step {
  skill: string;
  args: Fields;
}

export interface DraftRecipe {
  id: string;
  description: string;
  inputs: Input[];
  source: Step;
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
  const source = sourceOf(edit, inputs);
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
  const recipe: DraftRecipe = {
    id: idOf(skill, ...names),
    description: `Change ${names.join(", ")} of each row of ${list.endpoint.id}`,
    inputs: inputs.list,
    source,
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

function sourceOf({ list: { endpoint, call } }: Edit, inputs: Inputs): Step {
  const filters = endpoint.slots.filter(({ role }) => role === "value");
  const args = filters.map((slot) => {
    const value = [call, ...endpoint.calls].map((one) => sentIn(slot, one)).find((one) => one !== undefined);
    return [slot.name, inputs.forSlot(slot, value, endpoint.id)];
  });
  return { skill: endpoint.id, args: Object.fromEntries(args) };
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
