import { maskField } from "../../config/mask.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { writtenBy } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { isRowFault } from "../plan/refusal.ts";
import { named, rehearse, skipped } from "../plan/rehearsal.ts";
import type { Reader } from "../read/reader.ts";
import type { ReadOptions } from "../read/sighting.ts";
import type { Change } from "../recipe/change.ts";
import { pick } from "../recipe/steps.ts";
import { described } from "../recipe/values.ts";
import type { Edit } from "./edits.ts";

/** A record on the site, and the lines that are about it. `done` are the fields that an earlier job has changed. */
export interface Match {
  key: string;
  record: unknown;
  edits: [Edit, ...Edit[]];
  done?: string[];
}

/** Turns the lines that are about a record into the row that changes it. */
export class EditPlanner {
  readonly #writable: string[];
  readonly #read = new WeakSet<object>();

  constructor(
    private readonly change: Change,
    private readonly reader: Reader,
    private readonly options: ReadOptions,
  ) {
    const { resource } = change.bundle;
    this.#writable = resource ? writtenBy(resource, "update") : [];
  }

  /** Plans the row for an edited record. Undefined where the record already holds what its lines ask for. */
  async plan({ key, record, edits, done = [] }: Match, position: number): Promise<PlannedRow | undefined> {
    const { change } = this;
    const without = done.length > 0 ? done : undefined;
    const row: PlannedRow = {
      position,
      key,
      label: key,
      state: "pending",
      before: {},
      after: {},
      without,
      basis: { record },
    };
    try {
      const { values, exported } = this.#merged(edits);
      // Another sheet may well hold columns that cannot be changed. In an export, somebody has edited one.
      const names = Object.keys(values).filter(
        (name) => !done.includes(name) && (exported || this.#writable.includes(name)),
      );
      row.basis.record = await this.completed(key, record, names);
      for (const [name, now] of Object.entries(change.valuesOf(row.basis.record, names))) {
        const value = await change.field(name).accept(values[name], row.basis.record);
        if (!change.differs(name, now, value)) continue;
        row.before[name] = now;
        row.after[name] = value;
      }
      if (Object.keys(row.after).length === 0) return undefined;
      if (exported) this.#checkUnmoved(row, exported);
      await this.#rehearse(row);
      return await named(change, row);
    } catch (error) {
      if (!isRowFault(error)) throw error;
      return await named(change, skipped(row, error));
    }
  }

  /** The record with the fields that the list leaves out, where `names` has one of them. */
  async completed(key: string, record: unknown, names?: string[]): Promise<unknown> {
    const { records } = this.reader;
    if (!records || this.#read.has(Object(record)) || (names && this.change.hasFields(record, names))) return record;
    const found = await records.one({ key, basis: { record } }, this.options);
    if ("gone" in found) throw new InputError(found.gone);
    const whole = Object.assign({}, record, found.record);
    this.#read.add(whole);
    return whole;
  }

  /** Lines that are about one record must agree. A copy of an exported line is likely meant as a new record. */
  #merged([first, ...others]: Match["edits"]): { values: Values; exported?: Values } {
    const values = { ...first.values };
    for (const { problem } of [first, ...others]) if (problem) throw new InputError(problem);
    for (const other of others) {
      const shared = first.exported
        ? Object.keys({ ...values, ...other.values })
        : Object.keys(pick(values, Object.keys(other.values)));
      const name = shared.find((one) => !Bun.deepEquals(values[one], other.values[one]));
      if (name !== undefined) {
        const lines = { first: first.line, second: other.line, field: this.change.title(name) };
        throw new InputError(message("import.linesDisagree", { ...lines, exported: first.exported !== undefined }));
      }
      Object.assign(values, other.values);
    }
    return { values, exported: first.exported };
  }

  #checkUnmoved({ before, after }: PlannedRow, exported: Values): void {
    const { change } = this;
    for (const [name, now] of Object.entries(pick(before, Object.keys(exported)))) {
      if (!change.differs(name, exported[name], maskField(name, now))) continue;
      const [was, site, yours] = [exported[name], now, after[name]].map((value) => described(maskField(name, value)));
      throw new InputError(message("import.bothChanged", { field: change.title(name), was, site, yours }));
    }
  }

  async #rehearse(row: PlannedRow): Promise<void> {
    try {
      await rehearse(this.change, row);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A call may carry a field that only the read has.
      row.basis = { record: await this.completed(row.key, row.basis.record) };
      await rehearse(this.change, row);
    }
  }
}
