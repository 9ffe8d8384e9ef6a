import { isRecord } from "../../expressions/index.ts";
import type { WriteCall } from "../../resources/index.ts";
import { claim, isSecretName, plain, variableName } from "../../skills/names.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { type Fields, isScalar, lastName, type Path, valueAt, withValueAt } from "../values.ts";
import { type Carried, carry, isNullSpelling, isStamp, placeExpression } from "./carrying.ts";
import { controlFor, type FieldSet } from "./fields.ts";
import { expression } from "./inputs.ts";
import type { Edit } from "./pairing.ts";

const BATCH_SIZE = 50;
/** Fewer fields than this may be all of a record by chance. */
const FEWEST_IN_WHOLE = 4;

interface Update {
  call: WriteCall;
  /** The fields that the person changed. */
  changed: string[];
  /** What the page sent that no row gives. */
  unsent: string[];
}

/** The call that repeats an edit for any row and any of its fields. It may reshape the endpoint's slots. */
export function updateOf(edit: Edit, fields: FieldSet): Update {
  const {
    write: { endpoint, call },
    key,
    before,
    after,
    args: ready = {},
  } = edit;
  const values = endpoint.slots.filter((slot) => slot.role === "value" && slot !== key.slot);
  const carried = new Map<Slot, Carried>();
  const args: Fields = {
    [key.slot.name]: expression(
      Array.isArray(sentIn(key.slot, call)) ? `[${placeExpression([key.field])}]` : placeExpression([key.field]),
    ),
  };
  const unsent: string[] = [];
  for (const slot of values) {
    const sent = Object.hasOwn(ready, slot.name)
      ? (valueAt(before, [lastName(slot.at)]) ?? sentIn(slot, call))
      : sentIn(slot, call);
    const found = sent === undefined ? undefined : carry(slot.at, sent, before, after);
    // Nobody edits a path: where it disagrees with the row, the names match by chance.
    if (found && (slot.location !== "path" || !found.fields.some(({ changed }) => changed))) carried.set(slot, found);
    if (Object.hasOwn(ready, slot.name)) args[slot.name] = ready[slot.name];
    else if (carried.has(slot)) args[slot.name] = expression(found?.expression ?? "");
    else if (slot.location === "path") args[slot.name] = sent;
    else if (sent !== undefined) unsent.push(slot.name);
    slot.required &&= Object.hasOwn(args, slot.name);
  }

  const written = [...carried]
    .flatMap(([{ location }, found]) => (location === "path" ? [] : found.fields))
    .filter(({ field }) => field !== key.field);
  const touched = written.filter(
    ({ changed, names, sent }) => changed && controlFor(names, sent, call.exchange.screen)?.touched,
  );
  // What the person changed is named first, so that it gets the plainest name.
  const names = new Map(
    [...written.filter(({ changed }) => changed), ...written].map((one) => [
      one,
      fields.add(one, call.exchange.screen),
    ]),
  );
  const changed = (touched.length > 0 ? touched : written.filter((one) => one.changed)).flatMap(
    (one) => names.get(one) ?? [],
  );
  const writes = [...new Set(written.flatMap((one) => names.get(one) ?? []))];
  if (changed.length > 0 && unsent.length === 0 && written.every((one) => one.changed))
    writes.push(...sendOnlyChanges(edit, carried, fields, args));
  else sendWhole(edit, args);
  return { call: { skill: endpoint.id, writes, ...batched(edit, args) }, changed: [...new Set(changed)], unsent };
}

/**
 * A page that sends only what changed shows one field of its form at a time. The others that are on the form and in the
 * record go the same way, so each gets a slot beside the one that was seen.
 */
function sendOnlyChanges(
  { write, before, key }: Edit,
  carried: Map<Slot, Carried>,
  fields: FieldSet,
  args: Fields,
): string[] {
  const { endpoint, call } = write;
  const [like] = carried.keys();
  const isPlain = [...carried].every(
    ([{ at, location }, found]) => location === "body" && found.expression === placeExpression([lastName(at)]),
  );
  if (!like || !isPlain || !(call.operation || /\{id\}(\.json|\/)?$/.test(call.route.path))) return [];
  const taken = new Set(endpoint.slots.map(({ name }) => name));
  const added: string[] = [];
  for (const [field, held] of Object.entries(before)) {
    if (field === key.field || !isScalar(held) || isStamp(field) || isSecretName(field)) continue;
    const known = [...carried.keys()].find(({ at }) => lastName(at) === field);
    if (!known && !controlFor([field], undefined, call.exchange.screen)) continue;
    const slot = known ?? {
      ...like,
      name: claim(taken, variableName(field)),
      at: like.at.with(-1, field),
      required: false,
    };
    const name = fields.add({ field: placeExpression([field]), names: [field], sent: held }, call.exchange.screen);
    args[slot.name] = expression(`$new.${placeExpression([name])}`);
    if (known) continue;
    endpoint.slots.push(slot);
    added.push(name);
  }
  return added;
}

