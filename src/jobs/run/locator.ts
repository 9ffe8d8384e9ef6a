import { message } from "../../messages/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Finder } from "../read/finder.ts";
import type { Reader } from "../read/reader.ts";
import { lifeOf, type ReadingParts, type ReadOptions, type Sighting } from "../read/sighting.ts";
import { stepsOf } from "../recipe/steps.ts";

/** `key` is that of the record that the row created, and `twice` means that there is more than one. */
export type Located = Sighting & { key?: string; twice?: boolean };

/** Finds the record that a create made: by the key in its reply, or else among the records that were not there before. */
export class Locator {
  /** The row that each found record was given to, so that two rows that are alike never share one. */
  readonly #owners = new Map<string, number>();

  constructor(
    private readonly parts: ReadingParts & { reader: Reader; sendsOnce: boolean; isTaken(key: string): boolean },
    private readonly finder: Finder,
  ) {}

  async locate(rows: readonly PlannedRow[], options: ReadOptions): Promise<Map<number, Located>> {
    const { clock, sendsOnce } = this.parts;
    const at = clock.now();
    const located = await this.#byReply(rows, options);
    // A browser that may have repeated the request shows only the second reply.
    const sought = rows.filter((row) => !sendsOnce || !located.has(row.position));
    const twins = sought.length > 0 ? await this.finder.twinsOf(sought, options) : undefined;
    for (const row of sought) {
      const known = located.get(row.position);
      const fresh = (twins?.get(row.position) ?? []).filter(({ key, unlike }) => !unlike && this.#isNew(row, key));
      const clashing = fresh.filter(({ unique }) => unique !== undefined);
      const [first, ...more] = clashing.length > 0 ? clashing : fresh;
      const life = lifeOf(at, clock);
      if (!known && first) this.#owners.set(first.key, row.position);
      if (known) known.twice = [first, ...more].some((twin) => twin && twin.key !== known.key);
      else if (!first) located.set(row.position, { ...life, gone: message("row.notCreated") });
      else located.set(row.position, { ...life, ...(await this.#whole(row, first, options)), twice: more.length > 0 });
    }
    return located;
  }

  async #byReply(rows: readonly PlannedRow[], options: ReadOptions): Promise<Map<number, Located>> {
    const { change, reader } = this.parts;
    const named: PlannedRow[] = [];
    for (const row of rows) {
      const key = row.answer?.kind === "ok" ? await change.keyOf(row.reply) : undefined;
      if (key !== undefined && this.#isNew(row, key)) named.push({ ...row, key, basis: { record: row.reply } });
    }
    const sightings = await reader.read(named, options);
    const located = new Map<number, Located>();
    for (const row of named) {
      const sighting = sightings.get(row.position);
      if (!sighting || "gone" in sighting) continue;
      // Of several calls, one may make another kind of record, whose id some record of this kind has too.
      const isOnlyCall = stepsOf(change.recipe, row).filter(({ effect }) => effect === "create").length === 1;
      if (!this.#isNew(row, row.key) || !(isOnlyCall || this.finder.likeness(row, sighting.record))) continue;
      this.#owners.set(row.key, row.position);
      located.set(row.position, { ...sighting, key: row.key });
    }
    return located;
  }

  /** The list may lack fields that the row wrote. */
  async #whole(
    { position }: PlannedRow,
    { key, record }: { key: string; record: unknown },
    options: ReadOptions,
  ): Promise<{ key: string; record: unknown }> {
    const read = (await this.parts.reader.records?.read([{ position, key, basis: { record } }], options))?.get(
      position,
    );
    return { key, record: read && "record" in read ? Object.assign({}, record, read.record) : record };
  }

  #isNew(row: PlannedRow, key: string): boolean {
    const isFree = (this.#owners.get(key) ?? row.position) === row.position;
    return isFree && !row.twins?.includes(key) && !this.parts.isTaken(key);
  }
}
