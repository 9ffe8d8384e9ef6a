import type { Clock } from "../../clock.ts";
import type { Attachment } from "../../config/files.ts";
import {
  type CallOptions,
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

export const MOST_THROTTLED = 60;
const PAUSES_AFTER_TROUBLE = [250, 500, 1000];

/** The requests that jobs make in one profile. All that go to one site pass the same gate. */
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

  /** Sends at once: the caller has passed the gate. */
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

  /** Reads past the cache, and asks again after throttling or passing trouble. Throws SiteError when it gives up. */
  async read(skill: Skill, args: Values, signal: AbortSignal): Promise<Ok> {
    const site = siteOf(skill);
    const gate = this.gate(site);
    let throttled = 0;
    let troubles = 0;
    for (;;) {
      await gate.pass(signal);
      const sentAt = this.clock.now();
      const outcome = await this.sites.call(skill, args, { profile: this.profile, site, signal, fresh: true });
      gate.note(outcome, sentAt);
      if (outcome.kind === "ok") return outcome;
      if (outcome.kind === "throttled" && ++throttled < MOST_THROTTLED) continue;
      const mayPass = outcome.kind === "unclear" || (outcome.kind === "unsent" && !outcome.browser);
      const pause = mayPass ? PAUSES_AFTER_TROUBLE[troubles++] : undefined;
      if (pause === undefined) {
        const error = new SiteError(outcome);
        if (mayPass) this.lastTrouble = { error, at: this.clock.now() };
        throw error;
      }
      await this.clock.sleep(pause, signal);
    }
  }

  list(skill: Skill, args: Values, options: ListOptions, signal: AbortSignal): Listing {
    return new Listing(skill, args, (page, pageArgs) => this.read(page, pageArgs, signal), options);
  }

  async screenshot(skill: Skill, signal: AbortSignal): Promise<Attachment> {
    const site = siteOf(skill);
    await this.gate(site).opened(signal);
    return await this.sites.screenshot(skill, { profile: this.profile, site, signal });
  }
}
