import { message } from "../../messages/index.ts";
import type { Call } from "../../resources/index.ts";
import type { Listing } from "../../skills/index.ts";
import { skillOf } from "../recipe/bundle.ts";
import {
  type Found,
  type Life,
  lifeOf,
  type ReadingParts,
  type ReadOptions,
  type Sighting,
  type Sightings,
  type Sought,
} from "./sighting.ts";

/** A listing's records by key. Undefined for a key that it was searched for in vain. */
type Listed = Life & { whole: boolean; records: Map<string, { record: unknown; heardAt: number } | undefined> };

export async function listAll(
  { change, requests }: ReadingParts,
  call: Call,
  { lanes, signal }: ReadOptions,
): Promise<Listing> {
  const args = await change.argumentsOf(call, { record: {} });
  const options = { path: call.path, concurrency: lanes, keyOf: (record: unknown) => change.keyOf(record) };
  return requests.list(skillOf(change.bundle, call), args, options, signal);
}

/** Reads rows by listing them again, where there is no `read`. One listing serves a check and the next writes. */
export class ListingReader {
  /** The rows that will soon be asked for, which every listing keeps too. */
  expected: readonly Sought[] = [];
  #latest: Listed | undefined;

  constructor(
    private readonly parts: ReadingParts,
    private readonly call: Call,
  ) {}

  async read(rows: readonly Sought[], options: ReadOptions): Promise<Sightings> {
    const { since = -Infinity } = options;
    const latest = this.#latest;
    const isRecent = latest && this.parts.clock.now() <= latest.until && latest.at > since;
    const serves = isRecent && rows.every(({ key }) => latest.records.has(key));
    const { records, whole, ...life } = serves ? latest : await this.#list(rows, options);
    const absent: Found = whole
      ? { gone: message("row.notListed") }
      : { gone: message("row.unreadable", { why: message("row.listShifts") }), unreadable: true };
    const sightingOf = (key: string): Sighting => ({ ...life, ...(records.get(key) ?? absent) });
    return new Map(rows.map(({ position, key }) => [position, sightingOf(key)]));
  }

  async #list(rows: readonly Sought[], options: ReadOptions): Promise<Listed> {
    const at = this.parts.clock.now();
    const records: Listed["records"] = new Map([...rows, ...this.expected].map(({ key }) => [key, undefined]));
    let missing = records.size;
    const listing = await listAll(this.parts, this.call, options);
    for await (const page of listing) {
      for (const { key = "", record } of page) {
        if (!records.has(key) || records.get(key) !== undefined) continue;
        records.set(key, { record, heardAt: this.parts.clock.now() });
        missing--;
      }
      if (missing === 0) break;
    }
    this.#latest = { ...lifeOf(at, this.parts.clock), records, whole: listing.whole };
    return this.#latest;
  }
}
