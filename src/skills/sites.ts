import type { Attachment } from "../config/files.ts";
import { PincerError } from "../errors.ts";
import { message, type Text } from "../messages/index.ts";
import type { Skill } from "./format/skill.ts";
import type { Arguments } from "./request/arguments.ts";

export interface Ok {
  kind: "ok";
  status: number;
  data: unknown;
  headers: Record<string, string>;
  /** The address that answered. */
  url?: string;
}

export type Failure =
  | { kind: "throttled"; retryAfterMs?: number; message: Text }
  /** `remedy` is for a caller that offers none of its own, as a paused job does. */
  | { kind: "logged_out"; message: Text; remedy?: Text }
  | { kind: "conflict"; message: Text }
  /** The message holds the site's own words. `changed`: the page is no longer what the skill describes. */
  | { kind: "refused"; status: number; message: Text; changed?: boolean }
  /** A time-out, a 5xx or a dropped connection: the site may have acted. `unavailable`: a 502 or 503. */
  | { kind: "unclear"; message: Text; unavailable?: true }
  /** The request certainly never left: there is no browser, or the site cannot be reached. */
  | { kind: "unsent"; message: Text; browser: boolean }
  /** The browser went away with the request in flight. */
  | { kind: "lost"; message: Text };

/** A reply as it came. It holds the page's tokens, so it never leaves `skills/`. */
export interface WebPage {
  status: number;
  url: string;
  redirected: boolean;
  contentType: string;
  html: string;
}

/** `staleToken`: a write was turned away, and the page has had new tokens since. Another attempt may work. */
export type Outcome = (Ok | Failure) & { staleToken?: boolean; page?: WebPage };

export interface SiteOptions {
  profile: string;
  site: string;
  signal: AbortSignal;
}

export interface CallOptions extends SiteOptions {
  idempotencyKey?: string;
  /** This write is unsafe to repeat. Where `sendsOnce` holds, it leaves once, and a lost answer is `unclear`. */
  once?: boolean;
}

/** How the layers above call sites. `SkillCaller` is the real one. */
export interface Sites {
  /** Waits for the skill's rate limit, and never repeats a write. */
  call(skill: Skill, args: Arguments, options: CallOptions): Promise<Outcome>;
  /** Whether the profile's browser can keep the promise of `once`. Any other may repeat a write by itself. */
  sendsOnce(profile: string): boolean;
  /** The skill's page, freshly loaded. */
  screenshot(skill: Skill, options: SiteOptions): Promise<Attachment>;
}

export class SiteError extends PincerError {
  constructor(readonly outcome: Failure) {
    super(
      "remedy" in outcome
        ? message("site.withAdvice", { failure: outcome.message, advice: outcome.remedy })
        : outcome.message,
    );
  }
}
