import type { Clock } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import type { FormFormat } from "../format/html.ts";
import type { Skill } from "../format/skill.ts";
import { textOf } from "../json.ts";
import { loggedOut } from "../reply/outcome.ts";
import { matchesOf, wordsOf } from "../reply/words.ts";
import { type Arguments, checkArguments } from "../request/arguments.ts";
import type { SkillRequest } from "../request/build.ts";
import { isWrite } from "../risk.ts";
import { type CallOptions, type Outcome, SiteError, type WebPage } from "../sites.ts";
import { formRecord } from "./controls.ts";
import { type Browser, type OpenForm, Pages } from "./pages.ts";
import { FormPost } from "./post.ts";
import { Turns } from "./turns.ts";

/** A job reads a row just before it writes it. That form is as fresh as another, and has the version that was checked. */
const FRESH_MS = 500;

interface Session {
  turns: Turns;
  /** The form that was read last, while no other page has been asked for since: a site may renew its token each time. */
  latest?: { url: string; at: number; open: OpenForm };
  requests: number;
}

/** Calls the skills whose replies are web pages, and gives their lists and forms as records. */
export class HtmlCaller {
  readonly #sessions = new Map<string, Session>();

  constructor(
    private readonly browser: Browser,
    private readonly clock: Clock,
  ) {}

  call(skill: Skill, given: Arguments, request: SkillRequest, options: CallOptions): Promise<Outcome> {
    const name = `${options.profile} ${new URL(request.url).origin}`;
    const session = this.#sessions.get(name) ?? { turns: new Turns(), requests: 0 };
    this.#sessions.set(name, session);
    const pages = new Pages(this.browser, skill, options);
    const args = checkArguments(skill, given);
    const { list, form } = skill.html ?? {};
    if (form && isWrite(skill)) return session.turns.post(() => this.#post(session, pages, form, request, args));

    return session.turns[isWrite(skill) ? "post" : "read"](async () => {
      session.latest = undefined;
      const turn = ++session.requests;
      if (list) {
        const { page, data } = await pages.list(request, list);
        return { kind: "ok", status: page.status, headers: {}, url: page.url, data };
      }
      if (!form) return plainCall(pages, request);
      const keys = keysOf(skill, args);
      const open = await pages.openForm(request, form, Object.values(keys).map(textOf));
      if (turn === session.requests) session.latest = { url: request.url, at: this.clock.now(), open };
      const data = { ...formRecord(open.form, form), ...keys };
      return { kind: "ok", status: open.page.status, headers: {}, url: open.page.url, data };
    });
  }

  async #post(
    session: Session,
    pages: Pages,
    format: FormFormat,
    request: SkillRequest,
    args: Arguments,
  ): Promise<Outcome> {
    const { latest } = session;
    session.latest = undefined;
    const keys = Object.values(keysOf(pages.skill, args)).map(textOf);
    const isFresh = latest?.url === request.url && !format.selector && this.clock.now() - latest.at < FRESH_MS;
    const open = isFresh ? latest.open : await pages.openForm(request, format, keys).catch(beforeAnyWrite);
    return new FormPost(pages, format, open, { request, keys }, args).send();
  }
}

/** The arguments that name the record. */
function keysOf({ parameters }: Skill, args: Arguments): Arguments {
  const keys = parameters.filter(({ location, required }) => location === "path" || (location === "query" && required));
  return Object.fromEntries(keys.map(({ name }) => [name, args[name]]));
}

/** Rethrows a failure to fetch a write's form as one in which nothing was sent. */
function beforeAnyWrite(error: unknown): never {
  if (!(error instanceof SiteError)) throw error;
  const { outcome } = error;
  if (outcome.kind === "refused" && !outcome.changed) throw new InputError(outcome.message);
  if (outcome.kind !== "unclear" && outcome.kind !== "lost") throw error;
  throw new SiteError({ kind: "unsent", browser: outcome.kind === "lost", message: outcome.message });
}

/** Sends a request of the skill's own making, which a site answers with a page or a piece of one. */
async function plainCall(pages: Pages, request: SkillRequest): Promise<Outcome> {
  const { page, ...outcome } = await pages.send(request);
  const after = pages.unstoppable();
  if (outcome.kind === "refused" && (await after.isLoggedOut())) return loggedOut(pages.host);
  if (outcome.kind !== "ok") return after.worded(outcome, page).catch(() => outcome);
  const complaint = page && wordsOf(matchesOf({ bareText: bareTextOf(page) }, pages.skill.response.error));
  if (complaint) return { kind: "refused", status: outcome.status, message: complaint };
  if (!page || isWrite(pages.skill)) return { ...outcome, data: null };
  return { ...outcome, data: (await after.forms(page, { withText: true })).lines.join("\n") };
}

/** A reply that is words with no markup, which a skill's `response.error` can mark as a refusal. */
function bareTextOf({ html, redirected }: WebPage): string | undefined {
  return !redirected && !html.includes("<") && /\p{L}{2}/u.test(html) ? html : undefined;
}
