import type { FormField, FormFormat } from "../format/html.ts";
import type { Choice, Control, Form } from "./in-page-forms.ts";
import { SPELT } from "./spellings.ts";

const BUTTONS = ["submit", "image", "button", "reset"];
const NULL_WHEN_EMPTY = ["number", "date", "datetime-local"];

export function isButton({ type }: Control): boolean {
  return BUTTONS.includes(type);
}

/** The controls that hold a name's value. A hidden one beside visible ones only stands for "nothing ticked". */
export function holdersOf({ controls }: Form, name: string): Control[] {
  const named = controls.filter((control) => control.name === name && !isButton(control));
  const visible = named.filter(({ type }) => type !== "hidden");
  return visible.length > 0 ? visible : named;
}

/** Whether a field is a yes or no: a single checkbox, unless its name says that it is one of a list. */
export function isSwitch([first, second]: Control[]): boolean {
  return first?.type === "checkbox" && !second && !first.name.endsWith("[]");
}

/** A select in which no option is marked. A browser shows its first, whatever the site has stored. */
export function isUnmarked({ type, options = [] }: Control): boolean {
  return type === "select" && !options.some(({ selected }) => selected);
}

/** An option that stands for no choice. */
export function isPlaceholder({ value, label }: Choice): boolean {
  return value === "" || /^([-—–]+(\s|$)|\(?(none|select|choose|please)\b|请选择)/i.test(label);
}

/** Whether the site marks an empty choice as selected anywhere in this form. */
export function marksEmpty({ controls }: Form): boolean {
  return controls.some(({ options: [first] = [] }) => first?.selected && isPlaceholder(first));
}

/** Whether the site has a value that this control cannot show. */
export function hidesValue(control: Control, form: Form, format: FormFormat): boolean {
  const { name, options = [] } = control;
  const [first] = options;
  if (!isUnmarked(control) || !first || format.unmarked?.includes(name)) return false;
  if (!isPlaceholder(first)) return true;
  // Many sites leave the empty choice unmarked. Only one that marks it tells an empty field from a hidden value.
  return options.length > 1 && (format.marksEmpty ?? marksEmpty(form));
}

/** What a browser would send for a control. */
export function valuesOf(control: Control): string[] {
  const { type, name, value, checked, options = [] } = control;
  if (type === "checkbox" || type === "radio") return checked ? [value] : [];
  if (type === "hidden" && name.toLowerCase() === "_charset_") return ["UTF-8"];
  const selected = options.filter((option) => option.selected);
  if (type === "select-multiple") return selected.map((option) => option.value);
  if (type !== "select") return [value];
  const shown = selected.at(-1) ?? options.find(({ disabled }) => !disabled);
  return shown && !(shown.disabled && shown.value === "") ? [shown.value] : [];
}

/** Reads a field. It is undefined where the form has no such control, and null where the control shows no value. */
export function fieldValue(form: Form, { control: name, spelling }: FormField, format: FormFormat): unknown {
  const holders = holdersOf(form, name);
  const [first] = holders;
  if (!first) return undefined;
  if (isSwitch(holders)) return first.checked;
  const values = holders.flatMap(valuesOf);
  if (first.type === "radio") return values.at(-1) ?? null;
  if (first.type === "checkbox" || first.type === "select-multiple" || holders.length > 1) return values;
  if (hidesValue(first, form, format)) return null;
  const [text = ""] = values;
  if (text === "") return spelling || NULL_WHEN_EMPTY.includes(first.type) ? null : "";
  return (spelling && SPELT[spelling].read(text)) ?? text;
}

export function formRecord(form: Form, format: FormFormat): Record<string, unknown> {
  const values = Object.entries(format.fields).map(([name, field]) => [name, fieldValue(form, field, format)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** A format's selector, with the record's key in place of `{id}`. */
export function selectorFor({ selector }: FormFormat, [key = ""]: string[]): string | undefined {
  return selector?.replaceAll("{id}", encodeURIComponent(key));
}

/** The record's form among a page's. Where several have its fields, it is the one that names the record's key. */
export function pickForm(forms: Form[], { selector, fields }: FormFormat, keys: string[]): Form | undefined {
  const namesRecord = ({ action, controls }: Form): boolean => {
    const hidden = controls.flatMap(({ type, value }) => (type === "hidden" ? value : []));
    const held = [...action.split(/[/?&=]/), ...hidden];
    return keys.length > 0 && keys.every((key) => held.includes(key));
  };
  // A link counts only if it names the record. A page may show it twice.
  const links = forms.filter((form) => form.isLink && namesRecord(form));
  if (forms.some(({ isLink }) => isLink)) {
    return new Set(links.map(({ action }) => action)).size === 1 ? links[0] : undefined;
  }

  const wanted = Object.values(fields).map(({ control }) => control);
  const scores = forms.map((form) => wanted.filter((name) => holdersOf(form, name).length > 0).length);
  const best = Math.max(0, ...scores);
  if (!selector && best < Math.max(1, wanted.length / 3)) return undefined;
  const fitting = forms.filter((_, at) => scores[at] === best);
  const posted = fitting.filter(({ method }) => method === "POST");
  const rivals = posted.length > 0 ? posted : fitting;
  if (rivals.length < 2) return rivals[0];
  const own = rivals.filter(namesRecord);
  return own.length === 1 ? own[0] : undefined;
}
