import { writableInNew } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { landedFields, pick, stepOf } from "../recipe/steps.ts";
import { numberOf, plus } from "../recipe/values.ts";

/**
 * The row that takes another back, as the journal has it: `before` is what the site should hold now. Undefined where
 * nothing is known to have landed. `isWanted` chooses among the fields of an update.
 */
export function reversed(
  change: Change,
  row: PlannedRow,
  isWanted: (field: string) => boolean,
): PlannedRow | undefined {
  const { position, key, label, code, currency, basis } = row;
  const { resource } = change.bundle;
  const same = { position, key, label, code, currency, basis, state: "pending" } as const;
  if (row.op === "create") {
    const isDeletable = row.created && resource?.delete;
    return isDeletable ? { ...same, op: "delete", before: row.stored ?? row.after, after: {} } : undefined;
  }
  if (row.op === "delete") {
    const writable = resource?.create ? writableInNew(resource) : [];
    const values = Object.entries(pick(row.before, writable)).filter(([, value]) => value !== null);
    return row.sentAt === undefined && row.state !== "done"
      ? undefined
      : { ...same, op: "create", before: {}, after: Object.fromEntries(values) };
  }
  const before: Values = {};
  const add: Record<string, number> = {};
  const sure = landedFields(change.recipe, row);
  const inDoubt = row.state === "unknown" && row.sentAt !== undefined ? stepOf(change.recipe, row).fields : [];
  for (const name of [...sure, ...inDoubt].filter(isWanted)) {
    const difference = row.add?.[name];
    const landed = difference === undefined || sure.includes(name) ? difference : differenceSeen(row, name, difference);
    if (difference !== undefined && !landed) continue;
    if (landed) add[name] = 0 - landed;
    // What was found, such as a rounded price, is the job's doing only if the site or a person said that it landed.
    const isOwn = sure.includes(name) || row.answer?.kind === "ok";
    // The old value was only found because the write had yet to land.
    const wasChanged = row.found && name in row.found && change.differs(name, row.found[name], row.before[name]);
    const left = isOwn && wasChanged ? row.found?.[name] : row.after[name];
    before[name] = landed ? plus(row.before[name], landed) : left;
  }
  const names = Object.keys(before);
  return names.length > 0 || row.lost
    ? { ...same, before, after: pick(row.before, names), add, lost: row.lost }
    : undefined;
}

/** How much of a difference an `unknown` row was seen to hold. A small rest is taken for sales. */
function differenceSeen(
  { before, found, overtaken }: PlannedRow,
  name: string,
  difference: number,
): number | undefined {
  const from = numberOf(before[name]);
  const moved = from === undefined || overtaken ? undefined : numberOf(plus(found?.[name], -from));
  if (moved === undefined || moved / difference <= 0.5) return undefined;
  const times = Math.round(moved / difference);
  return Math.abs(moved / difference - times) < 0.5 ? Number((difference * times).toPrecision(15)) : moved;
}
