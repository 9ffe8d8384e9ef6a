import { isRewritten } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { excerpt } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import { DAYS_KEPT, type Export, type Exports, readTie } from "./exports.ts";

const EXPORTS_COMPARED = 20;

/** Which record a line is about, and what its export said of it. A new line has no key. */
export interface Tie {
  key?: string;
  exported?: { from: Export; values: Values };
  /** Why the line cannot be trusted to be about that record. */
  problem?: Text;
}

/** A line's cells in the `key` and `_export` columns. */
export interface LineMarks {
  row: number;
  key: unknown;
  tie: unknown;
}

type Target = Pick<Export, "resource" | "site" | "profile">;

const isOf = (from: Export, { resource, site, profile }: Target): boolean =>
  from.resource === resource && from.site === site && from.profile === profile;

/** Ties each line to its export. The lines of one sheet may come from several. */
export function tiesOf(exports: Exports, lines: LineMarks[], target: Target, file: string): Tie[] {
  const opened = new Map<string, { from: Export; lines: Map<string, Values> }>();
  for (const { tie } of lines) {
    const id = readTie(tie)?.id;
    if (id === undefined || opened.has(id)) continue;
    const from = exports.find(id);
    if (!from) throw new InputError(message("import.exportGone", { file, days: DAYS_KEPT }));
    const { ref, site, profile } = from;
    if (!isOf(from, target)) throw new InputError(message("import.otherExport", { file, ref, site, profile }));
    opened.set(id, { from, lines: exports.lines(id) });
  }
  const exportedAs = (key: string, id?: string): Tie["exported"] => {
    const found = id ? opened.get(id) : opened.values().find((one) => one.lines.has(key));
    const values = found?.lines.get(key);
    return found && values && { from: found.from, values };
  };
  // A column whose cells were all cleared counts as removed.
  const hasKeys = lines.some(({ key }) => key !== undefined);
  return lines.map(({ row, key: cell, tie: written }): Tie => {
    if (hasKeys && cell === undefined) return {};
    const tie = readTie(written);
    if (!tie) return cell === undefined ? {} : { key: String(cell), exported: exportedAs(String(cell)) };
    const exported = exportedAs(tie.key, tie.id);
    const agrees = !hasKeys || String(cell) === tie.key || isRewritten(cell, { cell: tie.key, inCsv: true });
    if (exported && agrees) return { key: tie.key, exported };
    return { key: tie.key, exported, problem: message("import.keyMoved", { line: row, key: excerpt(String(cell)) }) };
  });
}

/**
 * For a sheet that has keys but has lost its `_export` column: the ties to the export that it is most like, if it is
 * mostly the same as one. Without them, each value that the site has changed since would be put back.
 */
export function likeliestTies(
  exports: Exports,
  lines: LineMarks[],
  target: Target,
  shareKept: (ties: Tie[]) => number,
): Tie[] | undefined {
  const candidates = exports.list().filter((from) => isOf(from, target));
  let best: { ties: Tie[]; share: number } | undefined;
  for (const from of candidates.slice(0, EXPORTS_COMPARED)) {
    const exported = exports.lines(from.id);
    const ties = lines.map(({ key: cell }): Tie => {
      const key = cell === undefined ? undefined : String(cell);
      const values = key === undefined ? undefined : exported.get(key);
      return { key, exported: values && { from, values } };
    });
    const share = shareKept(ties);
    if (share >= 0.5 && share > (best?.share ?? 0)) best = { ties, share };
  }
  return best?.ties;
}
