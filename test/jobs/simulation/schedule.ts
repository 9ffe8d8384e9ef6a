import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import { MINUTE } from "../../../src/clock.ts";
import { PincerError } from "../../../src/errors.ts";
import type * as Product from "../../../src/jobs/index.ts";
import { isDiskError } from "../../../src/jobs/journal/disk.ts";
import { SkillCaller } from "../../../src/skills/index.ts";
import { quietLog } from "../../support/basics.ts";
import { Chrome } from "./chrome.ts";
import { Disk } from "./disk.ts";
import { type Fault, Faults } from "./faults.ts";
import { Oracle } from "./oracle.ts";
import { settlementOf } from "./settling.ts";
import { idsIn, partsOf, Site, verbOf } from "./site.ts";
import { Dice, Time } from "./time.ts";
import { bundleFor, type Shape, shapeFrom } from "./toolkit.ts";

const BY = { asker: "owner", conversation: "chat", profile: "default" };

/** Narrows a seed's choices, so that a rare meeting of faults comes soon. */
export interface Focus extends Partial<Shape> {
  faults?: Fault[];
}

/** One seed's story: a job, then perhaps its retry, its undo and the retry of that, with a person who mends what pauses them. */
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
  #isPlanning = false;
  /** A copy of the database that will be put back before the job's story ends. */
  #backup: Uint8Array | undefined;

  constructor(
    seed: number,
    private readonly product: typeof Product,
    { faults, ...shape }: Focus = {},
  ) {
    const dice = new Dice(seed);
    this.dice = dice;
    this.faults = new Faults(dice, faults);
    this.shape = { ...shapeFrom(dice), ...shape };
    this.site = new Site(dice.between(2, 6), this.shape, this);
    this.oracle = new Oracle(this);
    this.#chrome = new Chrome(this);
  }

  async run() {
    const { dice, site } = this;
    this.#boot();
    const bundle = bundleFor(this.shape, site.own.items.length);
    this.#isPlanning = true;
    const request = { ...BY, bundle, inputs: {}, concurrency: dice.between(1, 4) };
    const first = await this.#seeThrough(this.#gateway.jobs.plan(request));
    const undo = dice.chance(0.5) ? await this.#follow("undo", first) : undefined;
    if (dice.chance(0.6)) await this.#follow("retry", undo ?? first);
    for (const { db } of this.#disks) db.$client.close();
    return this;
  }

  async #follow(kind: "undo" | "retry", parent: Product.Job) {
    const { dice, site, oracle } = this;
    const { jobs } = this.#gateway;
    const last = oracle.cases.at(-1)!;
    for (const row of dice.chance(0.5) ? jobs.rows(parent.id, { states: ["unknown"] }) : []) {
      const state = settlementOf(row, last, this);
      if (state) jobs.settle(parent.id, row.key, state, "owner");
      if (state) oracle.seen.push(`settled as ${state}`);
    }
    last.rows = jobs.rows(parent.id);
    if (!jobs.offers(parent.id).includes(kind)) return undefined;
    site.current = site.own;
    this.faults.budget = 1;
    // A recipe's retry is planned afresh, and its card names the rows of whichever store that is.
    if (kind === "undo" || parent.kind === "undo") this.#maySwitchStore(this.shape.job === "delete");
    this.faults.budget = 0;
    return await this.#seeThrough(jobs[kind](parent.id, BY));
  }

  /** Between any two steps of a job, the world may turn on it. */
  onTraffic(request: PageRequest) {
    const { faults, dice, time } = this;
    const { jobs, disk, alive, stopping } = this.#gateway;
    const soon = (act: () => void) => time.after(dice.pick([0, 0, 30, 1500]), act);
    if (this.#isPlanning) return this.#mayShiftList();
    this.#mayMeddle(request);
    if (faults.strike("lost browser")) this.#chrome.connected = false;
    if (!alive || stopping) return;
    if (dice.chance(0.05)) disk.flushByChance();
    if (!this.#backup && faults.strike("restored backup")) this.#backup = disk.survivors().at(-1);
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

  #mayShiftList() {
    const { faults, dice, site } = this;
    faults.budget = 1;
    if (site.own.live.length > 2 && faults.strike("shifting list")) {
      site.own.meddle(dice.pick(site.own.live).id, dice.pick(["sale", "sale", "deletion"]));
    }
    faults.budget = 0;
  }

  #mayMeddle(request: PageRequest) {
    const { faults, dice, site, shape } = this;
    const { start } = site.own.ledger;
    if (faults.strike("change by someone else")) {
      const how = dice.pick(["sale", "sale", "sale", "sale", "price", "withdrawal", "deletion"] as const);
      const named = idsIn(request).filter((id) => id < start.length);
      site.own.meddle(named.length > 0 ? dice.pick(named) : dice.pick(start).id, how);
    }
    const { sku } = verbOf(request) === "create" && shape.unique ? dice.pick(partsOf(request)) : { sku: undefined };
    if (sku && !site.own.live.some((item) => item.sku === sku) && faults.strike("rival with the same SKU")) {
      site.own.add({ sku, title: "Rival", price: 3 });
    }
  }

  /** The person signs in anew, while nothing runs. A record that is still to be created cannot show the difference. */
  #maySwitchStore(creates = this.oracle.cases.at(-1)!.card.some(({ op }) => op === "create")) {
    const { faults, site } = this;
    site.current = !creates && faults.strike("switched store") ? site.other : site.own;
  }

  #boot(image?: Uint8Array, isBackup = false) {
    const disk = new Disk(image);
    const isAlive = (): boolean => gateway.alive;
    const clock = this.time.clock(isAlive);
    const sites = new SkillCaller({ siteTabs: this.#chrome.tabs(isAlive) as any, clock, env: {} });
    const events = new this.product.Events(disk.db, clock, quietLog);
    const jobs = new this.product.Jobs({ db: disk.db, sites, events, clock, timezone: "UTC", log: quietLog });
    const gateway = { jobs, disk, alive: true };
    this.#gateway = gateway;
    this.#disks.push(disk);
    if (isBackup) jobs.afterRestore();
    jobs.start();
  }

  #restart(image?: Uint8Array) {
    this.#gateway.alive = false;
    this.oracle.gatewayEnds();
    this.time.after(this.dice.pick([20, 1000, MINUTE]), () => {
      this.#maySwitchStore();
      this.#boot(image);
    });
  }

  /** A button may be stale, or meet the full disk. Either way the person is told so. */
  #tap(button: "pause" | "resume" | "cancel") {
    const { jobs, alive, stopping } = this.#gateway;
    const id = this.#running;
    try {
      if (alive && !stopping && button === "resume") this.oracle.seesRest(jobs.get(id), jobs.rows(id));
      if (alive && !stopping) jobs[button](id);
    } catch (error) {
      if (!(error instanceof PincerError) && !isDiskError(error)) throw error;
    }
  }

  async #seeThrough(planning: Promise<Product.Job>) {
    const { time, dice, faults, site, oracle } = this;
    const planned = await time.wait(planning);
    const { id } = planned;
    this.#isPlanning = false;
    site.own.openLedger();
    site.locked.clear();
    oracle.seesCard(planned, this.#gateway.jobs.rows(id), this.#gateway.jobs.preview(id));
    // A read that lags shows nothing from before the card.
    await time.pass(5000);
    this.#running = id;
    faults.budget = dice.between(2, 25);
    if (site.current === site.own && dice.chance(0.3)) this.#maySwitchStore();
    if (planned.state === "planned") this.#gateway.jobs.approve(id, "owner");
    await this.#untilEnded();
    while (this.#backup) {
      const backup = this.#backup;
      this.#gateway.alive = false;
      this.#boot(backup, true);
      this.#backup = undefined;
      faults.budget = dice.between(0, 5);
      await this.#untilEnded();
    }
    const { jobs } = this.#gateway;
    const job = await time.wait(jobs.settled(id));
    oracle.judge(job, jobs.rows(id));
    return job;
  }

  /** Also waits for the requests that land late. */
  async #untilEnded() {
    const { time, dice, faults, oracle } = this;
    const id = this.#running;
    for (let resumes = 0; ; resumes++) {
      if (resumes > 100) throw new Error(`It keeps pausing: ${this.#gateway.jobs.get(id).reason}`);
      await time.runUntil(() => this.#isAtRest());
      const job = this.#gateway.jobs.get(id);
      oracle.seesRest(job, this.#gateway.jobs.rows(id));
      // A backup may be put back while its job is paused, or after it has ended.
      if (this.product.hasEnded(job) || (this.#backup && !this.#gateway.jobs.busy() && dice.chance(0.3))) break;
      await time.pass(dice.pick([10, 2000, 5 * MINUTE]));
      if (this.#gateway.alive && !this.#gateway.jobs.busy()) this.#maySwitchStore();
      this.#mend();
      this.#tap("resume");
    }
    faults.budget = 0;
    await time.pass(5 * MINUTE);
    this.#mend();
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
