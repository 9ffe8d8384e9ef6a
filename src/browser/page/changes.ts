import type { Line } from "./inside/walk.ts";
import { ancestorsOf, distanceOf, indented, lineText, parentsOf, type RefOf, takeWithin } from "./lines.ts";

const BUDGET = 380;
const GONE_BUDGET = 70;

/** The lines of `lines` that `others` lacks, counting repeats. */
function without<L extends Line>(lines: readonly L[], others: readonly L[], keyOf: (line: L) => string): L[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return lines.filter((line) => {
    const key = keyOf(line);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

const wording = ({ role, name, value, states }: Line): string => `${role}\n${name}\n${value}\n${states}`;

/** What differs between two readings of one document. `identityOf` tells elements apart, across frames too. */
export function changesText<L extends Line>(
  before: readonly L[],
  after: readonly L[],
  height: number,
  { refOf, identityOf }: { refOf: RefOf<L>; identityOf: (line: L) => string },
): string {
  const fresh = without(after, before, (line) => `${identityOf(line)}\n${wording(line)}`);
  const kept = new Set(after.filter(({ id }) => id !== undefined).map(identityOf));
  const gone = without(before, after, wording).filter((line) => !kept.has(identityOf(line)));
  if (fresh.length === 0 && gone.length === 0) return "Nothing on the page has changed.";

  // New words matter more than old ones on a re-made element, which only has a new ref.
  const reworded = new Set(without(fresh, before, wording));
  const order = fresh.toSorted(
    (a, b) => Number(reworded.has(b)) - Number(reworded.has(a)) || distanceOf(a, height) - distanceOf(b, height),
  );
  const parents = parentsOf(after);
  const shown = takeWithin(order, BUDGET, (line) =>
    ancestorsOf(line, parents)
      .slice(-1)
      .filter(({ role }) => role === "row"),
  );
  const depthOf = (line: L): number => {
    const parent = parents.get(line);
    return parent && shown.has(parent) ? depthOf(parent) + 1 : 0;
  };
  const shownLines = after.filter((line) => shown.has(line)).map((line) => indented(line, refOf(line), depthOf(line)));
  const goneLines = [...takeWithin(gone, GONE_BUDGET, () => [])].map((line) => lineText(line));
  const unshown = fresh.filter((line) => !shown.has(line)).length;
  return [
    ...section("New or changed:", shownLines, unshown, "; take a snapshot to see them"),
    ...section("Gone:", goneLines, gone.length - goneLines.length, ""),
  ].join("\n");
}

function section(title: string, lines: string[], more: number, advice: string): string[] {
  if (lines.length === 0) return [];
  return [title, ...lines, ...(more > 0 ? [`… and ${more} more lines${advice}`] : [])];
}
