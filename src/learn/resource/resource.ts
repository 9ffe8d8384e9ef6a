import { message } from "../../messages/index.ts";
import type { ResourceInput, RowCall, WriteCall } from "../../resources/index.ts";
import { capitalised, plural } from "../../skills/names.ts";
import { type Endpoint, isDeleting } from "../endpoints/endpoint.ts";
import { sentIn } from "../endpoints/slots.ts";
import { type Fields, isScalar, same, valueAt } from "../values.ts";
import { carry, placeExpression } from "./carrying.ts";
import { FieldSet } from "./fields.ts";
import { expression } from "./inputs.ts";
import { type Learned, type Listed, listedBy } from "./listed.ts";
import { matchByName } from "./matching.ts";
import { LABELS } from "./meanings.ts";
import { type Edit, keyOf, type Sighting } from "./pairing.ts";
import { updateOf } from "./update.ts";

/**
 * The resource that the edits of one list show. `others` are the writes that edited no row: a create or a delete of this
 * resource is taken out of them. Undefined where no field was seen to change.
 */
export function resourceOf(edits: Edit[], others: Set<Endpoint>): Learned | undefined {
  const [first] = edits;
  if (!first) return undefined;
  const { list, parent, key, before } = first;
  const listed = "endpoint" in list ? listedBy(list) : list;
  const read = edits.find((edit) => edit.read)?.read;
  const fields = new FieldSet([before, ...listed.rows.filter((row) => !same(row[key.field], before[key.field]))]);
  // An endpoint's call is drafted from its fullest edit. Every edit says which row it changed.
  const updates = [...Map.groupBy(edits, ({ write }) => write.endpoint).values()].flatMap((own) => {
    const [edit] = own.toSorted(
      (a, b) => JSON.stringify(b.write.call.body ?? "").length - JSON.stringify(a.write.call.body ?? "").length,
    );
    const update = edit && updateOf(edit, fields);
    return update?.changed.length ? [{ ...update, keys: own.map((one) => String(one.before[one.key.field])) }] : [];
  });
  if (updates.length === 0) return undefined;
  const create = createOf(first, listed, fields, others);
  fields.addReadOnly(before, key.field);
  const on =
    parent &&
    !parent.condition.slot.required &&
    fields.add({ field: placeExpression(parent.path), names: [parent.condition.name] });

  // Two calls that write one field would both be made.
  const written = new Set<string>();
  const calls = updates.flatMap(({ call }) => {
    const writes = (call.writes ?? []).filter((name) => !written.has(name) && written.add(name));
    return writes.length > 0 ? [{ ...call, writes }] : [];
  });
  const places = Object.keys(before).filter((name) => typeof before[name] === "string");
  const label = LABELS.flatMap((word) => places.filter((name) => name === word || name.endsWith(`_${word}`)))[0];
  const resource: ResourceInput = {
    id: plural(listed.noun),
    description: `${capitalised(plural(listed.name))} on ${new URL(first.write.call.route.origin).host}`,
    name: listed.name,
    key: expression(placeExpression([key.field])),
    label: label && expression(placeExpression([label])),
    fields: fields.definitions,
    list: listed.call,
    read: read && callOn(read, key.field),
    update: calls,
    create: create && [create],
    delete: deleteOf(first, listed, others),
  };
  const unsent = updates.flatMap((update) => update.unsent);
  return {
    resource,
    listed,
    shown: updates.flatMap(({ keys, changed }) => keys.map((one) => ({ key: one, fields: changed }))),
    parent: parent && on ? { listed: listedBy(parent.list), filter: parent.condition.name, on } : undefined,
    notes: unsent.length > 0 ? [message("learn.leftOut", { fields: unsent.join(", ") })] : [],
  };
}

/** A call that names one row. Its other values come from the row where they can, and else stay as the page had them. */
function callOn({ endpoint, call, row }: Sighting, field: string): RowCall {
  const keySlot = keyOf({ endpoint, call }, row)?.slot;
  const args = endpoint.slots.flatMap((slot) => {
    const sent = sentIn(slot, call);
    if (slot === keySlot)
      return [
        [slot.name, expression(Array.isArray(sent) ? `[${placeExpression([field])}]` : placeExpression([field]))],
      ];
    if (slot.role !== "value" || sent === undefined) return [];
    const carried = carry(slot.at, sent, row);
    if (carried && !carried.fields.some(({ changed }) => changed)) return [[slot.name, expression(carried.expression)]];
    return slot.required || typeof sent === "boolean" || /^(true|false)$/.test(String(sent)) ? [[slot.name, sent]] : [];
  });
  return { skill: endpoint.id, args: Object.fromEntries(args) };
}

/** Whether a write is about the same kind of record as an edit: at the same address, or named after it. */
function isAbout({ sample, title }: Endpoint, { write }: Edit, { name }: Listed): boolean {
  const [stem = ""] = write.call.route.path.split(/\/\{id\}|\?/);
  const isNamed =
    title.toLowerCase().includes(name) || sample.route.path.toLowerCase().includes(name.replaceAll(" ", ""));
  return isNamed || (!sample.operation && write.call.route.path.includes("{id}") && sample.route.path.startsWith(stem));
}

function deleteOf(edit: Edit, listed: Listed, others: Set<Endpoint>): RowCall | undefined {
  for (const endpoint of others) {
    if (!isDeleting(endpoint) || !isAbout(endpoint, edit, listed)) continue;
    const call = endpoint.sample;
    // The deleted row may be one that was just made, which no list has shown.
    const named = endpoint.slots
      .filter(({ name }) => /^(.*id|ids)$/i.test(name))
      .map((slot) => ({ [edit.key.field]: [sentIn(slot, call)].flat()[0] }));
    const row = [...listed.rows, ...named.reverse()].find((one) => keyOf({ endpoint, call }, one));
    if (!row) continue;
    others.delete(endpoint);
    return callOn({ endpoint, call, row }, edit.key.field);
  }
  return undefined;
}

function createOf(edit: Edit, listed: Listed, fields: FieldSet, others: Set<Endpoint>): WriteCall | undefined {
  for (const endpoint of others) {
    const call = endpoint.sample;
    const slots = endpoint.slots.filter(({ role }) => role === "value");
    const hasKey = slots.some((slot) => slot.name === "id" && sentIn(slot, call));
    if (isDeleting(endpoint) || hasKey || call.method !== "POST" || !isAbout(endpoint, edit, listed)) continue;
    const args: Fields = {};
    const writes: string[] = [];
    for (const slot of slots) {
      const sent = sentIn(slot, call);
      const match = slot.location === "path" ? undefined : matchByName(slot.at, sent, edit.before);
      if (slot.location === "path") args[slot.name] = sent;
      if (
        !match ||
        match.path.join() === edit.key.field ||
        ![valueAt(edit.before, match.path)].flat().every((one) => match.pluck || isScalar(one))
      )
        continue;
      const name = fields.add(
        { field: placeExpression(match.path), names: [slot.name], item: match.pluck, sent },
        call.exchange.screen,
      );
      args[slot.name] = expression(`$new.${placeExpression([name])}`);
      writes.push(name);
    }
    if (writes.length === 0 || writes.length * 2 < slots.filter(({ location }) => location !== "path").length) continue;
    others.delete(endpoint);
    for (const slot of slots) slot.required &&= Object.hasOwn(args, slot.name);
    return { skill: endpoint.id, writes, args };
  }
  return undefined;
}
