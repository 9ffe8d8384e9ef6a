import type { Fetched, PageRequest, Reply, SiteTabs } from "../../browser/fetch/index.ts";
import { type Clock, untilAborted } from "../../clock.ts";
import type { Attachment } from "../../config/files.ts";
import type { Environment } from "../../config/home.ts";
import { mask, rememberSecrets, secretsInAddress } from "../../config/mask.ts";
import { InputError } from "../../errors.ts";
import { message, type Text, worded } from "../../messages/index.ts";
import type { Skill } from "../format/skill.ts";
import { HtmlCaller } from "../html/caller.ts";
import type { Evaluate } from "../html/pages.ts";
import { withFileData } from "../reply/files.ts";
import { isLoginAddress } from "../reply/login-page.ts";
import { loggedOut, outcomeOf } from "../reply/outcome.ts";
import type { Arguments } from "../request/arguments.ts";
import { buildRequest, type SkillRequest } from "../request/build.ts";
import { isWrite } from "../risk.ts";
import { type CallOptions, type Failure, type Outcome, SiteError, type SiteOptions, type Sites } from "../sites.ts";
import { ExactValues } from "./exact-values.ts";
import { pageTokensOf, pageUrlOf, sitePageOf } from "./page.ts";
import { RateLimits } from "./rate-limits.ts";
import { Secrets } from "./secrets.ts";

const READ_AS = { json: "text", text: "text", csv: "bytes", blob: "file", html: "text" } as const;

interface Attempt extends Fetched {
  outcome: Outcome;
  secrets: string[];
  /** The skill's page has sent the browser to a login. */
  atLogin: boolean;
}

interface SecretHeaders {
  headers: Record<string, string>;
  secrets: string[];
}

/** Calls skills from inside the browser, with its logins. */
export class SkillCaller implements Sites {
  readonly #limits: RateLimits;
  readonly #secrets: Secrets;
  readonly #html: HtmlCaller;
  /** Each profile, site and skill for which a call has worked since the start. */
  readonly #worked = new Set<string>();
  readonly #valuesByOrigin = new Map<string, ExactValues>();

  constructor(private readonly parts: { siteTabs: SiteTabs; clock: Clock; env: Environment }) {
    this.#limits = new RateLimits(parts.clock);
    this.#secrets = new Secrets(parts.env, parts.clock);
    const send = this.#call.bind(this);
    this.#html = new HtmlCaller({ send, evaluator: this.evaluator.bind(this) }, parts.clock);
  }

  async call(skill: Skill, args: Arguments, options: CallOptions): Promise<Outcome> {
    const { site, signal, idempotencyKey = crypto.randomUUID() } = options;
    const built = await buildRequest(skill, args, { site, idempotencyKey });
    const values = this.#valuesOf(new URL(built.url));
    if (isWrite(skill) && values.isMasked(args)) throw new InputError(message("browser.maskedText"));
    const request = values.withNumbers(built, skill, args);
    try {
      const isHtml = skill.response.type === "html";
      const calling = isHtml ? this.#html.call(skill, args, request, options) : this.#call(skill, request, options);
      // Once a write has left, its answer is worth waiting for.
      const outcome = await (isWrite(skill) ? calling : untilAborted(calling, signal));
      const { host } = new URL(request.url);
      const key = `${options.profile} ${host} ${skill.id}`;
      if (outcome.kind === "ok") this.#worked.add(key);
      // A job needs a site's data exactly, but the words of a failure are only ever shown.
      return outcome.kind === "ok" ? outcome : mask(this.#worked.has(key) ? outcome : asNeverSignedIn(outcome, host));
    } catch (error) {
      if (error instanceof SiteError) return error.outcome;
      throw error;
    }
  }

  /** Runs functions in the tab from which the skill's calls are made, out of sight of the page's scripts. */
  evaluator(skill: Skill, { profile, site, signal }: SiteOptions): Evaluate {
    const page = sitePageOf(skill, profile, site, new URL(skill.api.baseUrl ?? site), false);
    return (work, argument) => this.parts.siteTabs.evaluate(page, work, argument, signal);
  }

  sendsOnce(profile: string): boolean {
    return this.parts.siteTabs.sendsOnce(profile);
  }

  screenshot(skill: Skill, { profile, site, signal }: SiteOptions): Promise<Attachment> {
    return this.parts.siteTabs.screenshot(profile, pageUrlOf(skill, site), signal);
  }

  async #call(skill: Skill, request: SkillRequest, options: CallOptions): Promise<Outcome> {
    let attempt = await this.#attempt(skill, request, options);
    if (mayBeStaleToken(skill, attempt)) {
      attempt.retire();
      if (isWrite(skill)) return await this.#renewTokens(skill, request, options, attempt);
      const second = await this.#attempt(skill, request, options, attempt);
      attempt = second.result.kind === "same_tokens" ? { ...second, outcome: attempt.outcome } : second;
    }
    const outcome = finalOutcome(skill, attempt, new URL(request.url).host);
    // After the next login, the page must be loaded anew.
    if (outcome.kind === "logged_out") attempt.retire();
    return outcome.kind === "ok" && attempt.result.kind === "reply"
      ? withFileData(skill, outcome, attempt.result)
      : outcome;
  }

