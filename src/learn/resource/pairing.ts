import { plain, singular } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { keyNames } from "../calls/records.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { type Fields, isScalar, lastName, same } from "../values.ts";
import type { Listed } from "./listed.ts";
import { matchByName } from "./matching.ts";
import { type Parent, parentOf } from "./parent.ts";

/** A row as one call showed it. */
export interface Sighting {
  endpoint: Endpoint;
  call: Call;
  row: Fields;
}

/** One edit: the list that the row is in, the read that shows it alone, and the write. */
export interface Edit {
  write: Omit<Sighting, "row">;
  /** A call of the API, or a page. */
  list: Sighting | Listed;
  parent?: Parent;
  read?: Sighting;
  /** The row's key, and the slot of the write that carries it. */
  key: { field: string; slot: Slot };
  before: Fields;
  after?: Fields;
  /** Arguments of the write that are known already. */
  args?: Fields;
}

/** Every row that these endpoints gave. */
export function sightingsOf(endpoints: Endpoint[]): Sighting[] {
  return endpoints.flatMap((endpoint) =>
    endpoint.calls.flatMap((call) => (call.records?.rows ?? []).map((row) => ({ endpoint, call, row }))),
  );
}

/** Finds the row that a write changed among those that the page had been shown. `calls` are in order of time. */
export function editOf(write: Edit["write"], endpoints: Endpoint[], calls: Call[]): Edit | undefined {
  const sightings = sightingsOf(endpoints);
  const sightingsIn = (some: Call[]): Sighting[] =>
    some.flatMap((call) => sightings.filter((one) => one.call === call));
  const moment = calls.indexOf(write.call);
  const reads = (some: Call[]): Sighting[] => sightingsIn(some).filter(({ call }) => call.effect !== "write");
  const [earlier, later] = [reads(calls.slice(0, moment)).reverse(), reads(calls.slice(moment))];

  const [best] = earlier
    .flatMap((sighting) => {
      const key = keyOf(write, sighting.row);
      return key ? [{ ...sighting, key, score: likeness(write, sighting) }] : [];
    })
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;

  const isTheRow = ({ row }: Sighting): boolean => isSameRow(row, best.row, best.key.field);
  const seen = earlier.filter(isTheRow);
  const list = [...seen, ...later.filter(isTheRow)].filter(({ call }) => call.records?.many).sort(fullestFirst)[0];
  const read = seen
    .filter(({ call, endpoint, row }) => !call.records?.many && keyOf({ call, endpoint }, row))
    .sort(fullestFirst)[0];
  const after = sightingsIn(calls.slice(moment)).find(isTheRow)?.row;
  // With no read, the recipe has only the list's fields to send.
  const before = (read ?? seen.find(({ endpoint }) => endpoint === list?.endpoint))?.row;
  return list && before && { write, list, parent: parentOf(list, earlier), read, key: best.key, before, after };
}

/** The slot of a request that names the row. A number that merely equals its id, such as a quantity, does not. */
export function keyOf({ endpoint, call }: Edit["write"], row: Fields): Edit["key"] | undefined {
  const namesRow = (slot: Slot, field: string): boolean =>
    same([sentIn(slot, call)].flat(), [row[field]]) &&
    (slot.location === "path" || singular(plain(lastName(slot.at))).endsWith(plain(field)) || slot.name === "id");
  const { slots } = endpoint;
  const ownId = slots.find(({ name }) => name === "id");
  for (const field of keyNames(row)) {
    // A page that sends the whole record back names it in the path too.
    const inPath = slots.filter(({ location }) => location === "path").slice(-1);
    const slot = (
      ownId ? [...(ownId.location === "path" || !namesRow(ownId, field) ? [] : inPath), ownId] : slots
    ).find((one) => namesRow(one, field));
    if (slot) return { field, slot };
  }
  return undefined;
}

/** Scores how much a row is like a write. Ids repeat between kinds of record, so the id alone cannot pick the row. */
function likeness({ endpoint, call }: Edit["write"], sighting: Sighting): number {
  const named = endpoint.slots.filter((slot) => matchByName(slot.at, sentIn(slot, call), sighting.row));
  const answered = Object.keys(call.records?.rows[0] ?? {}).filter((name) => name in sighting.row);
  const isNear = !call.operation && call.route.path.startsWith(sighting.call.route.path);
  return named.length + answered.length + Number(isNear);
}

function isSameRow(a: Fields, b: Fields, key: string): boolean {
  if (!same(a[key], b[key])) return false;
  if (a.__typename && b.__typename) return a.__typename === b.__typename;
  const shared = Object.keys(a).filter((name) => name !== key && name in b && isScalar(a[name]));
  const agreeing = shared.filter((name) => same(a[name], b[name]));
  // Records of any two kinds may agree on a date or a status.
  const isTelling = (name: string): boolean =>
    /^\D/.test(String(a[name])) && typeof a[name] === "string" && !/status|state|type/i.test(name);
  const haveOneShape = Bun.deepEquals(Object.keys(a), Object.keys(b));
  return haveOneShape || (agreeing.length * 2 >= shared.length && agreeing.some(isTelling));
}

function fullestFirst(a: Sighting, b: Sighting): number {
  return Object.keys(b.row).length - Object.keys(a.row).length;
}
