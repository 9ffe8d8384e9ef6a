import { InputError } from "../../errors.ts";
import type { Line } from "./inside/walk.ts";
import { ancestorsOf, costOf, distanceOf, indented, parentsOf, quote, type RefOf, takeWithin } from "./lines.ts";

const BUDGET = 1900;
/** Off screen, a control is worth as much as text that is this many times nearer. */
const CONTROL_WEIGHT = 10;
const NEIGHBOURS = 3;
const LONGEST_TITLE = 200;
const LONGEST_URL = 500;

export interface Selection {
  search?: string;
  page?: number;
}

export function heading({ title, url }: { title: string; url: string }): string {
  const address = url.length > LONGEST_URL ? `${url.slice(0, LONGEST_URL)}…` : url;
  return `Page ${quote(title.slice(0, LONGEST_TITLE))} at ${address}`;
}

/** Cuts lines into pages, between rows where it can. */
function paginate<L extends Line>(lines: readonly L[], parents: Map<L, L>): L[][] {
  const pages: L[][] = [];
  let spent = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    const cost = costOf(line);
    const slack = parents.get(line)?.role === "row" ? 0 : BUDGET / 20;
    if (spent + cost > BUDGET - slack) {
      pages.push([]);
      spent = 0;
    }
    pages.at(-1)?.push(line);
    spent += cost;
  }
  return pages;
}

/** The lines that hold the words, with their rows, what lies in them, and the controls beside them. */
function matching<L extends Line>(lines: readonly L[], parents: Map<L, L>, search: string): L[] {
  const words = search.toLowerCase().replace(/\s+/g, " ").trim();
  const roots = new Set<L>();
  for (const [index, line] of lines.entries()) {
    if (line.role !== words && !`${line.name} ${line.value ?? ""}`.toLowerCase().includes(words)) continue;
    const parent = parents.get(line);
    const row = parent?.role === "row" || line.role === "options" ? parent : undefined;
    roots.add(row ?? line);
    if (row || line.role === "row") continue;
    for (const next of lines.slice(index + 1, index + 1 + NEIGHBOURS)) {
      if (next.depth === line.depth && next.id !== undefined && next.role !== "table") roots.add(next);
    }
  }
  return lines.filter((line) => roots.has(line) || ancestorsOf(line, parents).some((outer) => roots.has(outer)));
}

function nearViewport<L extends Line>(lines: readonly L[], parents: Map<L, L>, height: number): Set<L> {
  const ranked = lines.map((line) => {
    const distance = distanceOf(line, height);
    return { line, rank: distance > 0 && line.id !== undefined ? distance / CONTROL_WEIGHT : distance };
  });
  const order = ranked.sort((a, b) => a.rank - b.rank).map(({ line }) => line);
  const columnNames = new Map<L | undefined, L>();
  for (const line of lines) {
    if (line.role === "row" && !columnNames.has(parents.get(line))) columnNames.set(parents.get(line), line);
  }
  return takeWithin(order, BUDGET, (line) => {
    const ancestors = ancestorsOf(line, parents);
    return ancestors.flatMap((outer) => [outer, columnNames.get(outer) ?? outer]).filter((other) => other !== line);
  });
}

function render<L extends Line>(lines: readonly L[], shown: Set<L>, refOf: RefOf<L>, markGaps: boolean): string[] {
  return lines.flatMap((line, index) => {
    if (shown.has(line)) return [indented(line, refOf(line))];
    const previous = lines[index - 1];
    return markGaps && (!previous || shown.has(previous)) ? ["…"] : [];
  });
}

/** A page's lines as text within the budget, and how to get those left out. */
export function snapshotText<L extends Line>(
  lines: readonly L[],
  height: number,
  { search, page }: Selection,
  refOf: RefOf<L>,
): string {
  const parents = parentsOf(lines);
  const pages = paginate(search ? matching(lines, parents, search) : lines, parents);
  if (pages.length === 0) return search ? `Nothing on the page holds ${quote(search)}.` : "The page shows nothing.";
  if (!search && page === undefined && pages.length > 1) {
    const shown = nearViewport(lines, parents, height);
    const rest = `For the rest, take a snapshot with search (words), ref (one part) or page (1 to ${pages.length}), or scroll.`;
    const note = `Showing ${shown.size} of ${lines.length} lines, in and near the viewport. ${rest}`;
    return [...render(lines, shown, refOf, true), note].join("\n");
  }
  const number = page ?? 1;
  const chosen = pages[number - 1];
  if (!chosen) throw new InputError(`The snapshot has no page ${number}; its last is ${pages.length}.`);
  const shown = new Set(chosen.flatMap((line) => [...ancestorsOf(line, parents), line]));
  const next = number < pages.length ? ` Ask for page ${number + 1} to go on.` : "";
  const note = pages.length > 1 ? [`Snapshot page ${number} of ${pages.length}.${next}`] : [];
  return [...render(lines, shown, refOf, false), ...note].join("\n");
}
