import { isRecord } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { writableInNew } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { Answer, PlannedRow } from "../journal/rows.ts";
import { lifeOf, type ReadOptions, type Sighting } from "../read/sighting.ts";
import { skillOf } from "../recipe/bundle.ts";
import { deletes } from "../recipe/safety.ts";
import { withoutSecrets } from "../recipe/slim.ts";
import { type Step, stepOf, stepsOf } from "../recipe/steps.ts";
import { isBlank, sameValue } from "../recipe/values.ts";
import { advanced, answerOf, doubtsOf, ended, unsent } from "./attempt.ts";
import { type Located, Locator } from "./locator.ts";
import { type LaterWrite, Overtaking } from "./overtaking.ts";
import { clauses, explain, explainLost, explainOvertaken } from "./reasons.ts";
import { Renames } from "./renames.ts";
import type { Run } from "./run.ts";
import { type SideEffects, sideEffects } from "./side-effects.ts";
import { compare, type Holds, judge } from "./verdict.ts";

/** A row that looks unchanged is read at these times after the answer, since sites serve stale reads. */
const PATIENT_LOOKS = [0, 250, 750, 1750, 3000];
export const PATIENCE = Math.max(...PATIENT_LOOKS);

export interface Checked {
  /** Still in flight if it is to be sent again with the same values, or looked at again. */
  row: PlannedRow;
  sighting?: Sighting;
}

interface Seen {
  holds: Holds;
  found?: Values;
  sighting?: Located;
}

/** A read at this time can no longer be stale. Timers may wake a moment early. */
function isPastStaleness(readAt: number, answer: Answer): boolean {
  return readAt > answer.at + PATIENCE * 0.99;
}

/** Finds out what became of writes. */
export class Checker {
  readonly #overtaking: Overtaking;
  readonly #locator: Locator | undefined;
  readonly renames: Renames;
  readonly #startedAt: number;

  constructor(private readonly run: Run) {
    const { context, job, number, reader, change, clock } = run;
    this.#startedAt = clock.now();
    this.renames = new Renames(context, change, job, job.createdAt);
    const isTaken = (key: string): boolean => context.journal.rows.find(number, key) !== undefined;
    this.#overtaking = new Overtaking(context, job);
    this.#locator = reader.finder && new Locator({ ...run, isTaken }, reader.finder);
  }

