import { looksLikeToken } from "../../browser/traffic/index.ts";
import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Auth } from "../../skills/format/api.ts";
import { holdersOf, isButton, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { isSecretName, wordsOf } from "../../skills/names.ts";
import type { Outline } from "./in-page-outline.ts";
import { type Post, sentFrom } from "./posts.ts";
import type { Page, Site } from "./site.ts";

/** The words in the name under which a script says what the site is to do, or describes the browser. */
const COMMAND =
  /(?<!trans|fr|tr|satisf)action$|^(task|cmd|command|submit\w*|save|apply|event(target|argument)?|confirm\w*|js|javascript|timezone|tz\w*)$/;
/** The words in the name under which a script notes the state of the page, and nothing of the record. */
const PAGE_STATE = /^(dirty|changed|tab|scroll\w*|referr?er|return|redirect)$/;
const MOST_PAGES_RUN = 4;

/** What the page's script put into a form before it was posted. */
export interface Additions {
  constants: [name: string, value: string][];
  tokens: Record<string, Auth>;
  /** The other names whose values are not those of the form's HTML, and that nobody typed. */
  scripted: string[];
}

/** One record's form, and the page that holds it. */
export interface Sample {
  page: Page;
  form: Form;
}

/** What a browser would have sent under a name, had nobody touched the form. */
export function defaultsOf({ controls }: Form, name: string): string[] {
  return controls.filter((one) => one.name === name && !one.disabled && !isButton(one)).flatMap(valuesOf);
}

/** Compares the values of a control. Editors trim texts and respell their line ends without anybody changing them. */
export function sameTexts(a: string[], b: string[]): boolean {
  const tidy = (texts: string[]): string[] =>
    texts
      .map((text) => text.replace(/\s+/g, ""))
      .filter(Boolean)
      .sort();
  return Bun.deepEquals(tidy(a), tidy(b));
}

/** Whether the HTML gives a control different values for different records, and so shows what the site holds. */
export function varies(name: string, forms: Form[]): boolean {
  const [first = [], ...others] = forms.map((form) => defaultsOf(form, name));
  return others.some((values) => !sameTexts(values, first));
}

export function wasTouched({ exchange }: Post, name: string): boolean {
  return exchange.screen?.controls.some(({ names, touched }) => touched && names.includes(name)) ?? false;
}

export function additionsOf(post: Post, outline: Outline): Additions {
  const { sent, from, exchange } = post;
  const additions: Additions = { constants: [], tokens: {}, scripted: [] };
  for (const [name, values] of sent) {
    const before = from ? defaultsOf(from.form, name) : [];
    const [control] = from ? holdersOf(from.form, name) : [];
    const [value = ""] = values;
    if (name === from?.button?.name || values.join("") === "" || sameTexts(values, before)) continue;
    if (control && control.type !== "hidden") {
      if (exchange.screen && !wasTouched(post, name)) additions.scripted.push(name);
    } else if (isSecretName(name) || (!control && looksLikeToken(value))) {
      const source = exchange.fieldTokens?.[name] ?? sourceIn(outline, value);
      if (source) additions.tokens[name] = { ...source, in: "body" };
      else if (before.join("") === "") additions.scripted.push(name);
    } else if (isCommand(name) && /^[\w./$ -]{1,60}$/.test(value)) additions.constants.push([name, value]);
    else if (!isPageState(name)) additions.scripted.push(name);
  }
  return additions;
}

function sourceIn({ metas, inputs }: Outline, token: string): Auth | undefined {
  const [meta] = metas.find(([, value]) => value === token) ?? [];
  const [input] = inputs.find(([, value]) => value === token) ?? [];
  return meta ? { meta } : input ? { input } : undefined;
}

function isCommand(name: string): boolean {
  const words = wordsOf(name);
  if (/^(ids?|date|name)$/.test(words.at(-1) ?? "")) return false;
  return /^_?(op|do|mode|method|step)$/i.test(name) || words.some((word) => COMMAND.test(word));
}

function isPageState(name: string): boolean {
  return wordsOf(name).some((word) => PAGE_STATE.test(word));
}

interface ShownEdit {
  sent: Post["sent"];
  /** The names that the person changed. */
  edited: string[];
  /** The edited record's form, before the post and after it. */
  before: Form;
  after?: Form;
  others: Sample[];
}

/**
 * Throws PincerError where posting the form without its scripts could lose a value. The edited record may have had
 * nothing for a script to fill in, so some other records' pages are run too.
 */
export async function checkScripts(site: Site, edit: ShownEdit, additions: Additions): Promise<void> {
  const { scripted, constants, tokens } = additions;
  const { sent, edited, before, after = before, others } = edit;
  const forms = [before, after, ...others.map(({ form }) => form)];
  const respells = (form: Form, name: string, values: string[] = []): boolean =>
    defaultsOf(form, name).join("") !== "" && sameTexts(wordsIn(defaultsOf(form, name)), wordsIn(values));
  const isLost = (form: Form, name: string, values?: string[]): boolean =>
    !varies(name, forms) && !respells(form, name, values);

  const unasked = scripted.filter((name) => !edited.includes(name));
  const lost = unasked.filter((name) => isLost(before, name, sent.get(name)));
  refuseAny("learn.scripted", before, lost);
  const isDerived = (name: string): boolean =>
    isHidden(before, name) &&
    sameTexts(sent.get(name) ?? [], defaultsOf(after, name)) &&
    !respells(before, name, sent.get(name));
  refuseAny("learn.derived", before, unasked.filter(isDerived));

  const withScripts = others.filter(({ page }) => /<script|\sonload=/i.test(page.html));
  for (const { page, form } of withScripts.slice(0, MOST_PAGES_RUN)) {
    const filled = [...(await liveValues(site, page, form))].flatMap(([name, values]) => {
      if (values.join("") === "" || sameTexts(values, defaultsOf(form, name))) return [];
      const isConstant = constants.some((constant) => Bun.deepEquals(constant, [name, ...values]));
      const isToken = isSecretName(name) || Object.hasOwn(tokens, name);
      if (isConstant || isToken || (isHidden(form, name) && isPageState(name))) return [];
      return isLost(form, name, values) ? name : [];
    });
    refuseAny("learn.scripted", form, filled);
  }
}

function refuseAny(code: "learn.scripted" | "learn.derived", form: Form, names: string[]): void {
  const fields = names.map((name) => holdersOf(form, name)[0]?.label || name).join(", ");
  if (fields) throw new PincerError(message(code, { fields }));
}

function isHidden(form: Form, name: string): boolean {
  return holdersOf(form, name).every(({ type }) => type === "hidden");
}

/** The words and numbers of some values, without their markup, punctuation and padding zeros. */
function wordsIn(values: string[]): string[] {
  const bare = values.join(" ").replace(/<[^>]*>|&\w+;/g, " ");
  return wordsOf(bare).map((word) => word.replace(/^0+/, ""));
}

/** What a form would send once its page's scripts have run. */
async function liveValues(site: Site, page: Page, { controls }: Form): Promise<Post["sent"]> {
  const forms = await site.liveForms(page.url).catch(() => []);
  const likeness = (live: Post["sent"]): number => controls.filter(({ name }) => live.has(name)).length;
  const [best] = forms.map(sentFrom).sort((a, b) => likeness(b) - likeness(a));
  if (!best || likeness(best) === 0) throw new PincerError(message("learn.noForm"));
  return best;
}
