import { setImmediate as nextTick } from "node:timers/promises";
import { InputError } from "../../errors.ts";
import { message, worded } from "../../messages/index.ts";
import type { RowCall } from "../../resources/index.ts";
import { recordsOf, SiteError } from "../../skills/index.ts";
import type { Values } from "../job.ts";
import { chunksOf, inParallel } from "../parallel.ts";
import { merged, sharedPart } from "../recipe/arguments.ts";
import { skillOf } from "../recipe/bundle.ts";
import { type Found, lifeOf, type ReadingParts, type ReadOptions, type Sightings, type Sought } from "./sighting.ts";

/** Before a write, reading stops after this long, so that the first rows are not written on old values. */
const LONGEST_READING = 1500;

type Heard = Found & { heardAt?: number };

interface Wanted {
  row: Sought;
  args: Values;
}

/** Reads rows by the `read` call: one a request, or many where it has a batch. */
export class RecordReader {
  #gathered: { rows: Sought[]; sightings: Promise<Sightings> } | undefined;

  constructor(
    private readonly parts: ReadingParts,
    private readonly call: RowCall,
  ) {}

  /** Throws if a row cannot be known just now. With no `since`, it may leave the later rows for another time. */
  async read(rows: readonly Sought[], { lanes, signal, since }: ReadOptions): Promise<Sightings> {
    const { change, clock } = this.parts;
    const { call } = this;
    const at = clock.now();
    const found = new Map<number, Heard>();
    const alike = new Map<string, Wanted[]>();
    for (const row of rows) {
      try {
        const { args } = await change.readArguments(call, row.basis);
        const kind = call.batch
          ? JSON.stringify([await change.onRecord(call.batch.by, row.basis)]) + sharedPart(call, args)
          : "";
        if (!alike.get(kind)?.push({ row, args })) alike.set(kind, [{ row, args }]);
      } catch (error) {
        found.set(row.position, unreadable(error));
      }
    }
    const requests = [...alike.values()].flatMap((wanted) => chunksOf(wanted, call.batch?.size ?? 1));
    const inTime = requests
      .values()
      .filter((_, n) => n === 0 || since !== undefined || clock.now() - at < LONGEST_READING);
    await inParallel(inTime, Math.min(lanes, requests.length), (wanted) => this.#ask(wanted, found, signal));
    const life = lifeOf(at, clock);
    return new Map(Array.from(found, ([position, one]) => [position, { ...life, ...one }]));
  }

  /** For planning, which asks row by row: the rows that ask in one turn of the event loop share a batch. */
  async one(row: Omit<Sought, "position">, options: Omit<ReadOptions, "since">): Promise<Found> {
    const read = async (rows: Sought[]): Promise<Sightings> => {
      if (this.call.batch) await nextTick();
      this.#gathered = undefined;
      return await this.read(rows, { ...options, since: 0 });
    };
    const rows = this.#gathered?.rows ?? [];
    const position = rows.push({ ...row, position: rows.length }) - 1;
    const sightings = this.#gathered?.sightings ?? read(rows);
    if (this.call.batch) this.#gathered = { rows, sightings };
    return (await sightings).get(position) ?? { gone: message("row.gone") };
  }

  async #ask(wanted: Wanted[], found: Map<number, Heard>, signal: AbortSignal): Promise<void> {
    const { change, requests, clock } = this.parts;
    const { call } = this;
    const skill = skillOf(change.bundle, call);
    const askAgain = async (...parts: Wanted[][]): Promise<void> => {
      for (const part of parts) await this.#ask(part, found, signal);
    };
    let records: unknown[];
    try {
      const args = merged(
        call,
        wanted.map((one) => one.args),
      );
      records = recordsOf(skill, (await requests.read(skill, args, signal)).data, call.path);
    } catch (error) {
      const refusal = error instanceof SiteError && error.outcome.kind === "refused" ? error.outcome : undefined;
      // A site may refuse all for the one that it lacks.
      if (refusal && wanted.length > 1) return await askAgain(...chunksOf(wanted, Math.ceil(wanted.length / 2)));
      if (refusal?.changed) {
        const why = { ...unreadable(new InputError(refusal.message)), changed: refusal.message };
        for (const { row } of wanted) found.set(row.position, why);
        return;
      }
      const isGone = refusal?.status === 404 || refusal?.status === 410;
      const why = isGone ? { gone: message("row.gone"), detail: worded(refusal.message) } : unreadable(error);
      for (const { row } of wanted) found.set(row.position, why);
      return;
    }
    const heardAt = clock.now();
    const byKey = await change.byKey(records);
    const missing = wanted.filter(({ row }) => !byKey.has(row.key));
    for (const { row } of wanted) {
      const detail = `${skill.id} returned no row with the key ${row.key}. Check the read and its path.`;
      const why =
        records.length > 0
          ? { gone: message("row.notInRead", { key: row.key }), detail }
          : { gone: message("row.gone") };
      found.set(row.position, byKey.has(row.key) ? { record: byKey.get(row.key), heardAt } : why);
    }
    // The reply may have been cut to a page.
    if (missing.length > 0 && missing.length < wanted.length) await askAgain(missing);
  }
}

function unreadable(error: unknown): Found {
  if (!(error instanceof InputError)) throw error;
  return { gone: message("row.unreadable", { why: error.text }), unreadable: true };
}
