import type { Line } from "./inside/walk.ts";

export type RefOf<L extends Line> = (line: L) => number | undefined;

const DEEPEST_INDENT = 8;
const LINE_TOKENS = 5;
const REF_TOKENS = 6;
// Roughly where tokenizers cut: short runs of letters or digits, and each other character.
const TOKEN = /[A-Z]?[a-z]{1,7}|[A-Z]{1,2}| ?\d{1,3}|[^\s\w]|_/gu;
const EMOJI = /[\u{10000}-\u{10ffff}]/gu;

/** A page's words stay one quoted string on one line, whatever they imitate. */
export function quote(text: string): string {
  return JSON.stringify(text)
    .replace(/[\u0085\u2028\u2029]/g, " ")
    .replace(/\[(?=ref=)/g, "(");
}

export function lineText({ role, name, states = [], value }: Line, ref?: number): string {
  const marks = [...(ref === undefined ? [] : [`ref=e${ref}`]), ...states].map((mark) => ` [${mark}]`).join("");
  return `- ${role}${name ? ` ${quote(name)}` : ""}${marks}${value ? `: ${quote(value)}` : ""}`;
}

export function indented(line: Line, ref: number | undefined, depth = line.depth): string {
  return "  ".repeat(Math.min(depth, DEEPEST_INDENT)) + lineText(line, ref);
}

/** An estimate of a line's tokens, on the high side. */
export function costOf({ name, value, states, id }: Line): number {
  const text = value ? `${name}: ${value}` : name;
  const words = (text.match(TOKEN)?.length ?? 0) + 2 * (text.match(EMOJI)?.length ?? 0);
  return LINE_TOKENS + words + (id === undefined ? 0 : REF_TOKENS) + 4 * (states?.length ?? 0);
}

/** The parent of each line that has one. */
export function parentsOf<L extends Line>(lines: readonly L[]): Map<L, L> {
  const parents = new Map<L, L>();
  const open: L[] = [];
  for (const line of lines) {
    while ((open.at(-1)?.depth ?? -1) >= line.depth) open.pop();
    const parent = open.at(-1);
    if (parent) parents.set(line, parent);
    open.push(line);
  }
  return parents;
}

export function ancestorsOf<L extends Line>(line: L, parents: Map<L, L>): L[] {
  const parent = parents.get(line);
  return parent ? [...ancestorsOf(parent, parents), parent] : [];
}

/** Takes lines in the order given, each with the lines that `context` adds, until the budget is spent. */
export function takeWithin<L extends Line>(lines: Iterable<L>, budget: number, context: (line: L) => L[]): Set<L> {
  const taken = new Set<L>();
  let spent = 0;
  for (const line of lines) {
    const group = [...new Set([...context(line), line])].filter((other) => !taken.has(other));
    spent += group.reduce((sum, other) => sum + costOf(other), 0);
    if (spent > budget && taken.size > 0) break;
    for (const other of group) taken.add(other);
  }
  return taken;
}

/** Pixels between a line and the viewport. What lies over the page comes before all else. */
export function distanceOf({ top, bottom, raised }: Line, height: number): number {
  const distance = Math.max(0, top - height, -bottom);
  return raised && distance === 0 ? -1 : distance;
}
