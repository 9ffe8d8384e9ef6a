import { InputError } from "../../errors.ts";
import { excerpt } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { FormField, FormFormat } from "../format/html.ts";
import { textOf } from "../json.ts";
import type { Entry } from "../request/body.ts";
import { hidesValue, holdersOf, isButton, isSwitch, valuesOf } from "./controls.ts";
import type { Control, Form } from "./in-page-forms.ts";
import { SPELT } from "./spellings.ts";

export const DELETING = /delet|destroy|remov|trash|erase|删除|刪除|löschen|supprim|elimin/i;

export interface Change extends FormField {
  value: unknown;
}

export interface Submission {
  action: string;
  multipart: boolean;
  entries: Entry[];
  /** The labels of the controls that were left out, as they cannot show what the site holds. */
  leftOut: string[];
}

export function isDeleting({ name, value, label, attributes }: Control): boolean {
  return DELETING.test([name, value, label, attributes.formaction].join(" "));
}

/**
 * What a browser would post for this form with these changes. Throws InputError where that would lose a value, or
 * where the form cannot take a change.
 */
export function submissionOf(form: Form, format: FormFormat, changes: Change[], mayDelete = false): Submission {
  // Following a link is how some sites delete, and nothing else is learned that way.
  if (form.isLink && !mayDelete) throw new InputError("html.form.selector: only a dangerous skill may follow a link.");
  const replaced = new Map(changes.flatMap((change) => replacements(form, format, change)));
  const button = buttonOf(form, format, mayDelete);
  const rounded = Object.values(format.fields).flatMap(({ control, spelling }) => (spelling === "h:mm" ? control : []));
  const leftOut: string[] = [];
  const entries = form.controls.flatMap((control): Entry[] => {
    const { name, type, attributes } = control;
    if (!name || control.disabled || (isButton(control) && control !== button)) return [];
    if (type === "image") return ["x", "y"].map((axis) => [`${name}.${axis}`, "0"]);
    if (type === "file") return [[name, "", "file"]];
    const values = replaced.get(control);
    if (values) return values.map((value) => [name, value]);
    if (hidesValue(control, form, format)) {
      // A site either keeps a required field that is left out, or refuses the form.
      if (!isPatch(form) && !("required" in attributes)) throw unshown(control);
      leftOut.push(titleOf(control));
      return [];
    }
    if (isPatch(form) && rounded.includes(name) && !("required" in attributes)) return [];
    return valuesOf(control).map((value) => [name, value]);
  });
  const { formaction = form.action, formenctype = form.enctype } = button?.attributes ?? {};
  const multipart = formenctype.toLowerCase() === "multipart/form-data";
  return { action: formaction, multipart, entries, leftOut };
}

/** Whether the form stands for a PATCH, which leaves alone whatever it does not name. */
function isPatch({ controls }: Form): boolean {
  return controls.some(
    ({ name, type, value }) => type === "hidden" && /^_?method$/i.test(name) && /^patch$/i.test(value),
  );
}

function titleOf({ label, group, name }: Control): string {
  return group || label || name;
}

function unshown(control: Control): InputError {
  return new InputError(message("form.cannotShow", { field: titleOf(control) }));
}

function buttonOf({ controls }: Form, { button }: FormFormat, mayDelete: boolean): Control | undefined {
  const named = controls.filter(
    (control) =>
      ["submit", "image"].includes(control.type) &&
      control.name === button?.name &&
      !control.disabled &&
      (mayDelete || !isDeleting(control)),
  );
  // Where buttons share a name, the value says what the site is to do.
  const isOnly = controls.filter((control) => isButton(control) && control.name === button?.name).length === 1;
  return named.find(({ value }) => value === button?.value) ?? (isOnly ? named[0] : undefined);
}

/** What each of a field's controls sends in place of its own value. */
function replacements(
  form: Form,
  format: FormFormat,
  { control: name, spelling, value }: Change,
): [Control, string[]][] {
  const holders = holdersOf(form, name);
  const [first] = holders;
  if (!first) throw new InputError(message("form.noField", { field: name }));
  const field = titleOf(first);
  if (holders.every(({ disabled, attributes }) => disabled || "readonly" in attributes)) {
    throw new InputError(message("form.locked", { field }));
  }
  // The value that this would replace is unknown, so no undo could bring it back.
  if (hidesValue(first, form, format)) throw unshown(first);
  if (isSwitch(holders)) return [[first, /^(true|1|on|yes)$/i.test(textOf(value)) ? [first.value] : []]];

  const isTicked = first.type === "checkbox" || first.type === "radio";
  const spelt = (one: unknown): string =>
    spelling && typeof one === "number" ? SPELT[spelling].write(one) : textOf(one);
  const isMany = isTicked || first.type === "select-multiple";
  const texts = [isMany ? (value ?? []) : value].flat().map(spelt);
  const offered = isTicked ? holders.map((holder) => holder.value) : first.options?.map((option) => option.value);
  // A select that holds only its present value is filled by a search as one types.
  const isSearched = first.options?.every(({ selected, value: one }) => selected || one === "");
  const stray = isSearched ? undefined : texts.find((text) => offered && !offered.includes(text));
  if (stray !== undefined) throw new InputError(message("form.notOffered", { field, value: excerpt(stray) }));
  if (isTicked) return holders.map((holder) => [holder, texts.includes(holder.value) ? [holder.value] : []]);
  return holders.map((holder) => [holder, holder === first ? texts : []]);
}
