import { charsetLabel } from "../../encoding.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { boundUrl } from "../binding.ts";
import type { FormFormat } from "../format/html.ts";
import { isLoginPage } from "../reply/login-page.ts";
import { wordsOf } from "../reply/words.ts";
import type { Arguments } from "../request/arguments.ts";
import { type Entry, encodeEntries, fieldsOf } from "../request/body.ts";
import type { SkillRequest } from "../request/build.ts";
import { riskOf } from "../risk.ts";
import { type Failure, type Outcome, SiteError, type WebPage } from "../sites.ts";
import { fieldValue, holdersOf, pickForm, valuesOf } from "./controls.ts";
import type { FormPage, Notice } from "./in-page-forms.ts";
import { matchLink } from "./links.ts";
import type { OpenForm, Pages } from "./pages.ts";
import { type Change, type Submission, submissionOf } from "./submission.ts";

/** The statuses of a proxy's own answer, which says nothing of what the site behind it went on to do. */
const GATEWAY_STATUSES = [408, 502, 503, 504];
const CONFLICT = 409;

/** One post of a form, from the page that was fetched for it to the verdict. */
export class FormPost {
  readonly #changes: Change[];
  readonly #submission: Submission;
  readonly #request: SkillRequest;

  /** Throws, with nothing sent, where the form cannot be posted as asked. */
  constructor(
    private readonly pages: Pages,
    private readonly format: FormFormat,
    private readonly open: OpenForm,
    private readonly target: { request: SkillRequest; keys: string[] },
    args: Arguments,
  ) {
    const { skill } = pages;
    const given = skill.parameters.filter(({ name, location }) => location === "body" && Object.hasOwn(args, name));
    const isField = ({ name }: { name: string }): boolean => Object.hasOwn(format.fields, name);
    this.#changes = Object.entries(format.fields).flatMap(([name, field]) =>
      given.some((one) => one.name === name) ? { ...field, value: args[name] } : [],
    );
    this.#checkUnchanged();
    this.#submission = submissionOf(open.form, format, this.#changes, riskOf(skill) === "dangerous");
    // Any other parameter, and any token, stands for what the page's script would have put in the form.
    const added = given
      .filter((one) => !isField(one))
      .flatMap(({ name, sentAs }) => fieldsOf(sentAs ?? name, args[name]));
    const tokens = Object.entries(skill.api.auth).flatMap(([name, auth]) => (auth.in === "body" ? name : []));
    const replaced = new Set([...added.map(([name]) => name), ...tokens]);
    const { action, multipart, entries } = this.#submission;
    const sent = [...entries.filter(([name]) => !replaced.has(name)), ...added];
    this.#checkEncoding(sent);
    const { headers } = target.request;
    const address = { url: boundUrl(skill, action).href, referrer: open.page.url };
    const { contentType, text } = encodeEntries(sent, multipart);
    const { "content-type": _, ...bodiless } = headers;
    this.#request = open.form.isLink
      ? { ...address, method: "GET", headers: bodiless }
      : { ...address, method: "POST", headers: { ...headers, "content-type": contentType }, body: text };
  }

  async send(): Promise<Outcome> {
    const { page, ...outcome } = await this.pages.send(this.#request);
    if (!page || !["ok", "refused", "unclear"].includes(outcome.kind)) return outcome;
    // The form has left, so no later trouble may pass for a write that was never made.
    return this.#judge(outcome, page).catch((error: unknown): Outcome => {
      const wasTurnedAway = outcome.kind === "refused" || isLoginPage(page.html);
      if (error instanceof SiteError && error.outcome.kind === "logged_out" && wasTurnedAway) return error.outcome;
      return outcome.kind === "ok" ? { ...outcome, data: null } : { kind: "unclear", message: outcome.message };
    });
  }

  async #judge(outcome: Outcome, page: WebPage): Promise<Outcome> {
    const pages = this.pages.unstoppable();
    if (GATEWAY_STATUSES.includes(page.status)) return outcome.kind === "ok" ? outcome : pages.worded(outcome, page);
    const after = await pages.forms(page, { withText: !page.redirected });
    const known = new Set(this.open.parsed.notices.map(({ text }) => text));
    const notices = after.notices.filter(({ text }) => !known.has(text));
    const complaints = notices.filter(({ tone }) => tone !== "success");
    const created = this.#created(
      page,
      notices.filter(({ tone }) => tone === "success"),
    );
    const accepted: Outcome = { kind: "ok", status: 200, headers: {}, url: page.url, data: created };
    if (page.redirected && (complaints.length === 0 || created)) {
      if (!pickForm(after.forms, this.format, []) && isLoginPage(page.html)) await this.#reopen(pages);
      return outcome.kind === "ok" || page.status < 500 ? accepted : pages.worded(outcome, page);
    }

    const isBack = pickForm(after.forms, this.format, []) !== undefined;
    const isEdit = this.#changes.length > 0 && this.target.keys.length > 0 && !this.format.created;
    if (isEdit && (await this.#hasMoved(pages))) return accepted;
    // With no record to read again, only the form coming back, or a refusing status, shows that nothing was made.
    if (!isEdit && !(isBack && complaints.length > 0)) {
      if (outcome.kind === "ok") return accepted;
      // A site checks a form's token before its login, so only the form's own page tells a logout.
      if (outcome.kind === "refused") await this.#reopen(pages);
      return pages.worded(outcome, page);
    }
    const said = wordsOf(complaints.map(({ text }) => text)) || (await this.#newWords(pages, after));
    if (outcome.kind === "ok" && complaints.length === 0 && (!said || notices.length > 0)) return accepted;
    return this.#refusal(page, said || `HTTP ${page.status}`, complaints, !isBack && outcome.staleToken);
  }

  #refusal({ status }: WebPage, said: string, complaints: Notice[], staleToken?: boolean): Failure & Outcome {
    if (status === CONFLICT || complaints.some(({ tone }) => tone === "conflict"))
      return { kind: "conflict", message: said };
    const field = this.#submission.leftOut.find((label) => said.includes(label));
    if (field) return { kind: "conflict", message: message("form.cannotShow", { field }) };
    return {
      kind: "refused",
      status: status < 300 ? 422 : Math.min(status, 422),
      message: said,
      ...(staleToken && { staleToken }),
    };
  }

  #reopen(pages: Pages): Promise<OpenForm> {
    return pages.openForm(this.target.request, this.format, this.target.keys);
  }

  /** Whether any of the changed fields now reads otherwise than before the post. */
  async #hasMoved(pages: Pages): Promise<boolean> {
    const { form } = await this.#reopen(pages);
    return this.#changes.some(
      (change) =>
        !Bun.deepEquals(fieldValue(form, change, this.format), fieldValue(this.open.form, change, this.format)),
    );
  }

  /** What the answer says that the form did not, for a site whose markup does not set its messages apart. */
  async #newWords(pages: Pages, after: FormPage): Promise<string> {
    const before = new Set((await pages.forms(this.open.page, { withText: true })).lines);
    return wordsOf(after.lines.filter((line) => !before.has(line)));
  }

  /** A new record's key, from where the post ended, or from the link in the message that announces it. */
  #created({ url }: WebPage, notices: Notice[]): Record<string, string> | null {
    const { created } = this.format;
    if (!created) return null;
    const addresses = [url, ...notices.flatMap(({ links }) => links)].filter((one) => one !== this.open.page.url);
    return addresses.map((address) => matchLink(created, address)).find(Boolean) ?? null;
  }

  /** Throws where the form is not the one that the skill was made for: it no longer posts, or asks for something new. */
  #checkUnchanged(): void {
    const { form } = this.open;
    const known = new Set(Object.values(this.format.fields).map(({ control }) => control));
    const asked = form.controls.find(({ name, disabled, attributes, type }) => {
      if (disabled || !("required" in attributes) || known.has(name) || /\d|__/.test(name)) return false;
      return !["file", "password"].includes(type) && holdersOf(form, name).flatMap(valuesOf).join("") === "";
    });
    if (asked) throw this.pages.changed(`its form now asks for ${asked.label || asked.name}`);
    const posts =
      form.isLink || form.method === "POST" || form.controls.some(({ attributes }) => attributes.formmethod);
    if (!posts) throw this.pages.changed("its form is no longer posted");
  }

  /** Throws where a text would be garbled: requests go in UTF-8, and the site may expect an older encoding. */
  #checkEncoding(entries: Entry[]): void {
    const { form, parsed, page } = this.open;
    const stated = charsetLabel(page.contentType) ?? parsed.charset;
    const charset = form.charset || stated || "utf-8";
    const unsafe = /utf-?8/i.test(charset) && /utf-?8|^$/i.test(stated) ? /\ufffd/ : /[^\0-\x7f]/;
    const [field] = entries.find(([, value]) => unsafe.test(value)) ?? [];
    if (field) throw new InputError(message("form.encoding", { field }));
  }
}
