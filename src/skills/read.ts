import { type Clock, MINUTE, SECOND } from "../clock.ts";
import type { Skill } from "./format/skill.ts";
import type { Arguments } from "./request/arguments.ts";
import { type CallOptions, type Ok, SiteError, type Sites } from "./sites.ts";

const MOST_THROTTLED = 20;
const LONGEST_THROTTLING = 15 * MINUTE;
const LONGEST_BACKOFF = 30 * SECOND;
const MOST_UNCLEAR = 3;
const PAUSE_AFTER_UNCLEAR = 250;

/** A read that waits out throttling and asks again after an unclear answer. Throws SiteError when it gives up. */
export async function readOk(
  sites: Sites,
  clock: Clock,
  skill: Skill,
  args: Arguments,
  options: CallOptions,
): Promise<Ok> {
  const deadline = clock.now() + LONGEST_THROTTLING;
  let throttled = 0;
  let unclear = 0;
  for (;;) {
    const outcome = await sites.call(skill, args, options);
    if (outcome.kind === "ok") return outcome;
    let wait = Infinity;
    if (outcome.kind === "throttled" && throttled < MOST_THROTTLED) {
      wait = outcome.retryAfterMs ?? Math.min(SECOND * 2 ** throttled, LONGEST_BACKOFF);
      throttled++;
    } else if ((outcome.kind === "unclear" || outcome.kind === "lost") && unclear < MOST_UNCLEAR) {
      wait = PAUSE_AFTER_UNCLEAR * 2 ** unclear++;
    }
    if (clock.now() + wait > deadline) throw new SiteError(outcome);
    await clock.sleep(wait, options.signal);
  }
}
