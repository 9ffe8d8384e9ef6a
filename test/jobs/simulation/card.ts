import type { Case, Oracle } from "./oracle.ts";
import { RISE, STEP } from "./toolkit.ts";

type World = Oracle["world"];

/** What is wrong with a plan, before anything is written. */
export function* faultsOfCard(plan: Case, world: World): Generator<string> {
  if (plan.job.kind === "undo") yield* faultsOfUndo(plan, plan.parent!, world);
  if (plan.job.origin !== "recipe" || world.shape.job === "create") return;
  for (const { key, before, after, op } of plan.card.filter(({ state }) => state === "pending")) {
    const moves = (name: string, by: number) => !(name in after) || after[name] === Number(before[name]) + by;
    if (!op && !(moves("stock", STEP) && moves("price", RISE))) yield `has the wrong values for row ${key}`;
  }
  if (plan.job.kind === "retry" || plan.warnings.some((warning) => /may be missing/.test(warning))) return;
  for (const { id } of world.site.own.live.filter(({ active }) => active)) {
    if (!plan.card.some(({ key }) => key === String(id))) yield `lacks row ${id}`;
  }
}

/** An undo takes back what landed: all of it where the report was sure, and never more. */
function* faultsOfUndo({ card }: Case, { rows, ledger }: Case, { site }: World): Generator<string> {
  for (const row of card.filter(({ op, state }) => op === "delete" && state === "pending")) {
    const isOwn = ledger.did("create").some(({ id }) => String(id) === row.key);
    if (!isOwn) yield `deletes row ${row.key}, which its job did not create`;
  }
  for (const row of card.filter(({ op, state }) => op === "create" && state === "pending")) {
    const item = site.own.items.findLast(({ title }) => title === row.after.title);
    if (!item?.deleted) yield `creates ${row.label}, which exists`;
    else if (row.after.sku !== item.sku || row.after.note !== item.note) yield `brings ${row.label} back changed`;
  }
  if (site.current !== site.own) return;
  for (const { key, op, state, label, lost } of rows) {
    const undo = card.find((row) => (op === "delete" ? row.label === label : row.key === key));
    if (op && state === "done" && !undo) yield `lacks row ${key}`;
    if (op || undo?.state === "skipped") continue;
    const [start, now] = [ledger.start[Number(key)]!, site.own.items[Number(key)]!];
    const added = Math.round((now.stock - start.stock) / STEP);
    const taken = (Number(undo?.before.stock) - Number(undo?.after.stock)) / STEP || 0;
    if (taken > added || taken < 0) yield `takes from row ${key} what was never added`;
    if (undo && "price" in undo.after && undo.after.price !== start.price && !ledger.repriced.has(now.id)) {
      yield `has the wrong price for row ${key}`;
    }
    if (lost && undo?.after.note !== start.note) yield `does not put back the note of row ${key}`;
    if (state === "unknown") continue;
    const isRepriced = ledger.writesOf(now.id, "price").length > 0 && !ledger.repriced.has(now.id);
    if (!now.deleted && (taken < added || (isRepriced && !undo?.after.price))) yield `leaves a change in row ${key}`;
  }
}
