import { edited, elementOf, Refusal } from "./registry.ts";
import { isDisabled, isEditor, labelOf, optionsOf } from "./roles.ts";
import { textOf } from "./text.ts";
import { focusedElement, holds, isVisible, rootOf, tidy } from "./tree.ts";
import { afterInput, announceInput } from "./waiting.ts";

const PICKED_TYPES: Record<string, string> = {
  date: "2027-02-17",
  time: "13:45",
  "datetime-local": "2027-02-17T13:45",
  month: "2027-02",
  week: "2027-W07",
  color: "#ff8800",
  range: "a number within its range",
};
const NOT_TYPED = /^(button|submit|reset|image|file|checkbox|radio|hidden)$/;
const FIELD = "input:not([type=hidden]), textarea, select, [contenteditable]";
const MOST_OPTIONS_NAMED = 60;

/** Fields that were given a value. Typing may change a field's name, and so end its id. */
const filled = new Map<number, WeakRef<Element>>();

/** The field that an element stands for: itself, a label's control, or the only one that it wraps. */
export function fieldOf(id: number): Element {
  const element = elementOf(id);
  if (element.matches(FIELD) || isEditor(element)) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const [only, another] = (rootOf(element) ?? element).querySelectorAll(FIELD);
  return only && !another ? only : element;
}

export type FieldKind = "select" | "toggle" | "radio" | "file" | "other";

export function kindOf(id: number): FieldKind {
  const field = fieldOf(id);
  if (field instanceof HTMLSelectElement) return "select";
  if (field.matches("input[type=file]")) return "file";
  if (field.matches("[type=radio], [role=radio]")) return "radio";
  return field.matches("[type=checkbox], [aria-checked]") ? "toggle" : "other";
}

export function isChecked(id: number): boolean {
  return fieldOf(id).matches(":checked, [aria-checked=true]");
}

function announce(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function focus(id: number): boolean {
  const field = fieldOf(id);
  if (field instanceof HTMLElement || field instanceof SVGElement) field.focus();
  return holds(field, focusedElement());
}

/** Dates, colours and sliders take no typed text. */
function pick(field: HTMLInputElement, text: string): void {
  const before = field.value;
  field.value = text;
  if (field.value.toLowerCase() !== text.toLowerCase()) {
    field.value = before;
    throw new Refusal(
      `${labelOf(field)} does not take ${JSON.stringify(text)}. Write it like ${PICKED_TYPES[field.type]}.`,
    );
  }
  announce(field);
}

/** Focuses a field and selects what it holds, so that typing replaces it. */
export function prepareTyping(id: number, text: string): { obstacle: string } | { typed: boolean } {
  const field = fieldOf(id);
  const isPlain =
    field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && !NOT_TYPED.test(field.type));
  if (!isPlain && !(field instanceof HTMLElement && (field.isContentEditable || field.role === "textbox"))) {
    throw new Refusal(`${labelOf(field)} is not a text field. Click it, or pick a field from the snapshot.`);
  }
  if (field.matches("[type=number]") && !Number.isFinite(Number(text))) {
    throw new Refusal(`${labelOf(field)} takes a number such as 12.5, not ${JSON.stringify(text)}.`);
  }
  if (!isVisible(field)) return { obstacle: "is not visible" };
  if (isDisabled(field)) return { obstacle: "is disabled" };
  if (isPlain && field.readOnly) return { obstacle: "is read-only" };
  if (!focus(id)) {
    const modal = document.querySelector(":modal");
    return { obstacle: modal ? `is covered by ${labelOf(modal)}` : "does not take the focus" };
  }
  edited.add(field);
  filled.set(id, new WeakRef(field));
  if (field instanceof HTMLInputElement && field.type in PICKED_TYPES) {
    pick(field, text);
    return { typed: true };
  }
  announceInput();
  if (isPlain) field.select();
  else getSelection()?.selectAllChildren(field);
  return { typed: false };
}

/** Picks options by label or value, and returns their labels. */
export function select(id: number, wanted: string[]): { obstacle: string } | { labels: string[] } {
  const field = fieldOf(id);
  if (!(field instanceof HTMLSelectElement)) {
    throw new Refusal(`${labelOf(field)} is not a <select>. Click it, then click the option.`);
  }
  if (isDisabled(field)) return { obstacle: "is disabled" };
  if (wanted.length > 1 && !field.multiple) throw new Refusal(`${labelOf(field)} takes one option only.`);
  const options = [...field.options];
  const chosen = wanted.map((text) => {
    const option =
      options.find(({ label }) => tidy(label) === tidy(text)) ??
      options.find(({ value }) => value === text) ??
      options.find(({ label }) => tidy(label).toLowerCase() === tidy(text).toLowerCase());
    if (option && !option.matches(":disabled")) return option;
    const known = JSON.stringify(optionsOf(field, MOST_OPTIONS_NAMED));
    throw new Refusal(`${labelOf(field)} has no enabled option ${JSON.stringify(text)}. It has ${known}.`);
  });
  filled.set(id, new WeakRef(field));
  field.focus();
  for (const option of options) option.selected = chosen.includes(option);
  announce(field);
  return { labels: chosen.map(({ label }) => label) };
}

/** What a field holds now in place of the text that it was given; nothing if it holds that text, or is gone. */
export async function heldInstead(id: number, text: string): Promise<string | null> {
  // A mask may do its work in a timer.
  await afterInput();
  const field = filled.get(id)?.deref();
  filled.delete(id);
  if (!field?.isConnected) return null;
  if (field instanceof HTMLSelectElement) {
    const held = [...field.selectedOptions].map(({ label }) => label).join(", ");
    return held === text ? null : held;
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const given = field.type === "color" ? text.toLowerCase() : text.replace(/\r\n?/g, "\n");
    return field.value === given ? null : field.value;
  }
  // An editor has its own way with spaces and line breaks.
  const held = textOf(field);
  return held === tidy(text) ? null : held;
}
