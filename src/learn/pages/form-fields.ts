import type { FieldDefinition } from "../../resources/index.ts";
import { type FormField, type FormFormat, SPELLINGS, type Spelling } from "../../skills/format/html.ts";
import {
  holdersOf,
  isButton,
  isPlaceholder,
  isSwitch,
  isUnmarked,
  marksEmpty,
  valuesOf,
} from "../../skills/html/controls.ts";
import type { Control, Form } from "../../skills/html/in-page-forms.ts";
import { SPELT } from "../../skills/html/spellings.ts";
import { claim, isSecretName, variableName, wordsOf } from "../../skills/names.ts";
import { choicesOf, isCounted, isMoney, isUnique, titleFrom } from "../resource/meanings.ts";

/** Ticking one of these removes something. */
const REMOVING = /(^|[^a-z])(delete|destroy|remove|clear)([^a-z]|$)/i;
const HOUSEKEEPING = /^(hidden|original|initial|old)[_-]/i;
/** A number, or a template's stand-in for one, in the middle of a name: `items-0-name`, `items[__index__][name]`. */
const INDEX = /(?<=[-[._])(\d+|__\w+?__)(?=\]?[-[._][a-z_])/gi;
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

export interface LearnedField {
  name: string;
  format: FormField;
  definition: FieldDefinition;
  writable: boolean;
}

/** Finds a form's fields. `forms` are those of several records, the edited one first. `edited` are the changed names. */
export function fieldsOf(forms: Form[], edited: string[], marks: Marks, taken: Set<string>): LearnedField[] {
  const controls = forms.flatMap((form) => form.controls).filter((control) => control.name && !isButton(control));
  const names = [...new Set(controls.map(({ name }) => name))].filter((name) => {
    const [first] = forms.flatMap((form) => holdersOf(form, name));
    return (
      first &&
      !isSecretName(name) &&
      !["password", "file"].includes(first.type) &&
      (edited.includes(name) || isField(first, forms, marks))
    );
  });
  const prefix = commonPrefix(names, edited);
  // The record's own fields go first, on the card and in the choice of names.
  names.sort((a, b) => Number(prefix.test(b)) - Number(prefix.test(a)));
  return names.map((control) => {
    const holders = forms.map((form) => holdersOf(form, control)).filter(({ length }) => length > 0);
    const [own = []] = holders;
    const bare = control.replace(prefix, "").replace(/\[\]$/, "");
    const label = labelOf(own, bare);
    // A name that ends in a number says nothing, as with a custom field.
    const fromLabel = /\d\]?$/.test(bare) && label && /^[\x20-\x7e]+$/.test(label) ? [wordsOf(label).join("_")] : [];
    const name = claim(
      taken,
      ...[...fromLabel, wordsOrName(bare), wordsOrName(control)].map((one) => variableName(one)),
    );
    const { spelling, ...typed } = typeOf(holders, `${bare} ${label}`);
    const values = holders.flat().flatMap(valuesOf);
    return {
      name,
      format: { control, ...(spelling && { spelling }) },
      definition: {
        ...typed,
        title: label || titleFrom(bare),
        ...(typed.type === "string" && isUnique(bare, values.slice(1)) && { unique: true }),
      },
      writable: holders.flat().some(({ disabled, attributes }) => !disabled && !("readonly" in attributes)),
    };
  });
}

function labelOf(holders: Control[], name: string): string | undefined {
  const [first] = holders;
  if (holders.length > 1 || (first?.type === "checkbox" && !isSwitch(holders))) return first?.group;
  const label = first?.label || first?.group;
  // The two boxes of one moment, `starts_0` and `starts_1`, may be labelled only "Date" and "Time".
  const moment = /^(date|time)$/i.test(label ?? "") && /^(\w+)_[01]$/.exec(name)?.[1];
  return moment ? `${titleFrom(moment)} (${label?.toLowerCase()})` : label;
}

function wordsOrName(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : wordsOf(name).join("_");
}

