import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { FormFormat } from "../../skills/format/html.ts";
import { holdersOf, pickForm, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { ROUTING_NAME } from "../calls/route.ts";
import type { Fields } from "../values.ts";
import { addressFrom, patternFor } from "./addresses.ts";
import type { Rows } from "./form-rows.ts";
import type { Query } from "./queries.ts";
import type { Sample } from "./scripts.ts";
import type { Site } from "./site.ts";

const MOST_SAMPLES = 8;

/** The pattern of the address of a record's form. */
interface FormAddress {
  path: string;
  /** The parameters without which the same key opens no form, or another record's: a store or a table, say. */
  scope: Query;
}

interface OpenForms extends FormAddress {
  /** The edited record's form since the post, where it can still be had. */
  after?: Form;
  others: Sample[];
}

/** Finds the address of a record's form, and opens some by it. Throws PincerError where the address does not work. */
export async function openForms(site: Site, edited: Sample, rows: Rows): Promise<OpenForms> {
  const names = edited.form.controls.map(({ name }) => name).filter((name) => holdersOf(edited.form, name).length > 0);
  const like: FormFormat = { fields: Object.fromEntries(names.map((control) => [control, { control }])) };
  const open = async (pattern: string, values: Fields): Promise<Sample | undefined> => {
    const page = await site.fetch(addressFrom(pattern, values, site.origin));
    const form = page && pickForm(await site.forms(page), like, [String(values.id)]);
    return form && { page, form };
  };
  const reopen = async (pattern: string): Promise<Form | undefined> => (await open(pattern, rows.values))?.form;

  const [short, whole] = [false, true].map((keepsAll) => patternFor(edited.page.url, rows.values, rows.link, keepsAll));
  if (!short || !whole) throw new PincerError(message("learn.noForm"));
  const address = await formAddress(short, whole, reopen);
  const after = await reopen(address.path);
  const others: Sample[] = [];
  for (const row of spread(rows.samples)) {
    const values = Object.fromEntries(Object.entries(rows.places).map(([name, place]) => [name, row[place]]));
    const sample = String(values.id) !== rows.values.id && (await open(address.path, values));
    if (sample) others.push(sample);
  }
  // A form that is the same for every key is not the record's own: the session, say, holds which record is open.
  const isShared =
    others.length > 1 && others.every(({ form }) => Bun.deepEquals(shownIn(form), shownIn(after ?? edited.form)));
  if (isShared || (!after && others.length === 0)) throw new PincerError(message("learn.noForm"));
  return { ...address, after, others };
}

/** Picks rows from all over a list, as neighbours are often alike. */
function spread(rows: Fields[]): Fields[] {
  const step = Math.max(1, Math.floor(rows.length / MOST_SAMPLES)) | 1;
  return rows.filter((_, at) => at % step === 0).slice(0, MOST_SAMPLES);
}

/**
 * Adds to the `short` pattern each parameter of the `whole` one that the edited record's form depends on.
 * `open` fetches that record's form by a pattern.
 */
async function formAddress(
  short: string,
  whole: string,
  open: (pattern: string) => Promise<Form | undefined>,
): Promise<FormAddress> {
  const [path = ""] = whole.split("?");
  const spelt = (pairs: string[]): string => (pairs.length > 0 ? `${path}?${pairs.join("&")}` : path);
  let needed = pairsOf(whole);
  const doubted = needed.filter((pair) => !pair.includes("{") && !ROUTING_NAME.test(pair.split("=")[0] ?? ""));
  const first = doubted.length > 0 ? await open(whole) : undefined;
  if (!first) return { path: short, scope: [] };

  // A token or the time of day differs at each fetch, and so says nothing of the record.
  const again = shownIn(await open(whole));
  const steady = shownIn(first).filter((value) => again.includes(value));
  for (const pair of doubted) {
    const rest = needed.filter((other) => other !== pair);
    const shown = shownIn(await open(spelt(rest)));
    if (shown.length > 0 && steady.every((value) => shown.includes(value))) needed = rest;
  }
  return {
    path: spelt(pairsOf(whole).filter((pair) => needed.includes(pair) || pairsOf(short).includes(pair))),
    scope: [...new URLSearchParams(doubted.filter((pair) => needed.includes(pair)).join("&"))],
  };
}

function pairsOf(pattern: string): string[] {
  return pattern.split("?")[1]?.split("&") ?? [];
}

/** What a form shows, as one text for each visible control. */
function shownIn(form: Form | undefined): string[] {
  const visible = form?.controls.filter(({ type }) => type !== "hidden") ?? [];
  return visible.map((control) => JSON.stringify([control.name, valuesOf(control)]));
}
