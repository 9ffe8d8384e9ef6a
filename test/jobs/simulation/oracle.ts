import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import type { Job, Preview, Row } from "../../../src/jobs/index.ts";
import { faultsOfCard } from "./card.ts";
import type { Fault, Faults } from "./faults.ts";
import { faultsOfReport } from "./report.ts";
import { type Answer, partsOf, type Site, verbOf } from "./site.ts";
import type { Item, Ledger } from "./store.ts";
import type { Time } from "./time.ts";
import type { Shape } from "./toolkit.ts";

/** Faults that may only delay a job. Without this, calling every row unknown would pass. */
const DELAYS: Fault[] = ["429", "throttling in a 200", "stale read", "expired login", "pause", "stopped gateway"];
/** No write may rest on a read that was heard longer ago. */
const OLDEST_READ = 10_000;

/** One job: what its card showed, what really happened, and what it says. */
export interface Case {
  job: Job;
  card: Row[];
  warnings: string[];
  ledger: Ledger;
  /** The ids that writes named, and the titles and SKUs of new items. */
  sent: Set<unknown>;
  rows: Row[];
  parent?: Case;
}

/** Holds what Pincer did, and what it says, against what really happened on the site. */
export class Oracle {
  readonly violations: string[] = [];
  /** How often each noteworthy ending was seen, to show that the schedules reach it. */
  readonly seen: string[] = [];
  readonly cases: Case[] = [];
  #retryAt = 0;
  #acceptsEmptying = false;
  readonly #reads: { at: number; item: Item }[] = [];

  constructor(readonly world: { shape: Shape; time: Time; site: Site; faults: Faults }) {}

  get #case() {
    return this.cases.at(-1)!;
  }

  /** Before the approval. */
  seesCard(job: Job, card: Row[], { warnings }: Preview) {
    const parent = this.cases.find((one) => one.job.id === job.parent);
    this.cases.push({ job, card, warnings, ledger: this.world.site.own.ledger, sent: new Set(), rows: [], parent });
    this.#acceptsEmptying = false;
    for (const fault of faultsOfCard(this.#case, this.world)) this.violations.push(`the card of ${job.id} ${fault}`);
  }

  hears({ method }: PageRequest, { retryAfter, body }: Answer) {
    const { time, shape } = this.world;
    if (retryAfter) this.#retryAt = Math.max(this.#retryAt, time.now + retryAfter * 1000);
    if (method !== "GET" && shape.reply !== "stored") return;
    for (const item of body.items ?? []) this.#reads.push({ at: time.now, item });
  }

  /** A gateway cannot hand on what it could not write down. */
  gatewayEnds() {
    if (this.world.faults.struck.has("full disk")) this.#retryAt = 0;
  }

  leaves(request: PageRequest) {
    const { time, site } = this.world;
    const { method, url } = request;
    if (time.now < this.#retryAt) this.violations.push(`a request left during Retry-After: ${method} ${url}`);
    if (method === "GET") return;
    if (site.current !== site.own) return void this.violations.push(`a write went to another store: ${request.body}`);
    for (const values of partsOf(request)) {
      for (const name of [values.id, values.title, values.sku]) this.#case.sent.add(name);
      const fault = values.id === undefined ? undefined : this.#faultOfWrite(verbOf(request), values);
      if (fault) this.violations.push(`row ${values.id} of ${this.#case.job.id} was written ${fault}: ${request.body}`);
    }
  }

  #faultOfWrite(verb: string, { id, stock, difference, price }: any) {
    const { job, card, ledger } = this.#case;
    if (id >= ledger.start.length && card.some(({ op }) => op === "create")) return undefined;
    const row = card.find(({ key, state }) => key === String(id) && state === "pending");
    if (!row || (verb === "remove") !== (row.op === "delete")) return "though it is not on the card";
    const step = Number(row.after.stock) - Number(row.before.stock);
    if (price !== undefined && price !== row.after.price) return "with a price that is not on the card";
    if (difference !== undefined && difference !== (step || 0)) return "with a difference that is not on the card";
    const reads = this.#reads
      .filter(({ at, item }) => item.id === id && at >= this.#oldestRead())
      .map(({ item }) => item)
      .filter((item) => stock === undefined || stock === item.stock + (step || 0))
      .filter((item) => price === undefined || item.price === row.before.price);
    if (reads.length === 0) return "on an old read";
    const isBegun = ledger.effects.some((effect) => effect.id === id);
    if (job.origin === "recipe" && !isBegun && !reads.some(({ active }) => active)) return "against the where";
    const isAsShown = (item: any) => ["price", "stock", "active"].every((name) => item[name] === row.before[name]);
    if (verb === "remove" && job.origin === "journal" && !reads.some(isAsShown)) return "though someone changed it";
  }

  /** On a site that has asked to slow down, a write also waits for its turn, but never out a Retry-After. */
  #oldestRead() {
    const { time, shape, faults } = this.world;
    const isPaced = faults.struck.has("429") || faults.struck.has("throttling in a 200");
    // The reading of a group may span a short wait.
    const isGroup = shape.batch > 1 || shape.read !== "one" || this.#case.card.some(({ op }) => op === "create");
    return Math.max(isPaced ? 0 : time.now - OLDEST_READ, this.#retryAt - (isGroup ? OLDEST_READ : 0));
  }

  /** Whenever the job has paused or ended. */
  seesRest({ pausedFor }: Job, rows: Row[]) {
    const emptied = rows.filter(({ state, lost }) => state === "done" && lost);
    if (!this.#acceptsEmptying && emptied.length > 1) this.violations.push("it went on after a field was emptied");
    if (pausedFor !== "emptied") return;
    this.#acceptsEmptying = true;
    this.seen.push("paused for an emptied field");
  }

  /** Once the job has ended, and every request has landed. */
  judge(job: Job, rows: Row[]) {
    const { shape, faults } = this.world;
    Object.assign(this.#case, { job, rows });
    const counts = { total: rows.length, pending: 0, done: 0, failed: 0, skipped: 0, unknown: 0 };
    for (const { state } of rows) counts[state === "sending" ? "pending" : state]++;
    if (!Bun.deepEquals(counts, job.counts)) this.violations.push("the counts are not those of the rows");
    const isRepeatHarmless = shape.takes === "absolute" && shape.batch === 1 && /action|update/.test(shape.job);
    const harmless = isRepeatHarmless ? [...DELAYS, "repeat by Chrome"] : DELAYS;
    if (faults.struck.isSubsetOf(new Set(harmless)) && counts.done < counts.total) {
      const row = rows.find(({ state }) => state !== "done");
      this.violations.push(`rows are not done, with nothing but delays: ${JSON.stringify(row)}`);
    }
    for (const fault of faultsOfReport(this.#case, this)) this.violations.push(`${job.id} (${job.kind}): ${fault}`);
    for (const { op = "update", state } of rows) this.seen.push(`${job.kind} ${state}`, `${op} ${state}`);
  }
}