/**
 * A page that sends back the whole record would send another row's other fields too, and a site that replaces the record
 * would lose them otherwise. So the record itself becomes the argument.
 */
function sendWhole({ write: { endpoint, call }, before, read, list }: Edit, args: Fields): void {
  const own = Object.keys(before).filter((name) => before[name] !== null);
  const inBody = endpoint.slots.filter(({ location, role }) => location === "body" && role !== "secret");
  const at: Path | undefined = inBody.find((slot) => slot.at.at(-1) === own[0])?.at.slice(0, -1);
  const sent = at && valueAt(call.body, at);
  if (
    !at ||
    !isRecord(sent) ||
    (!read && !("endpoint" in list)) ||
    own.length < FEWEST_IN_WHOLE ||
    !own.every((name) => Object.hasOwn(sent, name))
  )
    return;
  const inside = inBody.filter((slot) => at.every((step, depth) => slot.at[depth] === step));
  const isAsHeld = (slot: Slot): boolean =>
    [undefined, expression(placeExpression(slot.at.slice(at.length).map(String)))].includes(args[slot.name] as string);
  if (
    !inside.every(isAsHeld) ||
    inside.some(({ role }) => role === "action") ||
    at.some((step) => typeof step === "number")
  )
    return;

  for (const { name } of inside) delete args[name];
  endpoint.slots = endpoint.slots.filter((slot) => !inside.includes(slot));
  const name = claim(new Set(endpoint.slots.map((slot) => slot.name)), "record");
  endpoint.slots.push({ name, location: "body", at, role: "value", required: true });
  // A form has no null. A page has its own word for one, and else it is left out until a job empties a field.
  const word = Object.keys(sent)
    .map((field) => (before[field] === null ? sent[field] : undefined))
    .find(isNullSpelling);
  const emptied = word ? `{$k: ${JSON.stringify(word)}}` : `($lookup($old, $k) != null ? {$k: ""})`;
  args[name] = expression(
    call.encoding === "json" ? "$" : `$merge($each($, function($v, $k) { $v != null ? {$k: $v} : ${emptied} }))`,
  );
}

/** Makes a `batch` of a write that sends its row inside a list. */
function batched({ write: { endpoint }, key }: Edit, args: Fields): Pick<WriteCall, "args" | "batch"> {
  const depth = key.slot.at.findIndex((step) => typeof step === "number");
  if (depth < 0) return { args };
  const at = key.slot.at.slice(0, depth);
  const inside = endpoint.slots.filter(
    (slot) =>
      slot.location === "body" && key.slot.at.slice(0, depth + 1).every((step, place) => slot.at[place] === step),
  );
  const item = Object(
    inside.reduce<unknown>(
      (built, slot) =>
        Object.hasOwn(args, slot.name) ? withValueAt(built, slot.at.slice(depth + 1), args[slot.name]) : built,
      {},
    ),
  );
  endpoint.slots = endpoint.slots.filter((slot) => !inside.includes(slot));
  const rest = Object.fromEntries(Object.entries(args).filter(([name]) => !inside.some((slot) => slot.name === name)));
  // An argument outside the list, such as the rows' product, is one that a batch must share.
  const shared = Object.values(rest).flatMap((arg) => /^\{%(.*)%\}$/s.exec(String(arg))?.[1] ?? []);
  const param = claim(
    new Set(endpoint.slots.map(({ name }) => name)),
    plain(lastName(at)) ? variableName(lastName(at)) : "items",
  );
  endpoint.slots.push({ name: param, location: "body", at, role: "value", required: true });
  return {
    args: rest,
    batch: {
      param,
      size: BATCH_SIZE,
      item,
      ...(shared.length > 0 && { by: expression(`$string([${shared.join()}])`) }),
    },
  };
}
