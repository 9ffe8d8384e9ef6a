import { mask } from "../../config/mask.ts";
import { InputError } from "../../errors.ts";
import { type Failure, type Ok, type Outcome, recordsOf, SiteError } from "../../skills/index.ts";
import type { Answer, PlannedRow } from "../journal/rows.ts";
import type { Gate } from "../pace/gate.ts";
import { MOST_THROTTLED } from "../pace/requests.ts";
import { merged } from "../recipe/arguments.ts";
import { skillOf } from "../recipe/bundle.ts";
import { batchKey, idempotencyKey, makesPart } from "../recipe/safety.ts";
import type { Step } from "../recipe/steps.ts";
import { doubtsOf } from "./attempt.ts";
import { GroupSync } from "./group-sync.ts";
import type { Write } from "./prepare.ts";
import type { Run } from "./run.ts";
import { MOST_UNCLEAR_ATTEMPTS } from "./verdict.ts";

export const PAUSE_BEFORE_REPEAT = 500;
const MOST_UNSENT = 3;
/** Rows that have waited longer than this for other writes are read again. */
const LONGEST_IN_LINE = 3000;
/** Some sites issue a new token with every page, so a refusal that keeps coming is about something else. */
const MOST_STALE_TOKENS = 2;

export interface Tries extends Record<"unsent" | "throttled" | "staleToken", number> {
  /** How many writes the site had accepted when this one's token was last turned away. */
  acceptedThen?: number;
  /** Likewise, when the site last said that it was unavailable. */
  acceptedAtOutage?: number;
}

/** Rows that go in one request. `unprepared` are the same rows as the journal has them. */
export interface Parcel {
  step: Step;
  writes: Write[];
  unprepared: PlannedRow[];
  tries: Tries;
}

export const hashOf = (args: unknown): string => Bun.hash(JSON.stringify(args)).toString(36);

/** Makes one write request, with its rows on disk before it leaves. */
export class Sender {
  /** The site's tokens are good for one write each, so writes that overlap spoil each other's. */
  oneAtATime = false;
  #accepted = 0;
  readonly #gate: Gate;
  readonly #sync: GroupSync;
  readonly #lastInLine = new Map<string, Promise<unknown>>();

  constructor(private readonly run: Run) {
    this.#gate = run.requests.gate(run.job.site);
    this.#sync = new GroupSync(run.context.journal.db);
  }

  /**
   * Gives the rows with the site's answer, for the caller to save, or as they were if the request never left. Throws
   * InputError for a request that cannot be made.
   */
  async send(parcel: Parcel, halt: AbortSignal, onTrouble: (failure: Failure) => void): Promise<PlannedRow[]> {
    const line = this.oneAtATime ? "" : parcel.writes[0]?.by;
    const { clock } = this.run;
    const until = clock.now() + LONGEST_IN_LINE;
    const sent = await this.#inLine(line, async () => (clock.now() > until ? undefined : this.#request(parcel, halt)));
    if (!sent) return parcel.unprepared;
    const { rows, outcome } = sent;
    const { tries } = parcel;
    if (outcome.kind === "unsent") {
      if (outcome.browser || ++tries.unsent === MOST_UNSENT) throw new SiteError(outcome);
      await clock.sleep(PAUSE_BEFORE_REPEAT * tries.unsent, halt);
      return parcel.unprepared;
    }
    const staleToken = this.#isWorthNewToken(outcome, tries);
    const answer: Answer = {
      kind: staleToken ? "stale_token" : outcome.kind === "lost" ? "unclear" : outcome.kind,
      message: outcome.kind === "ok" ? "" : outcome.message,
      at: clock.now(),
      outage: this.#isOutage(outcome, tries) || undefined,
    };
    const answered = rows.map((row) => ({ ...row, answer }));
    if (outcome.kind === "lost") {
      this.run.save(answered);
      throw new SiteError(outcome);
    }
    if (outcome.kind === "logged_out" && !staleToken) onTrouble(outcome);
    if (outcome.kind === "throttled" && ++tries.throttled === MOST_THROTTLED) onTrouble(outcome);
    if (outcome.kind === "ok") return await this.#accept(answered, parcel.step, outcome);
    const isLastTry = answered.some((row) => doubtsOf(row) >= MOST_UNCLEAR_ATTEMPTS);
    if (answer.outage && isLastTry) onTrouble(outcome);
    return answered;
  }

