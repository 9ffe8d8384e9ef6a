import type { Page } from "puppeteer-core";
import type { Browsers } from "../browser/connection/index.ts";
import type { AddressGuard } from "../browser/guard/index.ts";
import { within } from "../browser/page/index.ts";
import type { Exchange, TrafficRecording } from "../browser/traffic/index.ts";
import { type Clock, MINUTE, SECOND } from "../clock.ts";
import { InputError, PincerError } from "../errors.ts";
import { siteOf } from "../skills/binding.ts";
import type { SkillCaller } from "../skills/call/caller.ts";
import { type Skill, skillSchema } from "../skills/format/skill.ts";
import type { Evaluate } from "../skills/html/pages.ts";
import type { Arguments } from "../skills/request/arguments.ts";
import type { Ok, SiteOptions } from "../skills/sites.ts";
import type { Consult } from "./adviser.ts";
import type { Lesson } from "./lesson.ts";
import { type LiveForms, readLiveForms } from "./live-forms.ts";
import type { Read } from "./trial.ts";

export const WATCH_MINUTES = 30;
/** How long to wait for a save that is still on its way when the person finishes. */
const TIME_TO_SETTLE = 5 * SECOND;
const TIME_TO_START = 15 * SECOND;

interface Parts {
  sites: Pick<SkillCaller, "evaluator">;
  /** Makes a read at the site's pace, and throws if it fails. */
  read(skill: Skill, args: Arguments, options: SiteOptions): Promise<Ok>;
  browsers: Pick<Browsers, "hold" | "newPage">;
  guard: Pick<AddressGuard, "check" | "protect">;
  clock: Clock;
}

interface WatchedTab {
  page: Page;
  profile: string;
  /** Whether its calls count only where chat may open their address. */
  guarded: boolean;
  /** The agent makes the edit, as the first of those that it was asked for. */
  byAgent?: boolean;
}

type Taught = Lesson & { byAgent: boolean };

type Ending = "finished" | "cancelled" | "forgotten";

export interface Watch extends WatchedTab {
  ended: Promise<Ending>;
}

interface OpenWatch extends Watch {
  recording: TrafficRecording;
  end(how: Ending): Promise<void>;
}

/** Watches one tab for each person, then drafts a resource and a recipe. It saves nothing, and loads its parts at first use. */
export class Learner {
  readonly #watches = new Map<string, OpenWatch>();
  readonly #lessons = new Map<string, Taught>();

  constructor(private readonly parts: Parts) {}

  get busy(): boolean {
    return this.#watches.size > 0;
  }

  watchOf(person: string): Watch | undefined {
    return this.#watches.get(person);
  }

  /** Starts a watch. It sees only what the page does from now on, so a list that is already open must be loaded again. */
  async start(person: string, tab: WatchedTab): Promise<Watch> {
    const recording = await this.#record(tab.page);
    const hold = this.parts.browsers.hold(tab.profile);
    const { promise: ended, resolve } = Promise.withResolvers<Ending>();
    const timer = new AbortController();
    const end = async (how: Ending): Promise<void> => {
      if (timer.signal.aborted) return;
      timer.abort();
      this.#watches.delete(person);
      hold[Symbol.dispose]();
      resolve(how);
      await recording.stop();
    };
    const watch = { ...tab, ended, recording, end };
    void this.cancel(person);
    this.#watches.set(person, watch);
    this.parts.clock.sleep(WATCH_MINUTES * MINUTE, timer.signal).then(
      () => end("forgotten"),
      () => {},
    );
    return watch;
  }

  async cancel(person: string): Promise<void> {
    this.#lessons.delete(person);
    await this.#watches.get(person)?.end("cancelled");
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watches.keys()].map((person) => this.cancel(person)));
  }

  /**
   * Reads are tried at once; a write is never sent. After a failure the watch goes on. After a success only the drafts
   * are kept, and a second call gives them again.
   */
  async finish(person: string, { signal, consult }: { signal: AbortSignal; consult: Consult }): Promise<Taught> {
    const { sites } = this.parts;
    const watch = this.#watches.get(person);
    if (!watch) {
      const earlier = this.#lessons.get(person);
      if (earlier) return earlier;
      throw new InputError(
        `No tab is being watched: a watch ends after ${WATCH_MINUTES} minutes. Start learning again.`,
      );
    }
    const { lessonOf } = await import("./lesson.ts");
    const read: Read = (skill, args) =>
      this.parts.read(skill, args, { profile: watch.profile, signal, site: siteOf(skill) });
    const evaluatorOn = (site: string): Evaluate => {
      const home = skillSchema.parse({ id: "home", api: { method: "GET", baseUrl: site, path: "/" } });
      return sites.evaluator(home, { profile: watch.profile, signal, site });
    };
    const liveForms = (address: string): Promise<LiveForms> => this.#liveForms(watch, address);
    const drafts = await lessonOf(await this.#seenBy(watch), { read, evaluatorOn, liveForms, consult, signal });
    const lesson = { ...drafts, byAgent: watch.byAgent ?? false };
    if (this.#watches.get(person) === watch) this.#lessons.set(person, lesson);
    await watch.end("finished");
    return lesson;
  }

  async #liveForms({ profile, guarded }: WatchedTab, address: string): Promise<LiveForms> {
    const tab = await this.parts.browsers.newPage(profile, { background: true });
    try {
      if (guarded) await this.parts.guard.protect(tab);
      return await readLiveForms(tab, address);
    } finally {
      await tab.close().catch(() => {});
    }
  }

  async #record(page: Page): Promise<TrafficRecording> {
    const { recordTraffic } = await import("../browser/traffic/index.ts");
    const starting = recordTraffic(page);
    const recording = await within(this.parts.clock, TIME_TO_START, starting).catch(() => undefined);
    if (recording) return recording;
    starting.then((late) => late.stop()).catch(() => {});
    throw new PincerError("The tab does not answer. Close any dialog in it, or close the tab, and start again.");
  }

  /** The recording, without calls to addresses that chat may not open: a skill made of one would pass no guard later. */
  async #seenBy({ recording, guarded }: OpenWatch): Promise<Exchange[]> {
    await within(this.parts.clock, TIME_TO_SETTLE, recording.settled());
    const exchanges = recording.exchanges();
    if (!guarded) return exchanges;
    const originOf = ({ url }: Exchange): string => URL.parse(url)?.origin ?? "";
    const refused = new Set<string>();
    const origins = [...new Set(exchanges.map(originOf))];
    await Promise.all(origins.map((origin) => this.parts.guard.check(origin).catch(() => refused.add(origin))));
    return exchanges.filter((exchange) => !refused.has(originOf(exchange)));
  }
}
