import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { otherName } from "../recipe/identity.ts";
import { sameValue } from "../recipe/values.ts";

/** Tells whether a record is still the thing that a row was planned from, allowing for what other jobs renamed. */
export class Renames {
  #others: Job[] | undefined;

  /** `since` is when the rows were last seen. */
  constructor(
    private readonly context: JobContext,
    private readonly change: Change,
    private readonly job: Job,
    private readonly since: number,
  ) {}

  /** What the record is called, if it is another thing. */
  async otherName(row: PlannedRow, record: unknown): Promise<string | undefined> {
    const name = await otherName(this.change, row, record);
    if (name === undefined) return undefined;
    const { journal, timezone } = this.context;
    const { id, site, profile } = this.job;
    this.#others ??= journal
      .list()
      .filter((other) => other.site === site && other.profile === profile && other.id !== id)
      .filter(({ endedAt = Infinity }) => endedAt >= this.since);
    let earlier = record;
    for (const other of this.#others) {
      const theirs = journal.rows.find(numberOfJob(other.id), row.key);
      if (!theirs?.sentAt || theirs.op) continue;
      const change = changeOf(other, findingsOf(journal, other).scope, timezone);
      const held = Object.entries(theirs.before).filter(([field]) =>
        sameValue(change.field(field).read(earlier), theirs.after[field]),
      );
      earlier = change.withPossibleValues(earlier, Object.fromEntries(held));
      if ((await otherName(this.change, row, earlier)) === undefined) return undefined;
    }
    return name;
  }
}