/** `issue[` where most names are `issue[subject]` and the like. Between two halves, the edited one is the record's. */
function commonPrefix(names: string[], edited: string[]): RegExp {
  const groups = Map.groupBy(names, (name) => /^[^[.]+(?=\[[a-z_]|\.[a-z])/i.exec(name)?.[0] ?? "");
  const weightOf = (own: string[]): number => own.length * 2 + Number(own.some((name) => edited.includes(name)));
  const [prefix] = [...groups].find(([start, own]) => start && weightOf(own) > names.length) ?? [];
  return prefix ? new RegExp(`^${RegExp.escape(prefix)}(?=[[.])`) : /^$/;
}

function isField(control: Control, forms: Form[], { unmarked = [] }: Marks): boolean {
  const { name, type, label, options: [first] = [] } = control;
  if ((type === "hidden" && !label) || HOUSEKEEPING.test(name)) return false;
  if (type === "checkbox" && REMOVING.test(name)) return false;
  // A select that no record fills, and that has no empty choice, tells the site what to do.
  if (unmarked.includes(name) && first?.value !== "") return false;
  return !isInSubRow(name, forms);
}

/** Whether a control is in a numbered line of the form, such as a product's variant, and so no field of each record. */
function isInSubRow(name: string, forms: Form[]): boolean {
  const shape = name.replace(INDEX, "#");
  if (shape === name) return false;
  const twins = forms.map(({ controls }) =>
    controls.map((one) => one.name).filter((one) => one.replace(INDEX, "#") === shape),
  );
  return twins.flat().some((one) => one.includes("__")) || new Set(twins.map(String)).size > 1;
}

function typeOf(holders: Control[][], about: string): Omit<FieldDefinition, "title"> & { spelling?: Spelling } {
  const [own = []] = holders;
  const [first] = own;
  if (!first || holders.every(isSwitch)) return { type: "boolean" };
  const { type, attributes } = first;
  if (["checkbox", "radio", "select", "select-multiple"].includes(type)) {
    const offered = holders.map((controls) =>
      controls.flatMap(({ options, value, label }) => options ?? [{ value, label }]),
    );
    const isFixed = new Set(offered.map((options) => options.map(({ value }) => value).join())).size === 1;
    const isSearched = holders
      .flat()
      .every(({ options }) => options?.every(({ selected, value }) => selected || !value));
    return {
      type: type === "radio" || type === "select" ? "string" : "set",
      ...choicesOf(offered.flat(), isFixed && !isSearched),
    };
  }
  if (own.length > 1) return { type: "list" };
  const texts = holders.flat().flatMap(({ value }) => value || []);
  const fits = (spelling: Spelling): boolean =>
    texts.length > 0 && texts.every((text) => SPELT[spelling].read(text) !== undefined);
  if (type === "date" || (type === "text" && fits("date"))) return { type: "date", spelling: "date" };
  if (type === "datetime-local") return { type: "datetime" };
  if (type === "text" && fits("h:mm") && /hours|duration|estimat|spent/i.test(about))
    return { type: "number", spelling: "h:mm" };

  const saysNumber = ["number", "range"].includes(type) || /decimal|numeric/.test(attributes.inputmode ?? "");
  const isAmount = isMoney(about) || isCounted(about) || /weight|hours|position|rank|sort|rate|percent/i.test(about);
  const isPlain = texts.every((text) => PLAIN_NUMBER.test(text));
  const spelling = isPlain ? undefined : SPELLINGS.filter((one) => one.startsWith("1")).find(fits);
  const hasDecimals = texts.some((text) => /[.,]\d/.test(text)) || /\.|any/.test(attributes.step ?? "");
  const isNumber =
    type !== "textarea" &&
    (isPlain || (spelling && isAmount && hasDecimals)) &&
    (saysNumber || (texts.length > 0 && isAmount));
  if (!isNumber) return { type: "string" };
  const isWhole = !hasDecimals && (type === "number" || isCounted(about));
  return {
    type: isWhole
      ? "integer"
      : isMoney(about) && !/any|\.\d{3}/.test(`${attributes.step} ${spelling ? "" : texts}`)
        ? "money"
        : "number",
    spelling,
  };
}

export function selectsIn({ controls }: Form): string[] {
  return controls.flatMap(({ type, name }) => (type === "select" ? name : []));
}

type Marks = Pick<FormFormat, "unmarked" | "marksEmpty">;

/** How the site marks its selects, so that one with no mark can be told from one whose value cannot be shown. */
export function marksOf(forms: Form[]): Marks {
  const selects = forms.flatMap(({ controls }) => controls.filter(({ type }) => type === "select"));
  // Where none is ever marked, a script chooses the options, and the first says nothing.
  const marksAny = !selects.every(isUnmarked);
  const unmarked = [...Map.groupBy(selects, ({ name }) => name)].flatMap(([name, seen]) => {
    const first = seen[0]?.options?.[0];
    const bare = seen.filter(isUnmarked).length;
    if (!first || bare < 2 || seen.some(({ options }) => options?.[0]?.selected)) return [];
    return (isPlaceholder(first) ? seen.length - bare < bare : marksAny && bare === seen.length) ? name : [];
  });
  return { ...(unmarked.length > 0 && { unmarked }), ...(forms.some(marksEmpty) && { marksEmpty: true }) };
}
