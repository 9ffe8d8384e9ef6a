import type { Job, Values } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { listingOf } from "../recipe/schema.ts";
import { numberOf } from "../recipe/values.ts";

/** Another job's write to a row, made while this job's own was still unchecked. */
export interface LaterWrite {
  job: string;
  at: number;
  /** What that job read just before. Absent where it may have been another row. */
  saw?: Values;
}

/**
 * A paused job gives up its turn, and the next may change the rows that it left open. Then the value that an open row
 * holds says nothing of its own write: the other job may have added the same difference, or taken it away.
 */
export class Overtaking {
  readonly #moves = new Map<string, Map<string, number>>();
  #others: Job[] | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly job: Job,
    /** When this job got its turn. No other comes between a later write and its check. */
    private readonly since: number,
  ) {}

  /** The first such write. Only a row with a difference needs to know: a value that is set is right whoever set it. */
  of(row: Entry): LaterWrite | undefined {
    const { sentAt = Infinity, add = {} } = row;
    if (sentAt >= this.since || Object.keys(add).length === 0) return undefined;
    this.#others ??= this.journal.list().filter(({ id, site }) => site === this.job.site && id !== this.job.id);
    return this.#others
      .filter(({ endedAt = Infinity }) => endedAt > sentAt)
      .flatMap((other) => (this.#namesRowsAlike(other) ? this.#sameRow(other, row) : this.#sameMove(other, row)))
      .filter(({ at }) => at > sentAt)
      .sort((a, b) => a.at - b.at)[0];
  }

  #namesRowsAlike({ bundle: { recipe } }: Job): boolean {
    const own = this.job.bundle.recipe;
    const reads = recipe.read !== undefined || listingOf(recipe) !== undefined;
    return reads && recipe.key === own.key && recipe.action?.skill === own.action?.skill;
  }

  #sameRow({ id }: Job, { key, add = {}, after }: Entry): LaterWrite[] {
    const theirs = this.journal.rows.find(numberOfJob(id), key);
    if (!theirs || !mayHaveLanded(theirs) || !Object.keys(add).some((name) => name in theirs.after)) return [];
    const saw = Object.fromEntries(Object.entries(theirs.before).filter(([name]) => name in after));
    return [{ job: id, at: theirs.sentAt ?? 0, saw }];
  }

  #sameMove({ id }: Job, row: Entry): LaterWrite[] {
    const moves = this.#moves.get(id) ?? this.#movesOf(id);
    this.#moves.set(id, moves);
    return Object.keys(row.add ?? {}).map((name) => ({ job: id, at: moves.get(moveOf(row, name)) ?? 0 }));
  }

  /** When a job last moved a number between each two values. */
  #movesOf(id: string): Map<string, number> {
    const moves = new Map<string, number>();
    for (const row of this.journal.rows.entries(numberOfJob(id)).filter(mayHaveLanded)) {
      for (const move of Object.keys(row.after).map((name) => moveOf(row, name))) {
        moves.set(move, Math.max(moves.get(move) ?? 0, row.sentAt ?? 0));
      }
    }
    return moves;
  }
}

function mayHaveLanded({ state }: Entry): boolean {
  return state === "done" || state === "sending" || state === "unknown";
}

/** The same in both directions. */
function moveOf({ before, after }: Entry, name: string): string {
  return [before[name], after[name]].map(numberOf).sort().join();
}
