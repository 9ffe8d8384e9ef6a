import { totalOf } from "./extent.ts";
import type { Skill } from "./format/skill.ts";
import { checkUnpaged } from "./one-page.ts";
import { miscounted, type Page, type PageOptions, pagesOf, type Read } from "./paging.ts";
import type { Arguments } from "./request/arguments.ts";

const MOST_REREADS = 3;

export interface Listed {
  key: string | undefined;
  record: unknown;
}

export interface ListOptions extends PageOptions {
  /**
   * Gives a record's key. With no keys, two readings cannot be merged, so nothing is given until one reading is steady.
   */
  keyOf?: (record: unknown) => Promise<string | undefined>;
}

/** What one reading of the list showed. */
interface Reading {
  totals: Set<number>;
  /** The fingerprint and the page of each key's first record. */
  keys: Map<string, { fingerprint: number; page: number }>;
  /** Each key that came again on a later page, with the fingerprints of both its records. */
  repeats: Set<string>;
  /** A hash of all the reading's records, in order. */
  fingerprint: number;
  last?: Page;
}

const fingerprintOf = (value: unknown): number => Number(Bun.hash(JSON.stringify(value)));

/**
 * The whole of a site's list, a page at a time. A row that is added, deleted or moved between two pages pushes another
 * past the reader, so a list whose total changes or whose keys repeat is read again, and only new keys are given.
 * Two different records come with one key only where the list really has both.
 */
export class Listing implements AsyncIterable<Listed[]> {
  /** False once the last reading allowed has shifted too: rows may be missing. */
  whole = true;
  /** The site's latest count, where it gives one. */
  total: number | undefined;
  /** How many records the latest reading had twice. */
  repeats = 0;
  readonly #given = new Set<string>();
  #left: number;

  constructor(
    private readonly skill: Skill,
    private readonly args: Arguments,
    private readonly read: Read,
    private readonly options: ListOptions = {},
  ) {
    this.#left = options.limit ?? Infinity;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Listed[]> {
    const { skill, args, read, options } = this;
    let previous: Reading | undefined;
    for (let rereads = 0; ; rereads++) {
      const reading: Reading = { totals: new Set(), keys: new Map(), repeats: new Set(), fingerprint: 0 };
      const heldBack: Listed[][] = [];
      this.repeats = 0;
      for await (const page of pagesOf(skill, args, read, options)) {
        const fresh = await this.#take(page, reading, previous);
        if (options.keyOf) yield this.#withinLimit(fresh);
        else heldBack.push(fresh);
        if (this.#left <= 0) return;
      }
      const isCut = heldBack.reduce((sum, { length }) => sum + length, 0) >= this.#left;
      this.whole = isCut || !this.#shifted(reading, previous);
      if (this.whole || rereads === MOST_REREADS) {
        for (const page of heldBack) yield this.#withinLimit(page);
        if (!isCut && !skill.api.paging && reading.last) await this.#checkUnpaged(reading.last);
        return;
      }
      previous = reading;
    }
  }

  /** Notes a page in its reading, and gives the records that are new. */
  async #take(page: Page, reading: Reading, previous: Reading | undefined): Promise<Listed[]> {
    const { keyOf } = this.options;
    const total = totalOf(this.skill, page.reply)?.count;
    // A `count` that is only the length of its page says nothing of the list.
    const isOwnLength = page.expected === undefined && total === page.counted - (reading.last?.counted ?? 0);
    if (total !== undefined && !isOwnLength) {
      reading.totals.add(total);
      this.total = total;
    }
    reading.last = page;
    const fresh: Listed[] = [];
    for (const record of page.records) {
      const key = await keyOf?.(record);
      const fingerprint = fingerprintOf(record);
      reading.fingerprint = fingerprintOf([reading.fingerprint, fingerprint]);
      const first = key === undefined ? undefined : reading.keys.get(key);
      if (key === undefined) {
        if (!keyOf || !previous) fresh.push({ key, record });
      } else if (!first) {
        reading.keys.set(key, { fingerprint, page: page.counted });
        if (!this.#given.has(key)) fresh.push({ key, record });
        this.#given.add(key);
      } else {
        const repeat = JSON.stringify([key, first.fingerprint, fingerprint]);
        const onOnePage = first.page === page.counted;
        if (!onOnePage) reading.repeats.add(repeat);
        if (first.fingerprint === fingerprint) this.repeats++;
        else if (onOnePage ? !previous : previous?.repeats.has(repeat)) fresh.push({ key, record });
      }
    }
    return fresh;
  }

  #withinLimit(page: Listed[]): Listed[] {
    const taken = page.slice(0, this.#left);
    this.#left -= taken.length;
    return taken;
  }

  /**
   * Whether the list changed while it was read. A count that is wrong in the same way twice is the skill's fault, and
   * throws.
   */
  #shifted({ totals, repeats, keys, fingerprint, last }: Reading, previous: Reading | undefined): boolean {
    if (!this.skill.api.paging) return false;
    if (totals.size > 1) return true;
    // A list may show a pinned row twice, and still have all the rows that it counts.
    if (repeats.size > 0) return !(previous && totals.has(keys.size));
    if (last?.expected === undefined) return !previous && [...totals].some((total) => total !== last?.counted);
    if (last.counted !== last.expected && fingerprint === previous?.fingerprint) throw miscounted(this.skill, last);
    return last.counted !== last.expected;
  }

  #checkUnpaged(page: Page): Promise<void> {
    const { path, keyOf } = this.options;
    const identify = async (record: unknown): Promise<unknown> => (await keyOf?.(record)) ?? fingerprintOf(record);
    return checkUnpaged(this.skill, this.args, this.read, page, { path, identify });
  }
}
