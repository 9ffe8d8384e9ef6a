import { clip } from "./shrink.ts";

// The log is all that survives a wait for approval, so the count of steps is read from it.
const STEP = /^Step \d+: /;

export function stepsIn(log: string[]): number {
  return log.filter((entry) => STEP.test(entry)).length;
}

export function withStep(log: string[], args: unknown): string[] {
  return [...log, `Step ${stepsIn(log) + 1}: ${JSON.stringify(args ?? {})}`];
}

export function withOutcome(log: string[], outcome: string): string[] {
  return [...log, `→ ${outcome}`];
}

/** Sums up a browsing log, with one short line for each entry. */
export function summarise(log: string[], width: number): string {
  const lines = log.map((entry) => entry.replace(/\s+/g, " "));
  return lines.map((line) => (line.length > width ? `${line.slice(0, width).toWellFormed()}…` : line)).join("\n");
}

/** The log for the model: the last outcome may be what it asked to read, so that one is shown at length. */
export function recount(log: string[]): string {
  return `${summarise(log.slice(0, -1), 300)}\n${clip(log.at(-1) ?? "Nothing yet.", 16_000)}`.trim();
}

const REF = /\[ref=e\d+\]/g;

/** Identifies an action on a page. It stays the same when a reload has given the elements new refs. */
export function fingerprint(page: string, args: unknown): string {
  const refs: string[] = page.match(REF) ?? [];
  const action = JSON.stringify(args ?? {}, (key, value) => {
    const place = key === "ref" ? refs.indexOf(`[ref=e${String(value).replace(/^@?e/, "")}]`) : -1;
    return place < 0 ? value : `element ${place}`;
  });
  return `${action} ${Bun.hash(page.replace(REF, ""))}`;
}
