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

const isAlike = (a: Line, b: Line): boolean =>
  a.name === b.name && a.role === b.role && a.value === b.value && a.states?.join() === b.states?.join();

/** Both lists without the start and the end that they share, which after most actions is nearly all. */
function middles<L>(a: readonly L[], b: readonly L[], isSame: (a: L, b: L) => boolean): [L[], L[]] {
  const shared = (indexOf: (count: number) => number, most: number): number => {
    for (let count = 0; ; count++) {
      const [one, other] = [a.at(indexOf(count)), b.at(indexOf(count))];
      if (count === most || !one || !other || !isSame(one, other)) return count;
    }
  };
  const shorter = Math.min(a.length, b.length);
  const start = shared((count) => count, shorter);
  const end = shared((count) => -1 - count, shorter - start);
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}

/** What differs between two readings of one document. `identityOf` tells elements apart, across frames too. */
export function changesText<L extends Line>(
  wholeBefore: readonly L[],
  wholeAfter: readonly L[],
  height: number,
  { refOf, identityOf }: { refOf: RefOf<L>; identityOf: (line: L) => string },
): string {
  const [before, after] = middles(
    wholeBefore,
    wholeAfter,
    (a, b) => isAlike(a, b) && a.id === b.id && (a.id === undefined || identityOf(a) === identityOf(b)),
  );
  const fresh = without(after, before, (line) => `${identityOf(line)}\n${wording(line)}`);
  const notIn = (others: readonly L[]): ((line: L) => boolean) => {
    const identities = new Set(others.map(identityOf));
    return (line) => line.id === undefined || !identities.has(identityOf(line));
  };
  const gone = without(before.filter(notIn(after)), after.filter(notIn(before)), wording);
  if (fresh.length === 0 && gone.length === 0) return "Nothing on the page has changed.";

  // New words matter more than old ones on a re-made element, which only has a new ref.
  const reworded = new Set(without(fresh, before, wording));
  const order = fresh.toSorted(
    (a, b) => Number(reworded.has(b)) - Number(reworded.has(a)) || distanceOf(a, height) - distanceOf(b, height),
  );
  const parents = parentsOf(wholeAfter);
  const shown = takeWithin(order, BUDGET, (line) =>
    ancestorsOf(line, parents)
      .slice(-1)
      .filter(({ role }) => role === "row"),
  );
  const depthOf = (line: L): number => {
    const parent = parents.get(line);
    return parent && shown.has(parent) ? depthOf(parent) + 1 : 0;
  };
  const shownLines = wholeAfter
    .filter((line) => shown.has(line))
    .map((line) => indented(line, refOf(line), depthOf(line)));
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
