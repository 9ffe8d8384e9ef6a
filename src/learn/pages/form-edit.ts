import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { ResourceInput } from "../../resources/index.ts";
import { placeholdersOf } from "../../skills/format/api.ts";
import type { FormFormat } from "../../skills/format/html.ts";
import type { Skill, SkillInput } from "../../skills/format/skill.ts";
import { holdersOf, pickForm, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { capitalised, claim, idOf, plural, variableName } from "../../skills/names.ts";
import { spelling } from "../resource/carrying.ts";
import { expression } from "../resource/inputs.ts";
import type { Learned, Listed } from "../resource/listed.ts";
import { LABELS } from "../resource/meanings.ts";
import type { Fields } from "../values.ts";
import { addressFrom, patternFor } from "./addresses.ts";
import type { Query } from "./filters.ts";
import { formAddress, shownIn } from "./form-address.ts";
import { fieldsOf, type LearnedField, marksOf } from "./form-fields.ts";
import type { Post } from "./posts.ts";
import { type Additions, additionsOf, defaultsOf, sameTexts } from "./scripts.ts";
import type { Site } from "./site.ts";

const MOST_SAMPLES = 8;

export type FormPost = Post & Required<Pick<Post, "from">>;

/** How a list's rows lead to their forms. */
export interface Rows {
  /** The pattern of the rows' links, or "" where the list is no page. */
  link: string;
  /** What names the edited record, by placeholder. */
  values: Record<string, string>;
  /** Where a row holds each of those. */
  places: Record<string, string>;
  samples: Fields[];
  /** The list, once the form's fields are known: filters are recognised by them. */
  listing(fields: [string, string][], scope: Query): Promise<Listed & { skill?: Skill; page: string }>;
}

/** A resource that is read and written through its form, with what a create or a delete needs of it. */
export interface FormResource extends Learned {
  skills: Skill[];
  fields: LearnedField[];
  format: FormFormat;
  path: string;
  page: string;
  rows: Rows;
}

/** Throws PincerError with the step to show again, where the edit teaches nothing that is safe to repeat. */
export async function learnForm(site: Site, post: FormPost, rows: Rows, name: string): Promise<FormResource> {
  const { form: before, page: opened } = post.from;
  const names = [...new Set(before.controls.map((control) => control.name))].filter(
    (one) => holdersOf(before, one).length > 0,
  );
  const like: FormFormat = { fields: Object.fromEntries(names.map((control) => [control, { control }])) };
  const formAt = async (pattern: string, values: Fields): Promise<Form | undefined> => {
    const page = await site.fetch(addressFrom(pattern, values, site.origin));
    return page && pickForm(await site.forms(page), like, [String(values.id)]);
  };
  const others = spread(rows.samples)
    .map((row) => Object.fromEntries(Object.entries(rows.places).map(([one, place]) => [one, row[place]])))
    .filter(({ id }) => String(id) !== rows.values.id);

  const [short, whole] = [false, true].map((keepsAll) => patternFor(opened.url, rows.values, rows.link, keepsAll));
  if (!short || !whole) throw new PincerError(message("learn.noForm"));
  const { path, scope } = await formAddress(short, whole, (pattern) => formAt(pattern, rows.values));
  const now = await formAt(path, rows.values);
  const samples = [before, ...(now ? [now] : [])];
  for (const values of others) samples.push(...[await formAt(path, values)].filter((form) => form !== undefined));
  if (samples.length < 2) throw new PincerError(message("learn.noForm"));

  const edited = editedIn(post, now);
  if (edited.length === 0) throw new PincerError(message("learn.noChange"));
  const additions = additionsOf(post, now, await site.outline(opened));
  if (additions.unknown.length > 0)
    throw new PincerError(message("learn.scripted", { fields: additions.unknown.join(", ") }));
  const strangers = samples.slice(now ? 2 : 1);
  // A form that is the same for every key is not the record's own: the session, say, holds which record is open.
  if (strangers.length > 1 && strangers.every((form) => Bun.deepEquals(shownIn(form), shownIn(now ?? before))))
    throw new PincerError(message("learn.noForm"));

  const marks = marksOf(samples);
  const listedNames = new Set(rows.samples.flatMap((row) => Object.keys(row)));
  const fields = fieldsOf(
    samples,
    edited,
    marks,
    new Set(["id", ...Object.keys(rows.values), ...Object.values(rows.places)]),
  );
  const listed = await rows.listing(
    fields.map((field) => [field.name, String(field.definition.title)]),
    scope,
  );
  // A list shows a value formatted, so a field is kept apart from a listed value of the same name.
  const placeOf = (field: string): string => (listedNames.has(field) ? `form_${field}` : field);
  const format: FormFormat = {
    fields: Object.fromEntries(fields.map((field) => [placeOf(field.name), field.format])),
    ...marks,
  };
  const keyed = path.replace(/\{(\w+)\}/g, (_, one: string) => `{${rows.places[one]}}`);
  const keys = placeholdersOf(keyed);
  const keyArgs = Object.fromEntries(keys.map((key) => [key, expression(spelling([key]))]));
  const common = { path: keyed, page: listed.page };
  const read = site.skill({
    id: idOf(name, "get", listed.noun),
    name: `Get ${listed.name}`,
    description: `Read one ${listed.name} from its form. Gives ${Object.keys(format.fields).slice(0, 25).join(", ")}.`,
    api: { method: "GET", ...common },
    parameters: keys.map((key) => ({ name: key, required: true })),
    html: { form: format },
  });
  const written = fields.filter(({ writable }) => writable).map((field) => ({ ...field, place: placeOf(field.name) }));
  const update = formSkill(site, { verb: "update", name, listed, ...common }, format, post, additions, written);
  const label = labelOf(fields, samples.slice(now ? 1 : 0), rows.samples);
  const resource: ResourceInput = {
    id: plural(listed.noun),
    description: `${capitalised(plural(listed.name))} on ${new URL(site.origin).host}, changed through their form`,
    name: listed.name,
    key: expression(spelling([rows.places.id ?? "id"])),
    label: label && expression(spelling([placeOf(label)])),
    fields: Object.fromEntries(
      fields.map(({ name: field, definition }) => [
        field,
        placeOf(field) === field ? definition : { ...definition, path: placeOf(field) },
      ]),
    ),
    list: listed.call,
    read: { skill: read.id, args: keyArgs },
    update: [
      { skill: update.id, writes: written.map((field) => field.name), args: { ...keyArgs, ...newValues(written) } },
    ],
  };
  const changed = written.filter((field) => edited.includes(field.format.control)).map((field) => field.name);
  const shown = [{ key: rows.values.id ?? "", fields: changed }];
  const skills = [...(listed.skill ? [listed.skill] : []), read, update];
  return { resource, listed, shown, notes: [], skills, fields, format, rows, ...common };
}

export function newValues(fields: { name: string; place: string }[]): Fields {
  return Object.fromEntries(fields.map(({ name, place }) => [place, expression(`$new.${spelling([name])}`)]));
}

interface Target {
  verb: "update" | "create" | "delete";
  name: string;
  listed: Listed;
  path: string;
  page: string;
}

/** The skill that posts a form as the person did, with these fields replaced. */
export function formSkill(
  site: Site,
  { verb, name, listed, path, page }: Target,
  format: FormFormat,
  { from }: FormPost,
  { constants, tokens }: Additions,
  fields: (LearnedField & { place: string })[],
): Skill {
  const keys = placeholdersOf(path);
  const taken = new Set([...keys, ...Object.keys(format.fields)]);
  const parameters: SkillInput["parameters"] = [
    ...keys.map((key) => ({ name: key, required: true })),
    ...fields.map(({ place, definition }) => ({ name: place, description: String(definition.title) })),
    ...constants.map(([sentAs, value]) => ({ name: claim(taken, variableName(sentAs)), sentAs, default: value })),
  ];
  const button = from.button && { name: from.button.name, value: from.button.value };
  return site.skill({
    id: idOf(name, verb, listed.noun),
    name: capitalised(`${verb} ${listed.name}`),
    description: `${capitalised(verb)} one ${listed.name} through its form.`,
    api: { method: "POST", path, page, auth: tokens },
    parameters,
    html: { form: { ...format, button } },
    meta: { riskLevel: verb === "delete" ? "dangerous" : "moderate" },
  });
}

/** The names that were posted with another value, and that the site has kept. Those that the person touched go first. */
function editedIn({ sent, from: { form }, exchange }: FormPost, now: Form | undefined): string[] {
  const changed = [...new Set(form.controls.map(({ name }) => name))].filter((name) => {
    const before = defaultsOf(form, name);
    if (holdersOf(form, name).length === 0 || sameTexts(sent.get(name) ?? [], before)) return false;
    return !now || !sameTexts(defaultsOf(now, name), before);
  });
  const touched = changed.filter((name) =>
    exchange.screen?.controls.some((one) => one.touched && one.names.includes(name)),
  );
  // An editor may have rewritten a text that nobody touched.
  return touched.length > 0 ? touched : changed;
}

/** The field that the list shows as a row's link or in a cell, or else one with a usual name. */
function labelOf(fields: LearnedField[], forms: Form[], rows: Fields[]): string | undefined {
  const texts = fields.filter(
    ({ definition }) => definition.type === "string" && !definition.enum && !definition.labels,
  );
  const linked = new Set(rows.map(({ text }) => text));
  const valuesIn = ({ format }: LearnedField): string[] =>
    forms.flatMap((form) => holdersOf(form, format.control).flatMap(valuesOf));
  const isLinked = (field: LearnedField): boolean => valuesIn(field).some((value) => value && linked.has(value));
  const usual = LABELS.flatMap((word) => texts.filter(({ name }) => name.toLowerCase().endsWith(word)));
  return (texts.find(isLinked) ?? usual[0])?.name;
}

/** Rows from all over a page, as neighbours are often alike. */
function spread(rows: Fields[]): Fields[] {
  const step = Math.max(1, Math.floor(rows.length / MOST_SAMPLES)) | 1;
  return rows.filter((_, at) => at % step === 0).slice(0, MOST_SAMPLES);
}
