import { setImmediate as nextTick } from "node:timers/promises";
import { isSheet, typeTable } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { listingOf } from "../recipe/schema.ts";
import { shown } from "../recipe/values.ts";

const BATCH = 250;
const NO_ROW = { record: {} };

/** The source's records in small batches, between which the gateway gets on with its other work. */
export async function* sourceRecords(
  change: Change,
  requests: Requests,
  { unlimited }: { unlimited: boolean },
  signal: AbortSignal,
): AsyncGenerator<unknown[]> {
  const limit = unlimited ? undefined : await limitOf(change);
  const listing = listingOf(change.recipe);
  const pages = listing
    ? oneAhead(
        requests.pages(
          skillOf(change.bundle, listing),
          await change.argumentsOf(listing, NO_ROW),
          { path: listing.path, limit },
          signal,
        ),
      )
    : [(await givenRows(change)).slice(0, limit)];
  for await (const page of pages) {
    for (let start = 0; start < page.length; start += BATCH) {
      yield page.slice(start, start + BATCH);
      await nextTick();
      signal.throwIfAborted();
    }
  }
}

/** The next page is on its way while this one is planned. */
async function* oneAhead(pages: AsyncGenerator<unknown[]>): AsyncGenerator<unknown[]> {
  let next = pages.next();
  try {
    for (let page = await next; !page.done; page = await next) {
      next = pages.next();
      next.catch(() => {});
      yield page.value;
    }
  } finally {
    await pages.return(undefined);
  }
}

async function limitOf(change: Change): Promise<number | undefined> {
  const limit = await change.render(change.recipe.source.limit, NO_ROW);
  if (limit === undefined || (typeof limit === "number" && Number.isInteger(limit) && limit > 0)) return limit;
  throw new InputError(`source.limit must be a whole number above 0, but is ${shown(limit)}.`);
}

async function givenRows(change: Change): Promise<unknown[]> {
  const { rows: template, verbatim } = change.recipe.source;
  const rows = verbatim ? template : await change.render(template, NO_ROW);
  if (isSheet(rows)) return typeTable(rows, undefined, { name: rows.name }).lines.map(({ values }) => values);
  if (Array.isArray(rows)) return rows;
  // JSONata gives a selection of one as that one, and an empty selection as nothing.
  if (rows === undefined) return [];
  if (isRecord(rows) || rows !== template) return [rows];
  throw new InputError(
    `source.rows must be a list, an expression or a pointer of this conversation, not ${shown(rows)}.`,
  );
}
