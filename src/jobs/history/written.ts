import { mask, maskField } from "../../config/mask.ts";
import { Field, fieldsOf, type Resource } from "../../resources/index.ts";
import { findingsOf } from "../context.ts";
import type { Job, Row } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { undosOf } from "../plan/free-keys.ts";
import { type Operation, operationOf } from "../recipe/operation.ts";
import { isUndoable } from "../recipe/safety.ts";
import { landedFields } from "../recipe/steps.ts";
import { identical } from "../recipe/values.ts";

export interface FieldChange {
  /** As the job calls it. Null for a request that sets no field, whose arguments are then in `after`. */
  field: string | null;
  before: unknown;
  after: unknown;
  /** The field's place among its row's fields. */
  index: number;
  /** The job that has put it back. */
  undoneBy?: string;
}

/** What one job did to one record. Values are in a person's units, and secrets are masked. */
export interface RowHistory extends Pick<Row, "key" | "label" | "code" | "currency" | "op"> {
  job: Job;
  position: number;
  at: number;
  /** True where it could not be told whether the write landed. */
  unknown: boolean;
  changes: FieldChange[];
  undoable: boolean;
  /** Describes its fields, by the job's names for them. */
  resource?: Resource;
}

/** Reads one job's rows as history. */
export class WrittenRows {
  /** Jobs that share this mean the same record by the same key. */
  readonly kind: string;
  readonly #operation: Operation;
  readonly #resource: Resource | undefined;
  #undos: Job[] | undefined;
  #recreated: Map<string | undefined, Job> | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly job: Job,
    saved: readonly Resource[],
  ) {
    const operation = operationOf(job.bundle);
    const { key, source, read, action } = operation;
    const list = job.bundle.resource?.list.skill ?? source.skill;
    const like = saved.find((one) => one.list.skill === list || (read && one.read?.skill === read.skill));
    this.#operation = operation;
    this.#resource = job.bundle.resource ?? (like && byPlace(like));
    // With no key, a row's key is only its position.
    this.kind = key ? JSON.stringify([job.site, job.profile, like?.list.skill ?? list ?? action?.skill]) : job.id;
  }

  /** What the job wrote to one row. Undefined where nothing of the row reached the site. */
  at(position: number): RowHistory | undefined {
    const { journal, job } = this;
    const row = journal.rows.at(numberOfJob(job.id), position);
    const changes = row ? this.#changesOf(row) : [];
    if (!row || changes.length === 0) return undefined;
    const { key, label, code, currency, op, sentAt } = row;
    const isOpen = changes.some(({ field, undoneBy }) => field !== null && !undoneBy);
    const isAtRest = job.state !== "running" && job.state !== "queued";
    return {
      ...{ job, position, key, label: mask(label), code, currency, op, changes },
      at: sentAt ?? job.endedAt ?? job.approvedAt ?? job.createdAt,
      unknown: row.state === "unknown",
      undoable: isOpen && isAtRest && job.kind !== "undo" && isUndoable(job.bundle, findingsOf(journal, job)),
      resource: this.#resource,
    };
  }

  #changesOf(row: Entry): FieldChange[] {
    const { op, before, after, args, state } = row;
    if (state === "failed" && !row.step) return [];
    if (!op && Object.keys(after).length === 0)
      return [{ field: null, index: 0, before: null, after: mask(args ?? null) }];
    const landed =
      state === "failed" ? landedFields(this.#operation, row) : Object.keys(op === "delete" ? before : after);
    return landed
      .filter((name) => !identical(before[name], after[name]))
      .map((field) => ({
        field,
        index: Object.keys(after).indexOf(field),
        before: this.#shown(field, op === "create" ? null : before[field]),
        after: this.#shown(field, after[field]),
        undoneBy: this.#undoOf(row, field)?.id,
      }));
  }

  #shown(name: string, value: unknown = null): unknown {
    const definition = this.job.bundle.resource ? undefined : this.#resource?.fields[name];
    return maskField(name, definition ? new Field("value", definition).read({ value }) : value);
  }

  #undoOf({ key, op }: Entry, field: string): Job | undefined {
    const { journal, job } = this;
    this.#undos ??= undosOf(journal, job).filter(({ counts }) => counts.done > 0);
    if (op === "delete") return this.#recreatedBy(this.#undos).get(key);
    return this.#undos.find(({ id }) => {
      const row = journal.rows.find(numberOfJob(id), key);
      return row?.state === "done" && (op === "create" || field in row.after);
    });
  }

  /** The undo that created each deleted record again, by the key that the record had before. */
  #recreatedBy(undos: Job[]): Map<string | undefined, Job> {
    const done = (undo: Job) => this.journal.rows.entries(numberOfJob(undo.id)).filter(({ state }) => state === "done");
    this.#recreated ??= new Map(undos.values().flatMap((undo) => done(undo).map(({ formerKey }) => [formerKey, undo])));
    return this.#recreated;
  }
}

/** A recipe on skills names a field by its place in the site's record, and holds its values in the site's units. */
function byPlace(resource: Resource): Resource {
  const plain = fieldsOf(resource).filter(({ definition }) => !definition.item && !definition.choices);
  const fields = plain.map(({ place, definition }) => [place.name, { ...definition, path: undefined }]);
  return { ...resource, fields: Object.fromEntries(fields) };
}
