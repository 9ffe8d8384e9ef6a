import { InputError, messageOf } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { pageUrlOf } from "../call/page.ts";
import type { FormFormat, ListFormat } from "../format/html.ts";
import type { Skill } from "../format/skill.ts";
import { isLoginAddress, isLoginPage } from "../reply/login-page.ts";
import { loggedOut } from "../reply/outcome.ts";
import { wordsOf } from "../reply/words.ts";
import type { SkillRequest } from "../request/build.ts";
import { type CallOptions, type Failure, type Outcome, SiteError, type WebPage } from "../sites.ts";
import { pickForm, selectorFor } from "./controls.ts";
import { type Form, type FormPage, type FormQuery, readForms } from "./in-page-forms.ts";
import { readRows } from "./in-page-rows.ts";
import { hasUnreadRows, type ListData, listData } from "./list.ts";
import { isPageParam } from "./pager.ts";

/** Runs a function in the browser. It can use nothing outside itself, and takes and gives JSON. */
export type Evaluate = <Argument, Result>(work: (argument: Argument) => Result, argument: Argument) => Promise<Result>;

/** What pages need of the caller. */
export interface Browser {
  send(skill: Skill, request: SkillRequest, options: CallOptions): Promise<Outcome>;
  evaluator(skill: Skill, options: CallOptions): Evaluate;
}

export interface OpenForm {
  page: WebPage;
  parsed: FormPage;
  form: Form;
}

/** Fetches and parses a site's pages for one skill. Every method throws SiteError for a failure. */
export class Pages {
  constructor(
    private readonly browser: Browser,
    readonly skill: Skill,
    readonly options: CallOptions,
  ) {}

  get host(): string {
    return new URL(this.skill.api.baseUrl ?? this.options.site).host;
  }

  /** The same pages, for the steps after a post, which no pause may cut short. */
  unstoppable(): Pages {
    return new Pages(this.browser, this.skill, { ...this.options, signal: new AbortController().signal });
  }

  send(request: SkillRequest): Promise<Outcome> {
    return this.browser.send(this.skill, request, this.options);
  }

  forms({ html, url }: WebPage, query: Pick<FormQuery, "selector" | "withText"> = {}): Promise<FormPage> {
    return this.#parse(readForms, { html, url, ...query });
  }

  /** Fetches a record's form. `keys` are the values that name the record in the request. */
  async openForm({ url, headers }: SkillRequest, format: FormFormat, keys: string[]): Promise<OpenForm> {
    const page = await this.#get(url, headers);
    const parsed = await this.forms(page, { selector: selectorFor(format, keys) });
    const form = pickForm(parsed.forms, format, keys);
    // A site answers for a missing record with its list, its home page, or a form for a new one.
    const parts = page.url.slice(new URL(page.url).origin.length).split(/[/?&=]/);
    const names = (key: string): boolean => parts.some((part) => `${part}-`.startsWith(`${encodeURIComponent(key)}-`));
    const isAstray = page.redirected && !keys.every(names);
    if (form && !isAstray) return { page, parsed, form };
    if (isLoginPage(page.html) && !form) throw new SiteError(loggedOut(this.host));
    const said = wordsOf(parsed.notices.map(({ text }) => text));
    if (isAstray) throw new SiteError({ kind: "refused", status: 404, message: said || message("site.noRecord") });
    throw this.changed(said || `its page has no form with the fields of ${this.skill.id}`);
  }

