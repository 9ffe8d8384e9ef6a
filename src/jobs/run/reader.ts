import type { Clock } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import { recordsOf, SiteError } from "../../skills/index.ts";
import type { PlannedRow, RowTable } from "../journal/rows.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { type Call, listingOf } from "../recipe/schema.ts";

/** A row as the site had it at some time after `at`, or why it has no such row. */
export type Sighting = { at: number } & ({ record: unknown } | { gone: string });

export interface Reader {
  /** Reading one row reads them all, so checks are best made together. */
  wholesale: boolean;
  /** The row as it is after the time `since`. Throws if that cannot be known just now. */
  read(row: PlannedRow, since: number, signal: AbortSignal): Promise<Sighting>;
}

interface Parts {
  job: number;
  change: Change;
  requests: Requests;
  rows: RowTable;
  clock: Clock;
}

/** By the recipe's `read`, or else by its listing. Undefined where it has neither. */
export function readerOf(parts: Parts): Reader | undefined {
  const { read } = parts.change.recipe;
  if (read) return { wholesale: false, read: (row, _, signal) => readOne(parts, read, row, signal) };
  const listing = listingOf(parts.change.recipe);
  return listing && new ListingReader(parts, listing);
}

export async function readOne(
  { change, requests, clock }: Pick<Parts, "change" | "requests" | "clock">,
  read: Call,
  row: Pick<PlannedRow, "key" | "basis">,
  signal: AbortSignal,
): Promise<Sighting> {
  const at = clock.now();
  const skill = skillOf(change.bundle, read);
  try {
    const { data } = await requests.read(skill, await change.argumentsOf(read, row.basis), signal);
    const records = recordsOf(skill, data, read.path);
    const record = await change.findRecord(records, row.key);
    if (record !== undefined) return { at, record };
    const wrongKey = `${skill.id} returned no row with the key ${row.key}. Check the recipe's read and its path`;
    return { at, gone: records.length > 0 ? wrongKey : `${skill.id} no longer finds it` };
  } catch (error) {
    const refusal = error instanceof SiteError && error.outcome.kind === "refused" ? error.outcome : undefined;
    if (refusal?.status === 404 || refusal?.status === 410) return { at, gone: `it is gone: ${refusal.message}` };
    if (error instanceof InputError) return { at, gone: `it cannot be read: ${error.message}` };
    throw error;
  }
}

/** Keeps one fresh listing in the journal, for all the rows that it is recent enough for. */
class ListingReader implements Reader {
  readonly wholesale = true;
  #latest: { at: number; missing: Set<string> } | undefined;
  #listing: Promise<void> | undefined;

  constructor(
    private readonly parts: Parts,
    private readonly listing: Call,
  ) {}

  async read({ key }: PlannedRow, since: number, signal: AbortSignal): Promise<Sighting> {
    while (this.#listing) await this.#listing;
    if (!this.#latest || this.#latest.at <= since) {
      this.#listing = this.#list(signal).finally(() => {
        this.#listing = undefined;
      });
      await this.#listing;
    }
    const { at = since, missing } = this.#latest ?? {};
    if (missing?.has(key)) return { at, gone: "it is no longer in the listing" };
    return { at, record: this.parts.rows.listed(this.parts.job, key) };
  }

  async #list(signal: AbortSignal): Promise<void> {
    const { job, change, requests, rows, clock } = this.parts;
    const at = clock.now();
    const missing = new Set(rows.keys(job, ["pending", "sending"]));
    const args = await change.argumentsOf(this.listing, { record: {} });
    for await (const page of requests.pages(skillOf(change.bundle, this.listing), args, this.listing, signal)) {
      const found = new Map<string, unknown>();
      for (const record of page) {
        const key = await change.keyOf(record);
        if (key !== undefined && missing.delete(key)) found.set(key, record);
      }
      rows.saveListed(job, found);
      if (missing.size === 0) break;
    }
    this.#latest = { at, missing };
  }
}
