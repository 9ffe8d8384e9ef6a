import type { Failure } from "../../skills/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Gate } from "../pace/gate.ts";
import { Quota } from "../pace/quota.ts";
import { skillOf } from "../recipe/bundle.ts";
import { stepOf } from "../recipe/steps.ts";
import { isInFlight, isOpen, wasRefused } from "./attempt.ts";
import { Checker } from "./checker.ts";
import type { Run } from "./run.ts";
import { Sender } from "./sender.ts";
import { type Member, Wave } from "./wave.ts";

/** How a run of the executor steers the writing of a group. */
export interface Steering {
  /** No write starts after this. */
  halt: AbortSignal;
  /** Comes a while after `halt`, and ends the checks of rows in flight. */
  giveUp: AbortSignal;
  /** How many requests the group may make at once. */
  lanes: number;
  /** A refused row that looks unchanged may be left open, for a second look when no read can be stale any more. */
  lookAgain: boolean;
  /** The row has ended, or is left for that second look. */
  onRow(row: PlannedRow): void;
  /** The job cannot go on. */
  onTrouble(failure: Failure): void;
}

/**
 * Takes a group of rows to their ends: read, journal and send, read. One row a request is a group of one, and a row
 * with several calls goes round once for each.
 */
export class Writer {
  readonly sender: Sender;
  readonly #checker: Checker;
  readonly #gate: Gate;
  readonly #quota: Quota;

  constructor(private readonly run: Run) {
    const { job, change, requests, clock } = run;
    const { action } = change.recipe;
    this.sender = new Sender(run);
    this.#checker = new Checker(run);
    this.#gate = requests.gate(job.site);
    this.#quota = new Quota(action && skillOf(job.bundle, action).meta.rateLimit, clock);
  }

  async write(rows: readonly PlannedRow[], steering: Steering): Promise<void> {
    const { run, sender } = this;
    let members = rows.map(
      (row): Member => ({ row, tries: { unsent: 0, throttled: 0, staleToken: 0 }, most: Infinity }),
    );
    const release = (isOver: (row: PlannedRow) => boolean): void => {
      for (const { row } of members) if (isOver(row)) steering.onRow(row);
      members = members.filter(({ row }) => !isOver(row));
    };
    if (rows.some(({ state }) => state === "pending")) await this.#quota.take(steering.halt);
    if (run.reader.listing && !run.reader.records) run.reader.listing.expected = rows;
    for (;;) {
      await this.#check(
        members.filter(({ row }) => isInFlight(row)),
        steering,
      );
      release((row) => !isOpen(row) || wasRefused(row));
      if (members.length === 0) return;
      const waits = this.#gate.closed;
      await this.#gate.opened(steering.halt);
      // What was seen before the wait is too old to write on.
      if (waits) for (const member of members) member.sighting = undefined;
      else await new Wave({ run, sender, checker: this.#checker }, members, steering).pass();
      release((row) => !isOpen(row));
    }
  }

  async #check(members: Member[], { giveUp: signal, lanes, lookAgain }: Steering): Promise<void> {
    if (members.length === 0) return;
    const { change, isRepeatable, save } = this.run;
    const patient = new Set(members.flatMap(({ row, unwritable }) => (unwritable ? row : [])));
    // Where the same values will be sent again, a stale read does no harm, and each read costs scarce requests.
    const readOnce = (row: PlannedRow): boolean => {
      if (patient.has(row) || row.answer === undefined || row.answer.kind === "ok") return false;
      if (wasRefused(row)) return lookAgain;
      const isTurnedAway = row.answer.kind !== "unclear" && row.answer.kind !== "logged_out";
      return isTurnedAway && isRepeatable(stepOf(change.recipe, row), row.among !== undefined);
    };
    const checked = await this.#checker.byReading(
      members.map(({ row }) => row),
      { signal, lanes, readOnce },
    );
    save(checked.flatMap(({ row }, at) => (row === members[at]?.row ? [] : row)));
    for (const [at, member] of members.entries()) {
      const { among, answer } = member.row;
      if (among && (answer?.kind === "refused" || answer?.kind === "conflict")) member.most = Math.ceil(among / 2);
      Object.assign(member, checked[at]);
    }
  }
}
