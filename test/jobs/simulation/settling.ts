import type { Row } from "../../../src/jobs/index.ts";
import type { Case, Oracle } from "./oracle.ts";

/** What a person who looks at the site says of an `unknown` row's write. Undefined where it is no plain yes or no. */
export function settlementOf(row: Row, { ledger, job }: Case, { shape, site }: Oracle["world"]) {
  const id = Number(row.key);
  if (row.op === "delete") return site.own.items[id]!.deleted ? "done" : "failed";
  if (row.op === "create") {
    const made = ledger.effects.filter(({ title }) => title === row.label);
    if (made.length === 0) return "failed";
    const items = made.filter(({ verb }) => verb === "create");
    return items.length === 1 && items[0]!.id === id && !job.restored ? "done" : undefined;
  }
  const order = shape.stockCall === "first" ? (["stock", "price"] as const) : (["price", "stock"] as const);
  const open = order.filter((field) => field in row.after && !row.reason?.startsWith(`${field} changed`));
  const writes = open.map((field) => ledger.writesOf(id, field).length);
  if (writes.every((count) => count === 0)) return "failed";
  // The row's reason names the one call that is in doubt, unless it comes from a backup.
  return (job.restored ? writes : writes.slice(0, 1)).every((count) => count === 1) ? "done" : undefined;
}
