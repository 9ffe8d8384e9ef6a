import type { Row } from "../../../src/jobs/index.ts";
import type { Case, Oracle } from "./oracle.ts";
import type { Effect, Item } from "./store.ts";
import { STEP } from "./toolkit.ts";

const requestsOf = (effects: Effect[]) => new Set(effects.map(({ request }) => request)).size;
const about = (name: unknown, fault: string, rows: unknown) => `row ${name} ${fault}: ${JSON.stringify(rows)}`;

/** Where a job's rows and the store's records disagree, once the job has ended. */
export function* faultsOfReport(job: Case, oracle: Oracle): Generator<string> {
  const { items } = oracle.world.site.own;
  for (const row of job.rows) for (const fault of faultsOfState(row, job, oracle)) yield about(row.key, fault, row);
  for (const start of job.ledger.start) {
    const row = job.rows.find(({ key }) => key === String(start.id));
    const faults = [
      ...faultsOfRecord(start, items[start.id]!, row, job),
      ...(row?.op ? [] : faultsOfUpdate(start, items[start.id]!, row, job, oracle)),
    ];
    for (const fault of faults) yield about(start.id, fault, row);
  }
  const created = job.rows.filter(({ op }) => op === "create");
  const made = [...job.ledger.did("create"), ...job.ledger.did("parent")];
  for (const title of new Set([...created.map(({ label }) => label), ...made.map((effect) => effect.title)])) {
    const rows = created.filter(({ label }) => label === title);
    for (const fault of faultsOfCreates(title, rows, job, oracle)) yield about(title, fault, rows);
  }
}

function* faultsOfState({ key, state, reason, after, op }: Row, { job, sent }: Case, { world }: Oracle) {
  if (state === "sending") yield "was left open";
  if (state === "pending" && job.state !== "cancelled") yield "was dropped";
  if (state === "failed" && /^[^:]*(slow down|logged|browser)/.test(reason!)) yield "failed for no fault of its own";
  if (state !== "unknown") return;
  if (!reason) yield "is unknown for no reason";
  const mayBeUnsent = job.restored || world.faults.struck.has("killed gateway") || world.faults.struck.has("full disk");
  if (!sent.has(op === "create" ? after.title : Number(key)) && !mayBeUnsent) yield "is unknown, but was never sent";
}

/** A backup cannot know what was written after it, and a job that is cancelled reads no more. */
const isUnreached = (row: Row | undefined, { job }: Case) => job.restored && row?.state === "pending";

/** The rest of the record: nothing changes but what the card shows, or the report owns up to. */
function* faultsOfRecord(start: Item, now: Item, row: Row | undefined, job: Case) {
  const isDeleted = job.ledger.did("remove").some(({ id }) => id === start.id);
  if (row?.state === "unknown" || isUnreached(row, job)) return;
  if (isDeleted && (row?.op !== "delete" || row.state !== "done")) yield `was deleted, but is ${row?.state}`;
  if (row?.op === "delete" && row.state === "done" && !now.deleted) yield "is done, but was never deleted";
  if (now.deleted) return;
  for (const name of ["sku", "title", "note"] as const) {
    const isShown = row && name in row.after && (row.state === "done" || now[name] === row.after[name]);
    const wanted = isShown ? row.after[name] : start[name];
    if (now[name] !== wanted && row?.lost?.[name] !== start[name]) yield `lost its ${name} unseen`;
  }
}

