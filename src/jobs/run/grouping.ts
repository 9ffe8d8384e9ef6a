import { postsForm } from "../../skills/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import { stepsOf } from "../recipe/steps.ts";
import type { Run } from "./run.ts";

/** The rows that share one listing. They are held in memory with their records. */
const MOST_LISTED_TOGETHER = 1000;

/** How rows like a given one go through read, send and read. */
export interface Grouping {
  /** Only rows of one kind share a group. */
  kind: string;
  size: number;
  /** The group has the job's whole concurrency, and no other runs beside it. Otherwise it makes one request at a time. */
  wide: boolean;
}

/** `alone`: for a row that could not be read among others, which must not hold them up again. */
export function groupingOf({ change, reader }: Run, row: PlannedRow, alone: boolean): Grouping {
  const kind = row.op ?? "update";
  const calls = stepsOf(change.recipe, row).map(({ call }) => call);
  const searches = row.op === "create" && !reader.finder?.isDirect(row);
  if (searches || (reader.canRead && !reader.records)) return { kind, size: MOST_LISTED_TOGETHER, wide: true };
  // Another row's read would cost this row a second fetch of its form.
  if (calls.some((call) => postsForm(skillOf(change.bundle, call)))) return { kind, size: 1, wide: true };
  const writeSizes = calls.map(({ batch }) => batch?.size ?? 1);
  const readSize = change.recipe.read ? (change.recipe.read.batch?.size ?? 1) : Infinity;
  const size = alone ? 1 : Math.max(...writeSizes, Number.isFinite(readSize) ? readSize : 1);
  const takesOneRequest =
    Math.min(readSize, ...writeSizes) > 1 && row.op !== "create" && !calls.some(({ batch }) => batch?.by);
  return { kind, size, wide: size > 1 && !takesOneRequest };
}
