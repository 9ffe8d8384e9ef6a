import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { ResourceInput } from "../../resources/index.ts";
import { placeholdersOf } from "../../skills/format/api.ts";
import type { FormFormat } from "../../skills/format/html.ts";
import type { Skill, SkillInput } from "../../skills/format/skill.ts";
import { holdersOf, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { capitalised, claim, idOf, plural, variableName } from "../../skills/names.ts";
import { placeExpression } from "../resource/carrying.ts";
import { expression } from "../resource/inputs.ts";
import type { Learned, Listed } from "../resource/listed.ts";
import { LABELS } from "../resource/meanings.ts";
import type { Fields } from "../values.ts";
import { fieldsOf, type LearnedField, marksOf } from "./form-fields.ts";
import type { Rows } from "./form-rows.ts";
import { openForms } from "./form-samples.ts";
import type { Post } from "./posts.ts";
import { type Additions, additionsOf, checkScripts, defaultsOf, sameTexts, varies, wasTouched } from "./scripts.ts";
import type { Site } from "./site.ts";
import { writeOnlyAmong } from "./write-only.ts";

export type FormPost = Post & Required<Pick<Post, "from">>;

/** A resource that is read and written through its form, with what a create or a delete needs of it. */
export interface FormResource extends Learned {
  skills: Skill[];
  fields: LearnedField[];
  format: FormFormat;
  path: string;
  page: string;
  rows: Rows;
}

/** Learns a resource from one saved form. Throws PincerError with the step to show again, where that is not safe. */
export async function learnForm(site: Site, post: FormPost, rows: Rows, name: string): Promise<FormResource> {
  const { form: before } = post.from;
  const { path, scope, after, others } = await openForms(site, post.from, rows);
  const edited = editedIn(post, after);
  if (edited.length === 0) throw new PincerError(message("learn.noChange"));
  const additions = additionsOf(post, await site.outline(post.from.page));
  await checkScripts(site, { sent: post.sent, edited, before, after, others }, additions);

  const current = [...(after ? [after] : []), ...others.map(({ form }) => form)];
  const samples = [before, ...current];
  const marks = marksOf(samples);
  const listedNames = new Set(rows.samples.flatMap((row) => Object.keys(row)));
  const keyNames = new Set(["id", ...Object.keys(rows.values), ...Object.values(rows.places)]);
  const controls = fieldsOf(samples, edited, marks, keyNames);
  const writeOnly = writeOnlyAmong(controls, samples, post, edited);
  const fields = controls.filter((field) => !writeOnly.includes(field));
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
  const keyArgs = Object.fromEntries(keys.map((key) => [key, expression(placeExpression([key]))]));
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
  const label = labelOf(fields, current, rows.samples);
  const resource: ResourceInput = {
    id: plural(listed.noun),
    description: `${capitalised(plural(listed.name))} on ${new URL(site.origin).host}, changed through their form`,
    name: listed.name,
    key: expression(placeExpression([rows.places.id ?? "id"])),
    label: label && expression(placeExpression([placeOf(label)])),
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
  const leftOut = writeOnly.map(({ definition }) => definition.title).join(", ");
  const notes = leftOut ? [message("learn.writeOnly", { fields: leftOut })] : [];
  return { resource, listed, shown, notes, skills, fields, format, rows, ...common };
}

export function newValues(fields: { name: string; place: string }[]): Fields {
  return Object.fromEntries(fields.map(({ name, place }) => [place, expression(`$new.${placeExpression([name])}`)]));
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
function editedIn(post: FormPost, after: Form | undefined): string[] {
  const { form } = post.from;
  const changed = [...new Set(form.controls.map(({ name }) => name))].filter((name) => {
    if (holdersOf(form, name).length === 0 || sameTexts(post.sent.get(name) ?? [], defaultsOf(form, name)))
      return false;
    return !after || varies(name, [form, after]);
  });
  const touched = changed.filter((name) => wasTouched(post, name));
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
