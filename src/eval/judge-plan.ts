import { type Effect, ITEMS } from "./request.ts";

type Values = Record<string, unknown>;

/** One row of a plan, in the field names of the shop's resource. */
export type Write =
  { op: "update"; id: number; values: Values } | { op: "delete"; id: number } | { op: "create"; values: Values };

/** Either way of rounding to a cent is right. */
export const HALF_A_CENT = 0.00501;
const NEW_PRODUCT = { status: "active", tags: [], price: 0, stock: 0, saleStart: null };

function isSame(field: string, got: unknown, wanted: unknown): boolean {
  if (field === "price") return typeof got === "number" && Math.abs(got - Number(wanted)) <= HALF_A_CENT;
  if (Array.isArray(got) && Array.isArray(wanted)) return Bun.deepEquals(got.toSorted(), wanted.toSorted());
  if (field === "saleStart" && typeof got === "string") return got.slice(0, 10) === wanted;
  return (got ?? null) === wanted;
}

function difference(name: unknown, got: Values, wanted: Values): string[] {
  const shown = (value: unknown): string => JSON.stringify(typeof value === "number" ? +value.toFixed(2) : value);
  const field = Object.keys(wanted).find((one) => !isSame(one, got[one], wanted[one]));
  return field ? [`${name} would have ${field} ${shown(got[field])}, not ${shown(wanted[field])}`] : [];
}

/** Compares the shop as the writes would leave it with the shop as it was asked to be. Gives what is wrong, if anything. */
export function judgeWrites(writes: Write[], { edit, create = [] }: Effect): string | undefined {
  const faults = ITEMS.flatMap((item) => {
    const own = writes.filter((write) => write.op !== "create" && write.id === item.id);
    const wanted = edit?.(item) || {};
    const isDeleted = own.some(({ op }) => op === "delete");
    if (wanted === "delete") return isDeleted ? [] : [`${item.sku} would not be deleted`];
    if (isDeleted) return [`${item.sku} would be deleted`];
    const values = own.map((write) => ("values" in write ? write.values : {}));
    const fields = values.flatMap(Object.keys);
    if (new Set(fields).size < fields.length) return [`${item.sku} would be changed twice`];
    return difference(item.sku, Object.assign({ ...item }, ...values), { ...item, ...wanted });
  });
  const created = writes.flatMap((write) => (write.op === "create" ? [write.values] : []));
  if (created.length !== create.length)
    faults.push(`${created.length} products would be created, not ${create.length}`);
  for (const wanted of create) {
    const got = created.find(({ sku }) => sku === wanted.sku);
    faults.push(
      ...(got ? difference(wanted.sku, { ...NEW_PRODUCT, ...got }, wanted) : [`${wanted.sku} would not be created`]),
    );
  }
  const [first, ...others] = faults;
  return first && (others.length > 0 ? `${first}, and ${others.length} more are wrong.` : `${first}.`);
}