  /**
   * Loads fresh tokens after a refused write, and does not send it again. The refusal may answer Chrome's own repeat of
   * a write that was carried out and used up its token, so only the job may retry, once it has seen the row unchanged.
   */
  async #renewTokens(skill: Skill, request: SkillRequest, options: CallOptions, refused: Attempt): Promise<Outcome> {
    const probe = await this.#attempt(skill, request, options, refused).catch(() => undefined);
    const outcome = finalOutcome(skill, { ...refused, atLogin: probe?.atLogin ?? false }, new URL(request.url).host);
    const hopeless = probe?.result.kind === "same_tokens" || (probe?.atLogin && outcome.kind === "logged_out");
    if (!hopeless) return { ...outcome, staleToken: true };
    if (outcome.kind === "logged_out") probe.retire();
    return outcome;
  }

  /** Makes one request. After a `refused` attempt, it sends a read only if a token has changed, and a write never. */
  async #attempt(skill: Skill, request: SkillRequest, options: CallOptions, refused?: Attempt): Promise<Attempt> {
    const { profile, site, signal } = options;
    const url = new URL(request.url);
    const { headers, secrets } = await this.#secretHeaders(skill, url, refused?.secrets ?? []);
    const page = sitePageOf(skill, profile, site, url, secrets.length > 0);
    const sameSecrets = secrets.every((secret) => refused?.secrets.includes(secret));
    const tokens = pageTokensOf(skill, page.url);
    rememberSecrets([...secrets, ...secretsInAddress(url)]);
    const pageRequest: PageRequest = {
      ...request,
      headers: { ...request.headers, ...headers },
      tokens,
      withoutCookies: secrets.length > 0 && tokens.length === 0,
      timeoutMs: skill.api.timeout,
      read: READ_AS[skill.response.type],
      unlessTokenMark: sameSecrets && refused?.result.kind === "reply" ? refused.result.tokenMark : undefined,
      once: options.once,
      onlyTokens: refused !== undefined && isWrite(skill),
    };
    const { rateLimit } = skill.meta;
    using _ = rateLimit && (await this.#limits.enter(`${profile} ${url.origin} ${skill.id}`, rateLimit, signal));
    const fetched = await this.parts.siteTabs.fetch(page, pageRequest, signal);
    if (fetched.result.kind === "reply" && !fetched.result.binary) this.#valuesOf(url).note(fetched.result.body ?? "");
    const outcome = outcomeOf(fetched.result, { skill, host: url.host, now: this.parts.clock.now() });
    const atLogin = isLoginAddress(fetched.landedAt ?? "") && !isLoginAddress(page.url);
    return { ...fetched, outcome, secrets, atLogin };
  }

  #valuesOf({ origin }: URL): ExactValues {
    const values = this.#valuesByOrigin.get(origin) ?? new ExactValues();
    this.#valuesByOrigin.set(origin, values);
    return values;
  }

  async #secretHeaders(skill: Skill, url: URL, refused: string[]): Promise<SecretHeaders> {
    const headers: Record<string, string> = {};
    const secrets: string[] = [];
    for (const [header, auth] of Object.entries(skill.api.auth)) {
      const { secret, optional, oauth, prefix = oauth ? "Bearer " : "" } = auth;
      if (secret === undefined || (optional && !this.#secrets.has(secret))) continue;
      const value = await this.#secrets.valueFor(secret, oauth, url, refused);
      headers[header.toLowerCase()] = prefix + value;
      secrets.push(value);
    }
    return { headers, secrets };
  }
}

/** A refusal that a stale token could have caused. For a write, only one that shows that nothing was changed. */
function mayBeStaleToken(skill: Skill, { result, outcome }: Attempt): boolean {
  if (result.kind !== "reply") return false;
  if (outcome.kind === "logged_out") return !isWrite(skill) || (result.status === 401 && !result.redirected);
  return outcome.kind === "refused" && blamesToken(result, worded(outcome.message));
}

/** Rewords "logged out" as "not signed in", for a skill that has not worked yet. */
function asNeverSignedIn(failure: Failure, host: string): Failure {
  const reword = (text: Text): Text => {
    if (typeof text !== "object" || !("code" in text)) return text;
    if (text.code === "site.loggedOut") return message("browser.notSignedIn", { host });
    const first = text.params?.failure;
    return typeof first === "object" ? message(text.code, { ...text.params, failure: reword(first) }) : text;
  };
  return { ...failure, message: reword(failure.message) };
}

function blamesToken({ status, tokenMark }: Reply, words: string): boolean {
  if (status === 400) return /[cx]srf|nonce|forgery/i.test(words);
  return status === 403 || status === 419 || (status === 422 && tokenMark !== "");
}

/** Tells a refused key from a logout, and a logout from the failures that it can look like. */
function finalOutcome(skill: Skill, { result, outcome, atLogin, secrets }: Attempt, host: string): Outcome {
  if (secrets.length > 0) {
    if (outcome.kind !== "logged_out") return outcome;
    const names = Object.values(skill.api.auth).flatMap(({ secret }) => (secret ? `PINCER_SECRET_${secret}` : []));
    return { kind: "logged_out", message: message("site.keyRefused", { host, names: names.join(" and ") }) };
  }
  // An intranet site that sends every request to its login gives the tab no page from which Chrome allows a call.
  if (atLogin && result.kind === "dropped" && !isWrite(skill)) return loggedOut(host);
  // Many sites check the token before the login, and so answer a browser that is logged out with a plain refusal.
  return atLogin && outcome.kind === "refused" && [403, 419].includes(outcome.status) ? loggedOut(host) : outcome;
}
