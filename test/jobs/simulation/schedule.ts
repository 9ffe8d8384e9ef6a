import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import { MINUTE } from "../../../src/clock.ts";
import { PincerError } from "../../../src/errors.ts";
import type * as Product from "../../../src/jobs/index.ts";
import { isDiskError } from "../../../src/jobs/journal/disk.ts";
import { SkillCaller } from "../../../src/skills/index.ts";
import { quietLog } from "../../support/basics.ts";
import { Chrome } from "./chrome.ts";
import { Disk } from "./disk.ts";
import { Faults } from "./faults.ts";
import { Oracle } from "./oracle.ts";
import { idOf, Site } from "./site.ts";
import { Dice, Time } from "./time.ts";
import { bundleFor, type Shape } from "./toolkit.ts";

const BY = { asker: "owner", conversation: "chat", profile: "default" };

/** One seed's story: a job, then perhaps its retry and its undo, with a person who mends what pauses them. */
export class Schedule {
  readonly time = new Time();
  readonly dice: Dice;
  readonly faults: Faults;
  readonly shape: Shape;
  readonly site: Site;
  readonly oracle: Oracle;
  readonly #chrome: Chrome;
  readonly #disks: Disk[] = [];
  #gateway!: { jobs: Product.Jobs; disk: Disk; alive: boolean; stopping?: boolean };
  #running = "";

  constructor(
    seed: number,
    private readonly product: typeof Product,
  ) {
    const dice = new Dice(seed);
    this.dice = dice;
    this.faults = new Faults(dice);
    this.shape = {
      takes: dice.pick(["absolute", "difference"]),
      changes: dice.pick(["stock", "stock", "both", "both", "price"]),
      read: dice.chance(0.7),
      idempotencyKey: dice.chance(0.3),
      conditional: dice.chance(0.25),
      replyHasRecord: dice.chance(0.5),
    };
    this.site = new Site(dice.between(2, 6), this.shape, this);
    this.oracle = new Oracle(this.shape, this);
    this.#chrome = new Chrome(this);
  }

  async run() {
    const { dice } = this;
    this.#boot();
    const request = { ...BY, bundle: bundleFor(this.shape), inputs: {}, concurrency: dice.between(1, 4) };
    const first = await this.#seeThrough(this.#gateway.jobs.plan(request));
    const { done, failed, skipped } = first.counts;
    if (failed + skipped > 0 && dice.chance(0.5)) await this.#seeThrough(this.#gateway.jobs.retry(first.id, BY));
    this.oracle.direction = -1;
    if (done > 0 && dice.chance(0.4)) await this.#seeThrough(this.#gateway.jobs.undo(first.id, BY));
    for (const { db } of this.#disks) db.$client.close();
    return this;
  }

  /** Between any two steps of a job, the world may turn on it. */
  onTraffic({ url }: PageRequest) {
    const { faults, dice, site, time } = this;
    const { jobs, disk, alive, stopping } = this.#gateway;
    const soon = (act: () => void) => time.after(dice.pick([0, 0, 30, 1500]), act);
    if (faults.strike("change by someone else")) {
      const how = dice.pick(["sale", "sale", "sale", "sale", "price", "withdrawal", "deletion"] as const);
      site.meddle(idOf(url) || dice.between(0, site.items.length - 1), how);
    }
    if (faults.strike("lost browser")) this.#chrome.connected = false;
    if (!alive || stopping) return;
    if (dice.chance(0.05)) disk.flushByChance();
    if (faults.strike("full disk")) disk.setFull(true);
    if (faults.strike("pause")) {
      soon(() => this.#tap("pause"));
      if (dice.chance(0.5)) soon(() => this.#tap("resume"));
    }
    if (faults.strike("cancel")) soon(() => this.#tap("cancel"));
    if (faults.strike("killed gateway")) this.#restart(dice.pick(disk.survivors()));
    else if (faults.strike("stopped gateway")) {
      this.#gateway.stopping = true;
      void jobs.stop().then(() => this.#restart(disk.survivors().at(-1)));
    }
  }

  #boot(image?: Uint8Array) {
    const disk = new Disk(image);
    const isAlive = (): boolean => gateway.alive;
    const clock = this.time.clock(isAlive);
    const sites = new SkillCaller({ siteTabs: this.#chrome.tabs(isAlive) as any, clock, env: {} });
    const events = new this.product.Events(disk.db, clock, quietLog);
    const jobs = new this.product.Jobs({ db: disk.db, sites, events, clock, timezone: "UTC", log: quietLog });
    const gateway = { jobs, disk, alive: true };
    this.#gateway = gateway;
    this.#disks.push(disk);
    jobs.start();
  }

  #restart(image?: Uint8Array) {
    this.#gateway.alive = false;
    this.oracle.gatewayEnds();
    this.time.after(this.dice.pick([20, 1000, MINUTE]), () => this.#boot(image));
  }

  /** A button may be stale, or meet the full disk. Either way the person is told so. */
  #tap(button: "pause" | "resume" | "cancel") {
    const { jobs, alive, stopping } = this.#gateway;
    try {
      if (alive && !stopping) jobs[button](this.#running);
    } catch (error) {
      if (!(error instanceof PincerError) && !isDiskError(error)) throw error;
    }
  }

  async #seeThrough(planning: Promise<Product.Job>) {
    const { time, dice, faults, site } = this;
    const { id, state } = await time.wait(planning);
    site.openLedgers();
    this.#running = id;
    if (state === "planned") this.#gateway.jobs.approve(id, "owner");
    faults.budget = dice.between(2, 25);
    for (let resumes = 0; ; resumes++) {
      if (resumes > 100) throw new Error(`It keeps pausing: ${this.#gateway.jobs.get(id).reason}`);
      await time.runUntil(() => this.#isAtRest());
      if (this.product.hasEnded(this.#gateway.jobs.get(id))) break;
      await time.pass(dice.pick([10, 2000, 5 * MINUTE]));
      this.#mend();
      this.#tap("resume");
    }
    faults.budget = 0;
    await time.pass(5 * MINUTE);
    this.#mend();
    const { jobs } = this.#gateway;
    const job = await time.wait(jobs.settled(id));
    this.oracle.judge(job, jobs.rows(id));
    return job;
  }

  #isAtRest() {
    const { jobs, disk, alive, stopping } = this.#gateway;
    return alive && !stopping && (!jobs.busy() || (disk.isFull && jobs.get(this.#running).state === "paused"));
  }

  #mend() {
    this.site.loggedIn = true;
    this.#chrome.connected = true;
    this.#gateway.disk.setFull(false);
  }
}
