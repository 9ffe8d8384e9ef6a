import { InputError } from "../../errors.ts";
import { message, worded } from "../../messages/index.ts";
import { MOST_ROWS } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Candidate } from "./row.ts";

const MOST_LISTED = 1_000_000;
const MOST_RUNAWAYS = 2;
const RUNAWAY = /ran for more than|result is too large/;

/** Holds a plan to its limits as the rows come in, and sees to it that a key appears once. */
export class Intake {
  /** Rows that the source gave again, the same in every field. */
  repeats = 0;
  listed = 0;
  readonly #fingerprints = new Map<string, number>();
  readonly #ambiguous = new Set<string>();
  readonly #planned = new Set<string>();
  #runaways = 0;

  /** Counts a listed record. False for an exact repeat of an earlier one, which is not planned again. */
  admit({ key, record }: Candidate): boolean {
    if (++this.listed > MOST_LISTED) {
      throw new InputError(`The source has more than ${MOST_LISTED.toLocaleString("en")} rows. Narrow its arguments.`);
    }
    if (key === undefined) return true;
    const fingerprint = Number(Bun.hash(JSON.stringify(record)));
    const first = this.#fingerprints.get(key);
    if (first === fingerprint) {
      this.repeats++;
      return false;
    }
    if (first === undefined) this.#fingerprints.set(key, fingerprint);
    else this.#ambiguous.add(key);
    if (this.#planned.has(key)) throw sharedKey(key);
    return true;
  }

  /** Counts a planned row. Throws if its key is not its own, or the plan has passed a limit. */
  take({ key, reason = "" }: PlannedRow): void {
    if (this.#ambiguous.has(key) || this.#planned.has(key)) throw sharedKey(key);
    this.checkRoomFor(this.#planned.add(key).size);
    // Each such row takes seconds, and a large source would take hours.
    if (RUNAWAY.test(worded(reason)) && ++this.#runaways > MOST_RUNAWAYS) throw new InputError(reason);
  }

  checkRoomFor(rows: number): void {
    if (rows <= MOST_ROWS) return;
    throw new InputError(`A job holds at most ${MOST_ROWS.toLocaleString("en")} rows. Narrow the source or the where.`);
  }
}

function sharedKey(key: string): InputError {
  return new InputError(message("notice.sameKey", { key }));
}