  /** Whether the site is unavailable, and has accepted no other write since it last told this one so. */
  #isOutage(outcome: Outcome, tries: Tries): boolean {
    if (outcome.kind !== "unclear" || !outcome.unavailable) return false;
    const { acceptedAtOutage = this.#accepted } = tries;
    tries.acceptedAtOutage = this.#accepted;
    return acceptedAtOutage === this.#accepted;
  }

  async #accept(answered: PlannedRow[], step: Step, outcome: Ok): Promise<PlannedRow[]> {
    const { context, job } = this.run;
    if (job.origin === "call") context.journal.setPart(job.id, "reply", mask(outcome.data) ?? null);
    return job.origin === "call" ? answered : await this.#withReplies(answered, step, outcome);
  }

  #isWorthNewToken({ kind, staleToken }: Outcome, tries: Tries): boolean {
    if (kind === "ok") this.#accepted++;
    if (!staleToken) return false;
    // Another write has used the token that this one was given, which is no fault of this one.
    if ((tries.acceptedThen ?? this.#accepted) !== this.#accepted) this.oneAtATime = true;
    else tries.staleToken++;
    tries.acceptedThen = this.#accepted;
    return tries.staleToken <= MOST_STALE_TOKENS;
  }

  async #inLine<Result>(line: string | undefined, send: () => Promise<Result>): Promise<Result> {
    if (line === undefined) return await send();
    const turn = (this.#lastInLine.get(line) ?? Promise.resolve()).then(send, send);
    this.#lastInLine.set(line, turn);
    return await turn.finally(() => this.#lastInLine.get(line) === turn && this.#lastInLine.delete(line));
  }

  /** Undefined if the site asked to wait since the rows were read, so that they have to be read again. */
  async #request(
    { step, writes, unprepared }: Parcel,
    halt: AbortSignal,
  ): Promise<{ rows: PlannedRow[]; outcome: Outcome } | undefined> {
    const { change, clock, job, requests, save } = this.run;
    if (!(await this.#gate.slot(halt))) return undefined;
    const among = writes.length > 1 ? writes.length : undefined;
    const attempt = { state: "sending", waiting: undefined, sentAt: clock.now(), answer: undefined, among } as const;
    const rows = writes.map(({ row, args }) => ({
      ...row,
      ...attempt,
      doubts: doubtsOf(row) || undefined,
      sent: hashOf(args),
    }));
    await this.#sync.commit(() => save(rows));
    if (this.#gate.closed) return void save(unprepared);
    const args = merged(
      step.call,
      writes.map((write) => write.args),
    );
    const [first] = rows;
    const key =
      first && !among
        ? idempotencyKey(job, first.position, first.step)
        : batchKey(job, [rows.map(({ position }) => position), args]);
    try {
      const once = !this.run.isRepeatable(step, false) || makesPart(change.recipe, step);
      const outcome = await requests.write(
        skillOf(change.bundle, step.call),
        args,
        { idempotencyKey: key, once },
        halt,
      );
      if (outcome.kind === "unsent") save(unprepared);
      return { rows, outcome };
    } catch (error) {
      // These two come only before a request leaves. After any other, the rows stay `sending`.
      if (error instanceof InputError || (error instanceof Error && error.name === "AbortError")) save(unprepared);
      throw error;
    }
  }

  /** Gives each row its own record in the reply. Records are matched by key, or by their values where they are new. */
  async #withReplies(rows: PlannedRow[], { call, effect }: Step, { data }: Ok): Promise<PlannedRow[]> {
    const { change, reader } = this.run;
    const records = recordsOf(skillOf(change.bundle, call), data, call.path);
    if (effect === "create") {
      const own = (row: PlannedRow): unknown => {
        const alike = rows.length === 1 ? records : records.filter((record) => reader.finder?.likeness(row, record));
        return alike.find((record) => reader.finder?.likeness(row, record)?.unique) ?? alike[0];
      };
      return rows.map((row) => ({ ...row, reply: own(row) }));
    }
    const byKey = await change.byKey(records);
    return rows.map((row) => ({ ...row, reply: byKey.get(row.key) }));
  }
}
