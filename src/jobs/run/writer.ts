import { InputError } from "../../errors.ts";
import { type Failure, type Outcome, SiteError, type Skill, usesIdempotencyKey } from "../../skills/index.ts";
import { type Context, changeOf, findingsOf } from "../context.ts";
import type { Job } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { Answer, PlannedRow } from "../journal/rows.ts";
import type { Gate } from "../pace/gate.ts";
import { Quota } from "../pace/quota.ts";
import { MOST_THROTTLED, type Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { idempotencyKey, isRepeatable } from "../recipe/safety.ts";
import { Checker, doubtsOf, wasRefused } from "./checker.ts";
import { GroupSync } from "./group-sync.ts";
import { Overtaking } from "./overtaking.ts";
import { prepare, type Write } from "./prepare.ts";
import { type Reader, readerOf, type Sighting } from "./reader.ts";

const PAUSE_BEFORE_REPEAT = 500;
const MOST_UNSENT = 3;
/** Some sites issue a new token with every page, so a refusal that keeps coming is about something else. */
const MOST_STALE_TOKENS = 2;

type Tries = Record<"unsent" | "throttled" | "staleToken", number>;

/** How a run of the executor steers the writing of a row. */
export interface Steering {
  /** No write starts after this. */
  halt: AbortSignal;
  /** Comes a while after `halt`, and ends the checks of rows in flight. */
  giveUp: AbortSignal;
  /** A check that needs a whole listing may wait for other rows. */
  checkLater: boolean;
  /** A refused row that looks unchanged may be left open, for a second look when no read can be stale any more. */
  lookAgain: boolean;
  /** The job cannot go on. */
  onTrouble(failure: Failure): void;
}

/** Takes a row from `pending` or `sending` to its end: read, journal, write, check. */
export class Writer {
  readonly checker: Checker;
  readonly #change: Change;
  readonly #reader: Reader | undefined;
  readonly #requests: Requests;
  readonly #gate: Gate;
  readonly #quota: Quota;
  readonly #sync: GroupSync;
  readonly #skill: Skill;
  readonly #number: number;
  readonly #repeatable: boolean;

  constructor(
    private readonly context: Context,
    private readonly job: Job,
  ) {
    const { journal, clock, timezone } = context;
    const findings = findingsOf(journal, job);
    const change = changeOf(job, findings.scope, timezone);
    if (!change.recipe.action) throw new InputError(`${job.id} has no action, and so nothing to write.`);
    this.#change = change;
    this.#number = numberOfJob(job.id);
    this.#skill = skillOf(job.bundle, change.recipe.action);
    this.#requests = context.requests(job.profile);
    this.#gate = this.#requests.gate(job.site);
    this.#quota = new Quota(this.#skill.meta.rateLimit, clock);
    this.#sync = new GroupSync(journal.db);
    this.#reader = readerOf({ job: this.#number, change, requests: this.#requests, rows: journal.rows, clock });
    this.#repeatable = isRepeatable(job.bundle, findings);
    const overtaking = new Overtaking(context, job);
    this.checker = new Checker(change, this.#reader, this.#repeatable, overtaking, clock);
  }

  /** Gives the row as the journal now has it. It is still `sending` if its check was left for later. */
  async write(start: PlannedRow, steering: Steering): Promise<PlannedRow> {
    const tries = { unsent: 0, throttled: 0, staleToken: 0 };
    let row = start;
    let unwritable = false;
    if (row.state === "pending") await this.#quota.take(steering.halt);
    for (;;) {
      let sighting: Sighting | undefined;
      if (row.state === "sending") {
        const glance = !unwritable && this.#glanceWillDo(row, steering);
        const checked = await this.checker.byReading(row, steering.giveUp, { glance });
        if (checked.row !== row) row = this.save(checked.row);
        if ((row.state !== "sending" && row.state !== "pending") || wasRefused(row)) return row;
        sighting = checked.sighting;
      }
      const waits = this.#gate.closed;
      await this.#gate.opened(steering.halt);
      // What was seen before the wait is too old to write on.
      if (waits) continue;
      try {
        const write = await this.#prepare(row, sighting, steering.halt);
        const sent = await this.#send(row, write, steering.halt);
        if (!sent) continue;
        row = await this.#afterAnswer(sent.row, sent.outcome, steering, tries);
        if (sent.outcome.kind === "unsent") continue;
      } catch (error) {
        if (!(error instanceof Unwritable)) throw error;
        if (row.state !== "sending" || unwritable) return this.leave(row, error.message);
        // A glance is not enough to end a row on.
        unwritable = true;
        continue;
      }
      if (row.state !== "sending") return row;
      if (steering.checkLater && this.checker.reads && this.#reader?.wholesale) return row;
    }
  }

  save(row: PlannedRow): PlannedRow {
    this.context.journal.rows.save(this.#number, row);
    return row;
  }

  /** Ends a row that will not be sent. It is skipped only if no earlier attempt can still land. */
  leave(row: PlannedRow, reason: string): PlannedRow {
    if (doubtsOf(row) === 0) return this.save({ ...row, state: "skipped", reason });
    return this.save({ ...row, state: "unknown", reason: `an attempt had no clear answer, and now ${reason}` });
  }

  /** Where the same values will be sent again, a stale read does no harm, and each read costs scarce requests. */
  #glanceWillDo(row: PlannedRow, { lookAgain }: Steering): boolean {
    if (wasRefused(row)) return lookAgain;
    return this.#repeatable && (row.answer?.kind === "throttled" || row.answer?.kind === "stale_token");
  }

  async #prepare(row: PlannedRow, seen: Sighting | undefined, halt: AbortSignal): Promise<Write> {
    const doubts = doubtsOf(row);
    if (doubts > 0 && !this.checker.reads && row.args) {
      await this.context.clock.sleep(PAUSE_BEFORE_REPEAT * doubts, halt);
      return { before: row.before, after: row.after, args: row.args };
    }
    const sighting = seen ?? (await this.#reader?.read(row, -Infinity, halt)) ?? row.basis;
    if ("gone" in sighting) throw new Unwritable(sighting.gone);
    const write = await prepare(this.#change, row, sighting.record).catch(asUnwritable);
    // The old arguments would overwrite the other change, and new ones may not go under the old key.
    if (doubts > 0 && usesIdempotencyKey(this.#skill) && !Bun.deepEquals(write.args, row.args)) {
      throw new Unwritable("another of its fields has changed");
    }
    return write;
  }

  /** Undefined if the site asked to wait since the row was read, so that it has to be read again. */
  async #send(
    row: PlannedRow,
    write: Write,
    halt: AbortSignal,
  ): Promise<{ row: PlannedRow; outcome: Outcome } | undefined> {
    if (!(await this.#gate.slot(halt))) return undefined;
    const sentAt = this.context.clock.now();
    const doubts = doubtsOf(row) || undefined;
    const sending: PlannedRow = { ...row, ...write, state: "sending", sentAt, answer: undefined, doubts };
    await this.#sync.commit(() => this.save(sending));
    if (this.#gate.closed) return void this.save(row);
    try {
      const key = idempotencyKey(this.job, row.position);
      const outcome = await this.#requests.write(this.#skill, write.args, key, halt);
      return { row: outcome.kind === "unsent" ? this.save(row) : sending, outcome };
    } catch (error) {
      // These two come only before a request leaves. After any other, the row stays `sending`.
      if (error instanceof InputError || (error instanceof Error && error.name === "AbortError")) this.save(row);
      return asUnwritable(error);
    }
  }

  async #afterAnswer(
    sent: PlannedRow,
    outcome: Outcome,
    { halt, onTrouble }: Steering,
    tries: Tries,
  ): Promise<PlannedRow> {
    const { journal, clock } = this.context;
    if (outcome.kind === "unsent") {
      if (outcome.browser || ++tries.unsent === MOST_UNSENT) throw new SiteError(outcome);
      await clock.sleep(PAUSE_BEFORE_REPEAT * tries.unsent, halt);
      return sent;
    }
    const staleToken = outcome.staleToken && ++tries.staleToken <= MOST_STALE_TOKENS;
    const answer: Answer = {
      kind: staleToken ? "stale_token" : outcome.kind === "lost" ? "unclear" : outcome.kind,
      message: outcome.kind === "ok" ? "" : outcome.message,
      at: clock.now(),
    };
    const answered = { ...sent, answer };
    const settled = outcome.kind === "ok" ? await this.checker.byReply(answered, outcome.data) : undefined;
    const row = this.save(settled ?? answered);
    if (outcome.kind === "ok" && this.job.origin === "call")
      journal.setPart(this.job.id, "reply", outcome.data ?? null);
    if (outcome.kind === "lost") throw new SiteError(outcome);
    if (outcome.kind === "logged_out" && !staleToken) onTrouble(outcome);
    if (outcome.kind === "throttled" && ++tries.throttled === MOST_THROTTLED) onTrouble(outcome);
    return row;
  }
}

/** Why a row must not be sent. */
class Unwritable extends Error {}

function asUnwritable(error: unknown): never {
  throw error instanceof InputError ? new Unwritable(error.message) : error;
}
