import { type Clock, MINUTE } from "../../clock.ts";
import type { Attachment } from "../../config/files.ts";
import { message } from "../../messages/index.ts";
import {
  type CallOptions,
  type Failure,
  Listing,
  type ListOptions,
  type Ok,
  type Outcome,
  SiteError,
  type Sites,
  type Skill,
  siteOf,
} from "../../skills/index.ts";
import type { Values } from "../job.ts";
import { Gate } from "./gate.ts";

/** How often one request may be throttled before it is given up. */
export const MOST_THROTTLED = 60;
const PAUSES_AFTER_TROUBLE = [250, 500, 1000];
const LONGEST_WAIT_OF_A_PERSON = 15 * MINUTE;

interface ReadRules {
  site: string;
  /** The read gives up rather than wait out a `Retry-After` that ends later than this. */
  deadline: number;
  /** Whether a failure may pass by itself, so that asking again is worth it. */
  mayPass(failure: Failure): boolean;
}

/** A job pauses when its browser goes away, so only the site's own trouble is worth another try. */
function isSiteTrouble(failure: Failure): boolean {
  return failure.kind === "unclear" || (failure.kind === "unsent" && !failure.browser);
}

/** The requests that jobs and tools make in one profile. All that go to one site pass the same gate. */
export class Requests {
  readonly #gates = new Map<string, Gate>();
  /** The latest read that was given up because its site did not answer properly. */
  lastTrouble?: { error: SiteError; at: number };

  constructor(
    private readonly sites: Sites,
    private readonly clock: Clock,
    private readonly profile: string,
  ) {}

  /** Whether the profile's browser never repeats a write by itself. */
  get sendsOnce(): boolean {
    return this.sites.sendsOnce(this.profile);
  }

  gate(site: string): Gate {
    const gate = this.#gates.get(site) ?? new Gate(this.clock);
    this.#gates.set(site, gate);
    return gate;
  }

  /** Sends a write at once, and never again: the caller has passed the gate. */
  async write(
    skill: Skill,
    args: Values,
    options: Pick<CallOptions, "idempotencyKey" | "once">,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const site = siteOf(skill);
    const sentAt = this.clock.now();
    const outcome = await this.sites.call(skill, args, { profile: this.profile, site, signal, ...options });
    this.gate(site).note(outcome, sentAt);
    return outcome;
  }

  /** Reads for a job, and asks again after throttling or passing trouble. Throws SiteError when it gives up. */
  async read(skill: Skill, args: Values, signal: AbortSignal): Promise<Ok> {
    try {
      return await this.#read(skill, args, { site: siteOf(skill), deadline: Infinity, mayPass: isSiteTrouble }, signal);
    } catch (error) {
      if (error instanceof SiteError && isSiteTrouble(error.outcome))
        this.lastTrouble = { error, at: this.clock.now() };
      throw error;
    }
  }

  /** Like `read`, for a person who waits for the answer: it gives up on a long wait, and outlasts a lost browser. */
  readForPerson(skill: Skill, args: Values, site: string, signal: AbortSignal): Promise<Ok> {
    const deadline = this.clock.now() + LONGEST_WAIT_OF_A_PERSON;
    const mayPass = ({ kind }: Failure): boolean => kind === "unclear" || kind === "lost";
    return this.#read(skill, args, { site, deadline, mayPass }, signal);
  }

  list(skill: Skill, args: Values, options: ListOptions, signal: AbortSignal): Listing {
    return new Listing(skill, args, (page, pageArgs) => this.read(page, pageArgs, signal), options);
  }

  async screenshot(skill: Skill, signal: AbortSignal): Promise<Attachment> {
    const site = siteOf(skill);
    await this.gate(site).opened(signal);
    return await this.sites.screenshot(skill, { profile: this.profile, site, signal });
  }

  async #read(skill: Skill, args: Values, { site, deadline, mayPass }: ReadRules, signal: AbortSignal): Promise<Ok> {
    const gate = this.gate(site);
    let throttled = 0;
    let troubles = 0;
    for (;;) {
      while (!(await gate.slot(signal))) {
        if (gate.opensAt > deadline) throw stillThrottled(site);
        await gate.opened(signal);
      }
      const sentAt = this.clock.now();
      const outcome = await this.sites.call(skill, args, { profile: this.profile, site, signal });
      gate.note(outcome, sentAt);
      if (outcome.kind === "ok") return outcome;
      if (outcome.kind === "throttled" && ++throttled < MOST_THROTTLED && gate.opensAt <= deadline) continue;
      const pause = mayPass(outcome) ? PAUSES_AFTER_TROUBLE[troubles++] : undefined;
      if (pause === undefined) throw new SiteError(outcome);
      await this.clock.sleep(pause, signal);
    }
  }
}

function stillThrottled(site: string): SiteError {
  return new SiteError({ kind: "throttled", message: message("site.slowDown", { host: new URL(site).host }) });
}
