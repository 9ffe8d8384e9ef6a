import { InputError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { usesIdempotencyKey } from "../../skills/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { inParallel } from "../parallel.ts";
import { lifeOf, type ReadOptions, type Sighting, type Sightings } from "../read/sighting.ts";
import { checkStillFits } from "../read/site-change.ts";
import { sharedPart } from "../recipe/arguments.ts";
import { skillOf } from "../recipe/bundle.ts";
import { landedFields, pick, stepOf } from "../recipe/steps.ts";
import { doubtsOf, ended, isInFlight } from "./attempt.ts";
import { type Checker, PATIENCE } from "./checker.ts";
import { MovedSinceBackup, prepare, type Write } from "./prepare.ts";
import type { Run } from "./run.ts";
import { hashOf, PAUSE_BEFORE_REPEAT, type Parcel, type Sender, type Tries } from "./sender.ts";
import type { Steering } from "./writer.ts";

/** After this many answers that are not a yes, a wave stops to see what they meant. */
const MOST_BAD_ANSWERS = 10;
/** A row is read again if the rest of its group's reading, held up by a time-out or a 429, took longer than this. */
const LONGEST_HOLDUP = 2 * PATIENCE;
/** A list that always takes that long must not be read for ever. */
const MOST_HOLDUPS = 3;

/** A row on its way through a group. */
export interface Member {
  row: PlannedRow;
  /** The latest, unless the row was sent since. */
  sighting?: Sighting;
  tries: Tries;
  /** The most rows that its next request may hold. It halves with each refusal. */
  most: number;
  /** The row cannot be written, but one read, which may be stale, is too little to end it on. */
  unwritable?: boolean;
  holdups?: number;
  /** When a read first failed to show what the row's earlier calls had written. */
  laggingSince?: number;
}

/** One pass over a group: reads its rows, and sends them for as long as what was read is fresh. */
export class Wave {
  readonly #members: Map<number, Member>;
  #started = 0;
  #badAnswers = 0;

  constructor(
    private readonly parts: { run: Run; sender: Sender; checker: Checker },
    members: Member[],
    private readonly steering: Steering,
  ) {
    this.#members = new Map(members.map((member) => [member.row.position, member]));
  }

  async pass(): Promise<void> {
    const { lanes, halt: signal } = this.steering;
    await this.#read({ lanes, signal });
    await this.#dropStale();
    await inParallel(this.#parcels(), lanes, (parcel) => this.#send(parcel));
  }

  async #read(options: ReadOptions): Promise<void> {
    const { reader, clock, change, job, context, number } = this.parts.run;
    const members = [...this.#members.values()];
    for (const member of members) if (clock.now() > (member.sighting?.until ?? 0)) member.sighting = undefined;
    const at = clock.now();
    const isNew = ({ row }: Member): boolean => stepOf(change.recipe, row).effect === "create";
    // A row in flight may be sent again only on what its check saw, where that could see anything.
    const unread = members.filter((member) => !member.sighting && !isNew(member));
    const readable = unread.filter(({ row }) => !isInFlight(row) || !this.parts.checker.isReadBack(row));
    const since = readable.some(({ row, holdups }) => row.waiting || holdups) ? at : undefined;
    const sightings: Sightings = await reader.read(
      readable.map(({ row }) => row),
      { ...options, since },
    );
    const unborn = members.filter((member) => isNew(member) && !member.row.step && !isInFlight(member.row));
    const twins =
      unborn.length > 0
        ? await reader.finder?.twinsOf(
            unborn.map(({ row }) => row),
            options,
          )
        : undefined;
    const life = lifeOf(at, clock);
    for (const member of unread) {
      member.sighting = reader.canRead
        ? sightings.get(member.row.position)
        : { ...life, record: this.#asPlanned(member.row) };
    }
    for (const member of members.filter(isNew)) {
      const found = twins?.get(member.row.position);
      const field = found?.find(({ unique }) => unique)?.unique;
      const why =
        field && message("row.exists", { field: change.title(field), value: String(member.row.after[field]) });
      const mayBeOwn =
        job.restored && found?.some(({ key, unlike }) => !unlike && !context.journal.rows.find(number, key));
      const exists = why ? { gone: why } : mayBeOwn && { gone: message("row.hasTwin") };
      if (found) member.row = { ...member.row, twins: found.map(({ key }) => key) };
      member.sighting = { ...life, ...(exists || { record: {} }) };
    }
  }

  /** Forgets the sightings that no write may rest on, so that the next wave reads their rows again. */
  async #dropStale(): Promise<void> {
    const { clock } = this.parts.run;
    const now = clock.now();
    let isLagging = false;
    for (const member of this.#members.values()) {
      const { row, sighting } = member;
      if (!sighting) continue;
      const isHeldUp = now - sighting.heardAt > LONGEST_HOLDUP;
      member.holdups = isHeldUp ? (member.holdups ?? 0) + 1 : 0;
      member.laggingSince = this.#lacksEarlierCalls(row, sighting) ? (member.laggingSince ?? now) : undefined;
      const lags = member.laggingSince !== undefined && sighting.at < member.laggingSince + PATIENCE;
      if (lags || (isHeldUp && member.holdups <= MOST_HOLDUPS)) member.sighting = undefined;
      isLagging ||= lags;
    }
    const isIdle = this.#members.values().every(({ sighting }) => !sighting);
    if (isLagging && isIdle) await clock.sleep(PAUSE_BEFORE_REPEAT, this.steering.halt);
  }

  /** A stale read between a row's calls would make the next one carry the old values back. */
  #lacksEarlierCalls(row: PlannedRow, sighting: Sighting): boolean {
    const { change } = this.parts.run;
    if (!row.step || stepOf(change.recipe, row).effect === "create") return false;
    if ("gone" in sighting) return row.op === "create";
    const landed = landedFields(change.recipe, row).filter((name) => name in row.before);
    const isOld = (name: string): boolean =>
      change.holds(name, change.field(name).read(sighting.record), row.before[name], row.after[name]);
    return landed.some((name) => change.differs(name, row.before[name], row.after[name]) && isOld(name));
  }

  /** With nothing to read by, the record is taken to be as the plan had it. */
  #asPlanned({ basis, before }: PlannedRow): unknown {
    return this.parts.run.change.withPossibleValues(basis.record, before);
  }

  /** Prepares rows only as they are needed, since a wave may end long before its group does. */
  async *#parcels(): AsyncGenerator<Parcel> {
    const { change, reader } = this.parts.run;
    const filling = new Map<string, Parcel>();
    const signatures = new Set<string>();
    for (const member of this.#members.values()) {
      if (!member.sighting) continue;
      if (this.#isOver(member.sighting)) break;
      const signature = member.row.op === "create" && !member.row.created && reader.finder?.signature(member.row);
      if (signature && signatures.size === signatures.add(signature).size) continue;
      const write = await this.#prepare(member, member.sighting);
      if (!write) continue;
      const { step, args, by } = write;
      // A repeat has the first attempt's idempotency key only if it goes alone again.
      const isKeyed = isInFlight(member.row) && usesIdempotencyKey(skillOf(change.bundle, step.call));
      const size = isKeyed ? 1 : Math.min(member.most, step.call.batch?.size ?? 1);
      const kind = size === 1 ? "" : [step.id, size, step.call.batch?.by && by, sharedPart(step.call, args)].join();
      const parcel = filling.get(kind) ?? { step, writes: [], unprepared: [], tries: member.tries };
      parcel.unprepared.push(member.row);
      filling.set(kind, parcel);
      if (parcel.writes.push(write) < size) continue;
      filling.delete(kind);
      this.#started++;
      yield parcel;
    }
    for (const parcel of filling.values()) {
      if (this.#isOver(this.#members.get(parcel.unprepared[0]?.position ?? -1)?.sighting)) return;
      this.#started++;
      yield parcel;
    }
  }

  #isOver(sighting: Sighting | undefined): boolean {
    const isStale = this.parts.run.clock.now() > (sighting?.until ?? 0);
    return this.#started > 0 && (isStale || this.#badAnswers >= MOST_BAD_ANSWERS || this.steering.halt.aborted);
  }

  /** Builds a row's write from what was just read. Undefined where the row must not be sent. */
  async #prepare(member: Member, sighting: Sighting): Promise<Write | undefined> {
    const { run, checker } = this.parts;
    const { change, job, reader, clock } = run;
    const { row } = member;
    if (!run.observations.hasLanded) checkStillFits(change, sighting, row.op ? {} : row.before);
    if ("gone" in sighting) return this.#withholdUnseen(member, sighting.gone, sighting.detail);
    const step = stepOf(change.recipe, row);
    const { record } = sighting;
    try {
      const known = row.op === "create" ? { ...row, after: pick(row.after, step.fields) } : row;
      const label =
        step.effect === "create" || !reader.canRead ? undefined : await checker.renames.otherName(known, record);
      if (label !== undefined) return this.#withholdUnseen(member, message("row.otherThing", { label }));
      const write = await prepare(change, row, { step, record, restored: job.restored });
      const doubts = doubtsOf(row);
      if (doubts === 0) return write;
      // The old arguments would overwrite the other change, and new ones may not go under the old key.
      const isKeyed = usesIdempotencyKey(skillOf(change.bundle, step.call));
      if (isKeyed && hashOf(write.args) !== (row.sent ?? hashOf(row.args))) {
        return this.#withhold(member, message("row.otherFieldMoved"));
      }
      if (!checker.isReadBack(row)) await clock.sleep(PAUSE_BEFORE_REPEAT * doubts, this.steering.halt);
      return write;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof MovedSinceBackup)) return this.#withhold(member, error.text);
      member.row = ended(change, row, "unknown", error.text);
      return void run.save([member.row]);
    }
  }

  /** For a row whose old values were not seen. After a restore, it may be the job's own write that hides them. */
  #withholdUnseen(member: Member, why: Text, detail?: string): undefined {
    const { change, job, save } = this.parts.run;
    if (!job.restored) return this.#withhold(member, why, detail);
    member.row = ended(change, { ...member.row, detail }, "unknown", message("row.unseenSinceBackup", { why }));
    return void save([member.row]);
  }

  #withhold(member: Member, reason: Text, detail?: string): undefined {
    if (isInFlight(member.row) && !member.unwritable) member.unwritable = true;
    else {
      member.row = withheld(this.parts.run, { ...member.row, detail }, reason);
      this.parts.run.save([member.row]);
    }
  }

  async #send(parcel: Parcel): Promise<void> {
    const { run, sender, checker } = this.parts;
    const { halt, onTrouble } = this.steering;
    const members = parcel.unprepared.flatMap(({ position }) => this.#members.get(position) ?? []);
    for (const member of members) member.sighting = undefined;
    try {
      const rows = await sender.send(parcel, halt, onTrouble);
      const kind = rows === parcel.unprepared ? undefined : rows[0]?.answer?.kind;
      if (kind !== "ok")
        this.#badAnswers += kind === "refused" || kind === "conflict" || kind === "unclear" ? 1 : MOST_BAD_ANSWERS;
      if (!kind) return;
      for (const [at, member] of members.entries()) {
        const row = rows[at] ?? member.row;
        Object.assign(member, (kind === "ok" && checker.byReply(row)) || { row });
      }
      run.save(members.map(({ row }) => row));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const member of members) {
        if (members.length === 1) this.#withhold(member, error.text);
        else member.most = Math.ceil(members.length / 2);
      }
    }
  }
}

/** Ends a row that will not be sent. It is skipped only if no earlier attempt can still land. */
export function withheld({ change }: Run, row: PlannedRow, why: Text): PlannedRow {
  return doubtsOf(row) === 0
    ? ended(change, row, "skipped", why)
    : ended(change, row, "unknown", message("row.doubtThen", { why }));
}