function* faultsOfUpdate(start: Item, now: Item, row: Row | undefined, job: Case, { world, seen }: Oracle) {
  const { takes, conditional } = world.shape;
  const { ledger, card } = job;
  const shown = card.find(({ key }) => key === row?.key);
  const step = Number(shown?.after.stock) - Number(shown?.before.stock) || STEP;
  const times = Math.round((now.stock - start.stock) / step);
  const byChromeAlone = takes === "difference" && requestsOf(ledger.writesOf(start.id, "stock")) === 1;
  if (times > 1 && !byChromeAlone) yield "had its difference applied twice";
  if (times > 1 && byChromeAlone && world.shape.sendsOnce) yield "was repeated by a Chrome that could be told not to";
  const isHidden = row?.state !== "unknown" && !isUnreached(row, job) && !now.deleted;
  if (times > 1 && byChromeAlone && isHidden) yield "hides a repeat by Chrome";
  if (times > 1) seen.push("doubled by Chrome");
  const sold = ledger.sold.get(start.id) ?? 0;
  if ((takes === "difference" || conditional) && now.stock !== start.stock - sold + times * step) yield "lost a sale";

  const half = /^(stock|price)(?:, note)? changed, but/.exec(row?.reason ?? "")?.[1];
  if (half) seen.push("half done");
  for (const field of ["stock", "price"] as const) {
    const writes = ledger.writesOf(start.id, field);
    const isRepriced = field === "price" && ledger.repriced.has(start.id);
    const earlier = job.job.kind === "retry" ? job.parent!.ledger.writesOf(start.id, field) : [];
    if (writes.length > 0 && earlier.length > 0 && !isRepriced && field === "stock")
      yield "was retried, and applied twice";
    const isClaimed = row && field in row.after && (row.state === "done" || half === field);
    if (!isClaimed) {
      // Where someone else has since replaced all that the write did, the site holds no trace of it.
      const isErased = now.deleted || isRepriced;
      const isOpen = row?.state === "unknown" || isUnreached(row, job);
      // An action sends all its fields, also one that this row leaves as it is.
      const isCarried = row && field === "stock" && !("stock" in row.after) && times === 0;
      if (writes.length > 0 && !isCarried && !isErased && !isOpen)
        yield `was written, but is ${row?.state ?? "not in the job"}`;
    } else if (row.before[field] === row.after[field]) continue;
    else if (writes.length === 0) yield `is done, but its ${field} was never written`;
    else if (field === "stock" && times !== 1) yield "is done, with the wrong stock";
    // A repeat that lands after the check may be rounded where the first was not.
    else if (field === "price" && !isRepriced && writes.length === 1 && now.price !== row.after.price) {
      yield "is done, with the wrong price";
    }
  }
}

/** `rows` all create an item with this title. Several cannot be told apart, so they are counted. */
function* faultsOfCreates(title: string, rows: Row[], job: Case, { world, seen }: Oracle) {
  const { ledger, warnings } = job;
  const [items, parents] = ["create", "parent"].map((verb) => ledger.did(verb).filter((one) => one.title === title));
  const isOpen = (row: Row) => row.state === "unknown" || isUnreached(row, job);
  const isHalf = ({ state, reason }: Row) => state === "failed" && /was created, but/.test(reason!);
  const claims = rows.filter((row) => row.state === "done" || isOpen(row) || isHalf(row));
  const isRepeated = (effects: Effect[]) => effects.length > requestsOf(effects);
  if (requestsOf(items) > rows.length) yield "was created twice";
  else if (requestsOf(items) > claims.length) yield "was created, but does not say so";
  if (isRepeated(items)) seen.push("created twice by Chrome");
  if (isRepeated(items) && !rows.some(isOpen)) yield "hides a repeat by Chrome";
  if (world.shape.sendsOnce && [items, parents].some(isRepeated))
    yield "was repeated by a Chrome that could be told not to";
  const isWarned = warnings.some((warning) => /may send a write twice/.test(warning));
  const mayHideParents = isWarned && world.faults.struck.has("repeat by Chrome");
  if (parents.length > claims.length && !mayHideParents) yield "has a parent too many";

  for (const row of rows.filter((one) => one.state === "done" || (isHalf(one) && !one.key.startsWith("new")))) {
    const item: any = world.site.own.items[Number(row.key)];
    if (isHalf(row)) seen.push("half created");
    if (!items.some(({ id }) => id === item?.id)) yield "names a record that it did not create";
    else if (row.state === "done") {
      const wrong = Object.keys(row.after).find((name) => item[name] !== row.after[name]);
      if (wrong) yield `is done, with the wrong ${wrong}`;
    }
  }
  const earlier = job.job.kind === "retry" ? job.parent!.ledger.did("create").filter((one) => one.title === title) : [];
  const wanted = job.parent?.rows.filter(({ label }) => label === title).length ?? 0;
  if (items.length > 0 && earlier.length >= wanted && earlier.length > 0) yield "was retried, and created twice";
}
