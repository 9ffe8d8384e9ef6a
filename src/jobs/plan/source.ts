import { setImmediate as nextTick } from "node:timers/promises";
import { isSheet, recordLists, typeTable } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Listed, Listing } from "../../skills/index.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { type Call, listingOf } from "../recipe/schema.ts";
import { shown } from "../recipe/values.ts";
import { recordsToCreate } from "./new-rows.ts";

const BATCH = 250;
const NO_ROW = { record: {} };

/** `others` are the later given rows with the same key, whose differences add up. */
export type SourceRow = Listed & { others?: unknown[] };

/** A recipe's rows in small batches, between which the gateway gets on with its other work. */
export class Source implements AsyncIterable<SourceRow[]> {
  /** The site's list, if the rows come from a skill. */
  listing: Listing | undefined;
  /** Given rows that went into an earlier one. */
  summed = 0;

  constructor(
    private readonly change: Change,
    private readonly requests: Requests,
    private readonly options: { unlimited: boolean; concurrency: number },
    private readonly signal: AbortSignal,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<SourceRow[]> {
    const limit = this.options.unlimited ? undefined : await limitOf(this.change);
    const call = listingOf(this.change.recipe);
    for await (const page of call ? this.#listed(call, limit) : [await this.#given(limit)]) {
      for (let start = 0; start < page.length; start += BATCH) {
        yield page.slice(start, start + BATCH);
        await nextTick();
        this.signal.throwIfAborted();
      }
    }
  }

  async *#listed(call: Call, limit: number | undefined): AsyncGenerator<Listed[]> {
    const { change, requests, options, signal } = this;
    const skill = skillOf(change.bundle, call);
    const keyOf = change.recipe.key ? (record: unknown) => change.keyOf(record) : undefined;
    const args = await change.argumentsOf(call, NO_ROW);
    this.listing = requests.list(
      skill,
      args,
      { path: call.path, limit, concurrency: options.concurrency, keyOf },
      signal,
    );
    const path = call.path ?? skill.response.records;
    for await (const page of this.listing) {
      if (keyOf || path === undefined)
        checkNotWrapper(page, (list) => `Set source.path to ${(path ?? "$") + list.slice(1)}`);
      yield page;
    }
  }

  async #given(limit: number | undefined): Promise<SourceRow[]> {
    const { change } = this;
    const { key: keyed, add, source } = change.bundle.recipe;
    const rows: SourceRow[] = [];
    const firsts = new Map<string, SourceRow>();
    for (const record of (await givenRows(change)).slice(0, limit)) {
      const row: SourceRow = { record, key: keyed ? await change.keyOf(record) : undefined };
      const first = row.key === undefined ? undefined : firsts.get(row.key);
      if (first) {
        first.others ??= [];
        first.others.push(record);
        this.summed++;
      } else rows.push(row);
      if (add && !first && row.key !== undefined) firsts.set(row.key, row);
    }
    if (source?.verbatim && !Array.isArray(source.rows))
      checkNotWrapper(rows, (list) => `Give the pointer as POINTER#${list}`);
    return rows;
  }
}

/** Refuses a source that gives the reply around the rows, which would pass for one row. */
function checkNotWrapper([only, ...others]: Listed[], remedy: (path: string) => string): void {
  if (!only || others.length > 0 || only.key !== undefined || !isRecord(only.record) || "id" in only.record) return;
  const [list] = recordLists(only.record);
  if (list) throw new InputError(`source: what it gives is no row, but holds a list of them. ${remedy(list.path)}.`);
}

async function limitOf(change: Change): Promise<number | undefined> {
  const limit = await change.render(change.recipe.source.limit, NO_ROW);
  if (limit === undefined || (typeof limit === "number" && Number.isInteger(limit) && limit > 0)) return limit;
  throw new InputError(`source.limit must be a whole number above 0, but is ${shown(limit)}.`);
}

async function givenRows(change: Change): Promise<unknown[]> {
  const { rows: template, verbatim } = change.recipe.source;
  const rows = verbatim ? template : await change.render(template, NO_ROW);
  if (isSheet(rows) && change.bundle.resource) return recordsToCreate(change, rows);
  if (isSheet(rows)) return typeTable(rows, undefined).lines.map(({ values }) => values);
  if (Array.isArray(rows)) return rows;
  // JSONata gives a selection of one as that one, and an empty selection as nothing.
  if (rows === undefined) return [];
  if (isRecord(rows) || rows !== template) return [rows];
  throw new InputError(
    `source.rows must be a list, an expression or a pointer of this conversation, not ${shown(rows)}.`,
  );
}
