import { messageOf } from "../errors.ts";
import { totalOf } from "../skills/extent.ts";
import type { Skill } from "../skills/format/skill.ts";
import { pagesOf, readPages } from "../skills/paging.ts";
import type { Ok } from "../skills/sites.ts";
import { argumentsIn } from "./endpoints/conditions.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { type Slot, sentIn } from "./endpoints/slots.ts";
import type { Fields } from "./values.ts";

/** Makes a read, and throws if it fails. */
export type Read = (skill: Skill, args: Fields) => Promise<Ok>;

/** What trying a read showed: the slots that it cannot do without and a page size that works, or why it fails. */
export type Trial = { kind: "works"; needs: Slot[]; pageSize?: number } | { kind: "fails"; reason: string };

/** Pages are sized for a screen; a job is quicker with large ones. */
const LARGE_PAGE = 100;
const MOST_PAGES_COUNTED = 12;
const SHORTEST_PERSONAL = 4;

export async function tryRead(skill: Skill, { slots, sample }: Endpoint, read: Read): Promise<Trial> {
  const sent = slots.filter((slot) => sentIn(slot, sample) !== undefined);
  const problemWith = async (given: Slot[], extra: Fields = {}): Promise<string | undefined> => {
    const args = Object.assign({}, ...given.map((slot) => argumentsIn(slot, sample)), extra);
    try {
      const { value: rows = [] } = await readPages(skill, args, read, { limit: 1 }).next();
      const lostRows = rows.length === 0 && sample.records?.rows.length;
      return lostRows ? `the reply has no rows at ${skill.response.records}` : undefined;
    } catch (error) {
      return redacted(args, messageOf(error));
    }
  };

  const required = sent.filter((slot) => slot.required && slot.role !== "secret");
  const filters = sent.filter((slot) => !slot.required && slot.role === "value");
  let needs: Slot[] = [];
  if (await problemWith(required)) {
    const reason = await problemWith([...required, ...filters]);
    if (reason) return { kind: "fails", reason };
    needs = filters;
    for (const filter of filters) {
      const rest = needs.filter((other) => other !== filter);
      if (!(await problemWith([...required, ...rest]))) needs = rest;
    }
  }
  const size = sent.find((slot) => slot.role === "size" && Number(sentIn(slot, sample)) < LARGE_PAGE);
  if (!size || !skill.api.paging) return { kind: "works", needs };
  const isRefused = await problemWith([...required, ...needs], { [size.name]: LARGE_PAGE });
  return { kind: "works", needs, pageSize: isRefused ? undefined : LARGE_PAGE };
}

export interface Count {
  rows: number;
  /** The list goes on past the pages that were read. */
  more: boolean;
}

/** Counts a list's rows by the site's total, or else by reading its first pages. */
export async function countRows(skill: Skill, args: Fields, read: Read): Promise<Count> {
  let [pages, rows] = [0, 0];
  for await (const { reply, records, expected } of pagesOf(skill, args, read, {})) {
    const total = expected ?? totalOf(skill, reply)?.count ?? 0;
    rows += records.length;
    if (total > rows) return { rows: total, more: false };
    if (++pages === MOST_PAGES_COUNTED) return { rows, more: true };
  }
  return { rows, more: false };
}

/** Takes the recorded values out of a site's refusal, which may quote them, and which is shown and stored. */
function redacted(recorded: unknown, reason: string): string {
  if (typeof recorded === "object" && recorded !== null)
    return Object.values(recorded).reduce<string>((text, value) => redacted(value, text), reason);
  const value = String(recorded);
  return value.length < SHORTEST_PERSONAL
    ? reason
    : reason.replaceAll(value, "…").replaceAll(encodeURIComponent(value), "…");
}