  /** Settles a row by its write's reply, where the skill says that this is the record as the site stored it. */
  byReply(row: PlannedRow): Checked | undefined {
    const { change, clock, reader } = this.run;
    const step = stepOf(change.recipe, row);
    const { reply: record } = row;
    if (step.effect !== "update" || step.fields.length === 0 || !change.hasFields(record, step.fields))
      return undefined;
    if (!skillOf(change.bundle, step.call).response.stored) return undefined;
    const seen = this.#see(row, { record, ...lifeOf(clock.now(), clock) });
    const isDoubtful = seen.holds === "old" || Object.keys(this.#sideEffects(row, step, seen).lost).length > 0;
    return isDoubtful && reader.canRead ? undefined : { row: this.#judge(row, seen, true), sighting: seen.sighting };
  }

  /** Judges rows by reading them. One read may be stale, so a `readOnce` row that looks unchanged is left open. */
  async byReading(
    rows: readonly PlannedRow[],
    options: Omit<ReadOptions, "since"> & { readOnce(row: PlannedRow): boolean },
  ): Promise<Checked[]> {
    const { clock } = this.run;
    const seen = new Map(rows.map((row) => [row, this.#see(row, undefined)]));
    // After a conflict the row is expected to differ, and a stale read may differ too.
    const looksUnwritten = (row: PlannedRow, { holds }: Seen): boolean =>
      holds === "old" ||
      (holds === "other" && answerOf(row).kind === "conflict") ||
      (holds === "gone" && row.op === "create");
    let open = rows.filter((row) => this.isReadBack(row));
    for (const delay of PATIENT_LOOKS) {
      const stale = open.filter((row) => (seen.get(row)?.sighting?.at ?? -Infinity) < answerOf(row).at + delay);
      if (stale.length === 0) continue;
      const since = Math.max(...stale.map((row) => answerOf(row).at)) + delay;
      const wait = Math.min(delay, since - clock.now());
      if (wait > 0) await clock.sleep(wait, options.signal);
      const sightings = await this.#look(stale, { ...options, since });
      for (const row of stale) seen.set(row, this.#see(row, sightings.get(row.position)));
      open = open.filter((row) => !options.readOnce(row) && looksUnwritten(row, seen.get(row) ?? { holds: "unseen" }));
    }
    const checked: Checked[] = [];
    for (const [row, what] of seen) {
      const { sighting, found } = what;
      // Asked last, since a cancelled job checks its rows while another has the turn.
      const later = found && !row.op ? await this.#overtaking.of(row, Object.keys(found)) : undefined;
      const certain = !sighting || isPastStaleness(sighting.at, answerOf(row));
      const why = await this.#signOfOtherStore(row, what);
      if (why) checked.push({ row: ended(this.run.change, row, "unknown", message("row.notChecked", { why })) });
      else if (later) checked.push({ row: this.#judgeOvertaken(row, what, later), sighting });
      else if (!certain && options.readOnce(row) && looksUnwritten(row, what)) checked.push({ row, sighting });
      else checked.push({ row: this.#judge(row, what, certain), sighting });
    }
    return checked;
  }

  /** Whether a read could show what became of the row's call. */
  isReadBack(row: PlannedRow): boolean {
    const { change, reader } = this.run;
    const step = stepOf(change.recipe, row);
    const shows = step.fields.length > 0 || step.effect !== "update" || deletes(change.bundle, step);
    return reader.canRead && (shows || Object.keys(this.#namedValues(row, step)).length > 0);
  }

  async #look(rows: PlannedRow[], options: ReadOptions): Promise<Map<number, Located>> {
    const { reader, change } = this.run;
    const isNew = (row: PlannedRow): boolean => row.op === "create" && !row.created;
    const unlocated = rows.filter(isNew);
    const sightings: Map<number, Located> = await reader.read(
      rows.filter((row) => !isNew(row)),
      options,
    );
    // A site may only mark a record as deleted, and take it off the list.
    const marked = rows.filter((row) => {
      const sighting = sightings.get(row.position);
      return (
        row.op === "delete" &&
        change.recipe.read &&
        sighting &&
        "record" in sighting &&
        hasChanged(row, sighting.record)
      );
    });
    const unlisted = marked.length > 0 ? [...((await reader.listing?.read(marked, options)) ?? [])] : [];
    const located = unlocated.length > 0 ? await this.#locator?.locate(unlocated, options) : undefined;
    return new Map([...sightings, ...unlisted.filter(([, sighting]) => "gone" in sighting), ...(located ?? [])]);
  }

  #see(row: PlannedRow, sighting: Located | undefined): Seen {
    const { change, reader } = this.run;
    const step = stepOf(change.recipe, row);
    if (step.effect === "create") return { sighting, ...this.#seeCreated(row, step, sighting) };
    const isDelete = deletes(change.bundle, step);
    // A change may take its row out of a filtered listing. Then, as with no read at all, the reply is all there is.
    const isUnlisted = sighting && "gone" in sighting && !reader.records && !isDelete && answerOf(row).kind === "ok";
    if (!sighting || isUnlisted) {
      const echoed = step.fields.length > 0 && change.hasFields(row.reply, step.fields);
      const found = echoed ? change.valuesOf(row.reply, step.fields) : undefined;
      const holds = found ? compare(change, row, found) : "new";
      return holds === "new" ? { holds: "unseen" } : { holds, found };
    }
    if ("gone" in sighting) return { sighting, holds: isDelete && !sighting.unreadable ? "new" : "gone" };
    const { record } = sighting;
    if (isDelete) return { sighting, holds: !row.op && hasChanged(row, record) ? "unseen" : "old" };
    if (step.fields.length > 0) {
      const found = change.valuesOf(record, step.fields);
      return { sighting, found, holds: compare(change, row, found) };
    }
    const named = Object.entries(this.#namedValues(row, step));
    const holdsAll = (values: unknown): boolean =>
      named.every(([name]) => isRecord(values) && isRecord(record) && sameValue(record[name], values[name]));
    return { sighting, holds: holdsAll(row.args) ? "new" : holdsAll(row.whole) ? "old" : "unseen" };
  }

  #seeCreated(row: PlannedRow, step: Step, sighting: Located | undefined): Omit<Seen, "sighting"> {
    const { change } = this.run;
    const creates = stepsOf(change.recipe, row).filter(({ effect }) => effect === "create");
    const isLast = creates.at(-1)?.id === step.id;
    const isAccepted = answerOf(row).kind === "ok";
    if (sighting?.twice) return { holds: "twice" };
    // What an earlier call makes may be no record of this resource yet. The last call's check covers it.
    if (!sighting || (!isLast && isAccepted)) return { holds: sighting ? "new" : "unseen" };
    if ("gone" in sighting) return { holds: row.created ? "gone" : "old" };
    const written = (isLast && isAccepted ? creates : [step]).flatMap(({ fields }) => fields);
    const found = change.valuesOf(
      sighting.record,
      written.filter((name) => change.hasFields(sighting.record, [name])),
    );
    const matches = compare(change, row, found) === "new";
    if (isAccepted || !row.created) return { found, holds: matches ? "new" : "other" };
    return { holds: matches && Object.keys(found).length > 0 ? "new" : "old" };
  }

  /** With no `set` or `add`: the arguments that are named like the record's fields, and would change them. */
  #namedValues({ args = {}, whole, reply }: PlannedRow, { call }: Step): Values {
    const { api, response } = skillOf(this.run.change.bundle, call);
    // Any other POST may be about another record, as a comment's `body` is not its post's.
    const isAnEdit = api.method !== "POST" || response.type !== "json" || reply !== undefined;
    const differs = ([name, value]: [string, unknown]): boolean =>
      isRecord(whole) && Object.hasOwn(whole, name) && !sameValue(whole[name], value);
    return isAnEdit ? Object.fromEntries(Object.entries(args).filter(differs)) : {};
  }

  /** Between two runs of a job, the browser may have been signed in to another store, whose values say nothing. */
  async #signOfOtherStore(row: PlannedRow, { sighting, holds }: Seen): Promise<Text | undefined> {
    if (!sighting || (row.sentAt ?? 0) >= this.#startedAt) return;
    if ("gone" in sighting) {
      // A delete that the site turned away does not explain why its record is gone.
      const mayHaveLanded = answerOf(row).kind === "ok" || doubtsOf(row) > 0;
      return holds === "new" && row.op !== "create" && !mayHaveLanded ? message("row.goneUndeleted") : undefined;
    }
    if (!isRecord(sighting.record) || (row.op === "create" && !row.created)) return;
    // A name that the write has emptied is no other name.
    const filled = Object.fromEntries(Object.entries(sighting.record).filter(([, value]) => !isBlank(value)));
    const label = await this.renames.otherName(row.op === "create" ? { ...row, after: {} } : row, filled);
    return label === undefined ? undefined : message("row.otherThing", { label });
  }

  /** By what the other job saw. The row is never sent again as it was: that would overwrite the other's change. */
  #judgeOvertaken(row: PlannedRow, { found = {}, sighting }: Seen, later: LaterWrite): PlannedRow {
    const { change } = this.run;
    const answer = answerOf(row);
    const { saw } = later;
    const then = { ...found, ...saw?.values };
    const holds = compare(change, row, then);
    const onlySets = Object.keys(found).every((name) => row.add?.[name] === undefined);
    if (onlySets && compare(change, row, found) === "new") return this.#judge(row, { holds: "new", found }, true);
    // With no sighting of this very row, only a clear answer that agrees with what it holds will do.
    const landed = holds === "new" && (saw !== undefined || answer.kind === "ok");
    const untouched = holds === "old" && isPastStaleness(saw?.at ?? sighting?.at ?? 0, answer);
    const judged = landed || untouched ? this.#judge(row, { holds, found: then }, true) : row;
    if (judged !== row && judged.state !== "unknown") return judged;
    return ended(change, { ...row, found, overtaken: true }, "unknown", explainOvertaken(change, answer, later));
  }

  /** `certain`: the row was seen too late for that to be a stale read. */
  #judge(sent: PlannedRow, seen: Seen, certain: boolean): PlannedRow {
    const { change, observations } = this.run;
    const { holds, found } = seen;
    const step = stepOf(change.recipe, sent);
    const answer = answerOf(sent);
    const shared = sent.among !== undefined;
    const repeatable = this.run.isRepeatable(step, shared);
    const verdict = judge({
      answer: answer.kind,
      holds,
      doubts: sent.doubts ?? 0,
      repeatable,
      shared,
      outage: answer.outage,
    });
    if (verdict === "again") return certain && doubtsOf(sent) === 0 ? unsent(sent) : sent;
    const reason = explain(change, sent, { verdict, answer, holds, found });
    if (verdict === "failed" || verdict === "skipped") {
      return ended(change, { ...sent, found: verdict === "skipped" ? found : undefined }, verdict, reason);
    }
    const effects = this.#sideEffects(sent, step, seen);
    observations.note(effects, verdict === "done" ? { step: step.id, unchecked: holds === "unseen" } : undefined);
    const lost = Object.keys(effects.lost).length > 0 ? { ...effects.lost, ...sent.lost } : sent.lost;
    const row = { ...this.#asSeen(sent, seen), lost };
    const whole = clauses(reason, lost && explainLost(lost));
    return verdict === "done"
      ? advanced(change, { ...row, reason: whole })
      : ended(change, { ...row, found }, verdict, whole);
  }

  #sideEffects({ whole, after }: PlannedRow, { effect, fields }: Step, { holds, sighting }: Seen): SideEffects {
    const { change } = this.run;
    const isEdit = effect === "update" && fields.length > 0 && whole !== undefined;
    if (!isEdit || holds === "old" || !sighting || "gone" in sighting) return { lost: {}, changed: [] };
    const expected = change.withPossibleValues(whole, Object.fromEntries(fields.map((name) => [name, after[name]])));
    return sideEffects(
      expected,
      sighting.record,
      fields.map((name) => change.field(name).place.name),
    );
  }

  /** Keeps the journal's idea of the record up to date: its key if it is new, and what it is called now. */
  #asSeen(row: PlannedRow, { sighting, holds }: Seen): PlannedRow {
    const { change } = this.run;
    const { resource } = change.bundle;
    if (!sighting || "gone" in sighting || row.op === "delete") return row;
    // Someone else may have made a record with this unique value. An undo must not delete that.
    if (row.op === "create" && !row.created && holds === "other" && answerOf(row).kind !== "ok") return row;
    const basis = { ...row.basis, record: Object.assign({}, row.basis.record, sighting.record) };
    if (row.op !== "create" || !resource) return Object.keys(row.after).length === 0 ? row : { ...row, basis };
    const stored = change.valuesOf(sighting.record, writableInNew(resource));
    const reply = row.reply ?? sighting.record;
    return { ...row, basis, stored, reply, key: sighting.key ?? row.key, created: true, twins: undefined };
  }
}

/** `whole` may have come from the journal, which keeps no secrets. */
function hasChanged({ whole }: PlannedRow, record: unknown): boolean {
  return whole !== undefined && !Bun.deepEquals(withoutSecrets(whole), withoutSecrets(record));
}
