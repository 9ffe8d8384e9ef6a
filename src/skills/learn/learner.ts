import type { Page } from "puppeteer-core";
import { recordTraffic, type TrafficRecording } from "../../browser/traffic/index.ts";
import type { Clock } from "../../clock.ts";
import { PincerError } from "../../errors.ts";
import { siteOf } from "../binding.ts";
import type { Toolkit } from "../format/parse.ts";
import { readOk } from "../read.ts";
import type { Sites } from "../sites.ts";
import { type Drafts, draftsOf, type Survey, survey } from "./draft.ts";
import { draftSkill } from "./endpoints/skill.ts";
import { idOf, siteName } from "./names.ts";
import { type Read, tryRead } from "./trial.ts";

export interface Lesson extends Drafts {
  toolkit: Toolkit;
  /** The ids of the reads that were tried and work. */
  worked: string[];
  failed: { skill: string; reason: string }[];
}

/** Watches one tab while a person edits one item, then drafts skills and a recipe. It saves nothing. */
export class Learner {
  readonly #sites: Sites;
  readonly #clock: Clock;
  #recording?: TrafficRecording;

  constructor({ sites, clock }: { sites: Sites; clock: Clock }) {
    this.#sites = sites;
    this.#clock = clock;
  }

  get watching(): boolean {
    return this.#recording !== undefined;
  }

  /** Sees only what the page does from now on, so a list that is already open must be loaded again. */
  async start(page: Page): Promise<void> {
    await this.cancel();
    this.#recording = await recordTraffic(page);
  }

  async cancel(): Promise<void> {
    const recording = this.#recording;
    this.#recording = undefined;
    await recording?.stop();
  }

  /** Reads are tried at once, in the profile. A write is never sent. `name` begins every id. */
  async finish({ profile, signal, name }: { profile: string; signal: AbortSignal; name?: string }): Promise<Lesson> {
    const recording = this.#recording;
    if (!recording) throw new PincerError("No tab is being watched. Start learning first.");
    this.#recording = undefined;
    const seen = survey(await recording.stop(), name);
    const origin = (seen.edits[0]?.write.call ?? seen.endpoints[0]?.sample)?.route.origin;
    if (!origin) {
      throw new PincerError(
        "The tab made no call to a JSON API, so there is nothing to learn. Start again, load the list, and edit one " +
          "item. A site that loads a whole page at each step cannot be learned.",
      );
    }
    const tried = await tryReads(seen, (skill, args) =>
      readOk(this.#sites, this.#clock, skill, args, { profile, signal, site: siteOf(skill), fresh: true }),
    );
    signal.throwIfAborted();
    const { host, hostname } = new URL(origin);
    const toolkit = { id: idOf(name ?? siteName(hostname), "learned"), description: `Learned by watching ${host}.` };
    return { toolkit, ...draftsOf(seen), ...tried };
  }
}

/** Tries each read, and corrects its slots in the survey by what the site answers. */
async function tryReads({ endpoints, recording }: Survey, read: Read): Promise<Pick<Lesson, "worked" | "failed">> {
  const worked: string[] = [];
  const failed: Lesson["failed"] = [];
  for (const endpoint of endpoints.filter(({ sample }) => sample.effect === "read")) {
    const trial = await tryRead(draftSkill(endpoint, recording).skill, endpoint, read);
    if (trial.kind === "fails") {
      failed.push({ skill: endpoint.id, reason: trial.reason });
      continue;
    }
    worked.push(endpoint.id);
    for (const slot of trial.needs) slot.required = true;
    endpoint.pageSize = trial.pageSize;
  }
  return { worked, failed };
}
