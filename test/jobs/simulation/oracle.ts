import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import type { Job, Row } from "../../../src/jobs/index.ts";
import type { Fault, Faults } from "./faults.ts";
import { type Answer, type Item, idOf, type Site } from "./site.ts";
import type { Time } from "./time.ts";
import { type Shape, STEP } from "./toolkit.ts";

/** Faults that may only delay a job. Without this, calling every row unknown would pass. */
const DELAYS: Fault[] = ["429", "throttling in a 200", "stale read", "expired login", "pause", "stopped gateway"];

/** Holds what Pincer did, and what it says, against what really happened on the site. */
export class Oracle {
  readonly violations: string[] = [];
  /** How often each noteworthy ending was seen, to show that the schedules reach it. */
  readonly seen: string[] = [];
  /** 1 in a job that adds, -1 in an undo. */
  direction = 1;
  #retryAt = 0;
  readonly #lastRead = new Map<number, { at: number; item: Item }>();

  constructor(
    private readonly shape: Shape,
    private readonly world: { time: Time; site: Site; faults: Faults },
  ) {}

  hears({ retryAfter, body }: Answer) {
    const { time } = this.world;
    if (retryAfter) this.#retryAt = Math.max(this.#retryAt, time.now + retryAfter * 1000);
    if (body.item) this.#lastRead.set(body.item.id, { at: time.now, item: body.item });
  }

  /** A gateway cannot hand on what it could not write down. */
  gatewayEnds() {
    if (this.world.faults.struck.has("full disk")) this.#retryAt = 0;
  }

  leaves({ method, url, body }: PageRequest) {
    const { time, site } = this.world;
    if (time.now < this.#retryAt) this.violations.push(`a request left during Retry-After: ${method} ${url}`);
    if (method === "GET") return;
    const id = idOf(url);
    site.ledgers[id]!.sent++;
    if (!this.shape.read) return;
    const read = this.#lastRead.get(id);
    const { stock } = JSON.parse(body!);
    if (!read || read.at < this.#retryAt) return void this.violations.push(`row ${id} was written on an old read`);
    if (this.direction === 1 && !read.item.active) this.violations.push(`row ${id} was written against the where`);
    if (stock !== undefined && stock !== read.item.stock + this.direction * STEP) {
      this.violations.push(`row ${id} was written on an old read: ${stock} on ${read.item.stock}`);
    }
  }

  /** Once the job has ended, and every request has landed. */
  judge(job: Job, rows: Row[]) {
    const { site, faults } = this.world;
    const counts = { total: rows.length, pending: 0, done: 0, failed: 0, skipped: 0, unknown: 0 };
    for (const { state } of rows) counts[state === "sending" ? "pending" : state]++;
    if (!Bun.deepEquals(counts, job.counts)) this.violations.push("the counts are not those of the rows");
    const harmless = this.shape.takes === "absolute" ? [...DELAYS, "repeat by Chrome"] : DELAYS;
    if (faults.struck.isSubsetOf(new Set(harmless)) && counts.done < counts.total) {
      this.violations.push("rows are not done, with nothing but delays");
    }
    for (const { id } of site.items) {
      const row = rows.find(({ key }) => key === String(id));
      for (const fault of this.#faultsOf(id, row, job)) {
        this.violations.push(`row ${id} of ${job.id} (${job.kind}) ${fault}: ${JSON.stringify(row)}`);
      }
      if (row) this.seen.push(`${job.kind} ${row.state}`);
    }
  }

  *#faultsOf(id: number, row: Row | undefined, job: Job) {
    const { takes, changes, conditional } = this.shape;
    const { site, faults } = this.world;
    const item = site.items[id]!;
    const { start, applied, sold, repriced, sent } = site.ledgers[id]!;
    const times = Math.round(((item.stock - start.stock) / STEP) * this.direction);
    const byChromeAlone = takes === "difference" && new Set(applied).size === 1;
    if (times > 1 && !byChromeAlone) yield "had its difference applied twice";
    if (times > 1 && byChromeAlone && row?.state !== "unknown") yield "hides a repeat by Chrome";
    if (times > 1) this.seen.push("doubled by Chrome");
    if ((takes === "difference" || conditional) && item.stock !== start.stock - sold + times * STEP * this.direction) {
      yield "lost a sale";
    }
    // Where someone else has since replaced all that the write did, the site holds no trace of it.
    const erased = item.deleted || (changes === "price" && repriced);
    switch (row?.state) {
      case "done":
        if (applied.length === 0) yield "is done, but was never written";
        if (changes !== "price" && times !== 1) yield "is done, with the wrong stock";
        // A repeat that lands after the check may be rounded where the first was not.
        if (changes !== "stock" && !repriced && applied.length === 1 && item.price !== row.after.price) {
          yield "is done, with the wrong price";
        }
        return;
      case "unknown":
        if (!row.reason) yield "is unknown for no reason";
        if (sent === 0 && !faults.struck.has("killed gateway") && !faults.struck.has("full disk")) {
          yield "is unknown, but was never sent";
        }
        return;
      case "sending":
        return yield "was left open";
      default:
        if (applied.length > 0 && !erased) yield `was written, but is ${row?.state ?? "not in the job"}`;
        if (row?.state === "pending" && job.state !== "cancelled") yield "was dropped";
        if (row?.state === "failed" && /slow down|logged|browser/.test(row.reason!))
          yield "failed for no fault of its own";
    }
  }
}