  async list(request: SkillRequest, format: ListFormat): Promise<{ page: WebPage; data: ListData }> {
    const page = await this.#pageOf(await this.send(request));
    const parsed = await this.#parse(readRows, { html: page.html, url: page.url, list: format });
    const [asked, reached] = [new URL(request.url), new URL(page.url)];
    const data = listData(parsed, format, reached);
    if (data.rows.length === 0 && isLoginPage(page.html)) throw new SiteError(loggedOut(this.host));

    const lost = [...asked.searchParams].filter(
      ([name, value]) => value && !reached.searchParams.getAll(name).includes(value),
    );
    const pageParam = format.pageParam ?? this.skill.api.paging?.param;
    const isPaging = ([name]: [string, string]): boolean => (pageParam ? name === pageParam : isPageParam(name));
    // Past its last page, a site may send the browser to the start of the list, and without the filters.
    if (lost.some((pair) => isPaging(pair) && Number(pair[1]) > 1)) return { page, data: { rows: [] } };
    const filters = lost.filter((pair) => !isPaging(pair)).map(([name]) => name);
    if (filters.length > 0) {
      const said = `${this.host} did not take ${filters.join(", ")}, and showed another list.`;
      throw new SiteError({ kind: "refused", status: 400, message: said });
    }
    if (data.rows.length === 0 && hasUnreadRows(parsed, format, data)) {
      throw this.changed(`the rows of ${this.skill.id} are no longer where they were`);
    }
    return { page, data };
  }

  /** The error for a site that no longer fits the skill. */
  changed(how: string): SiteError {
    return new SiteError({ kind: "refused", status: 200, changed: true, message: `${how.replace(/\.$/, "")}.` });
  }

  /** A failure in the words that its page shows. */
  async worded(failure: Failure, page?: WebPage): Promise<Failure> {
    if (!page || (failure.kind !== "refused" && failure.kind !== "unclear")) return failure;
    if (isLoginAddress(page.url) || (page.status < 500 && isLoginPage(page.html))) return loggedOut(this.host);
    const { notices, lines } = await this.forms(page, { withText: true });
    const words =
      wordsOf(notices.filter(({ tone }) => tone !== "success").map(({ text }) => text)) || wordsOf(lines.join(" "));
    return { ...failure, message: [`HTTP ${page.status}`, words].filter(Boolean).join(": ") };
  }

  /** Asks the skill's own page whether the browser is logged out, as a script's address may only give a bare refusal. */
  async isLoggedOut(): Promise<boolean> {
    const isLogin = (error: unknown): boolean => error instanceof SiteError && error.outcome.kind === "logged_out";
    return this.#get(pageUrlOf(this.skill, this.options.site), {}).then(() => false, isLogin);
  }

  /** Fetches a page as a read, even where it is a write that needs it. */
  async #get(url: string, headers: SkillRequest["headers"]): Promise<WebPage> {
    const { api, meta } = this.skill;
    const inHeaders = Object.entries(api.auth).filter(([, auth]) => auth.in !== "body");
    const reader: Skill = {
      ...this.skill,
      api: { ...api, method: "GET", auth: Object.fromEntries(inHeaders) },
      meta: { ...meta, riskLevel: "safe" },
    };
    const { "content-type": _, ...rest } = headers;
    const request: SkillRequest = { method: "GET", url, headers: rest };
    return await this.#pageOf(await this.browser.send(reader, request, { ...this.options, once: false }));
  }

  async #pageOf({ page, ...outcome }: Outcome): Promise<WebPage> {
    if (outcome.kind !== "ok") throw new SiteError(await this.worded(outcome, page));
    if (!page)
      throw new SiteError({
        kind: "refused",
        status: outcome.status,
        message: message("site.noPage", { host: this.host }),
      });
    return page;
  }

  async #parse<Argument, Result>(work: (argument: Argument) => Result, argument: Argument): Promise<Result> {
    try {
      return await this.browser.evaluator(this.skill, this.options)(work, argument);
    } catch (error) {
      this.options.signal.throwIfAborted();
      const selector = /'(.*)' is not a valid selector/.exec(messageOf(error))?.[1]?.replace(/.*: '/, "");
      if (selector) throw new InputError(`${this.skill.id}: html: "${selector}" is not a CSS selector.`);
      throw new SiteError({ kind: "lost", message: message("site.browserLostOnPage", { host: this.host }) });
    }
  }
}
