import { iconOf } from "./icons.ts";
import { childrenOf, flowsInline, isVisible, renderedStyle, shorten, tidy } from "./tree.ts";

const LONGEST_NAME = 120;
const LONGEST_VALUE = 300;
const MOST_OPTIONS = 12;

const words = (list: string): Set<string> => new Set(list.split(" "));

export const FIELDS = words("textbox searchbox spinbutton combobox listbox slider");
export const CONTROLS = FIELDS.union(
  words(
    "button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem clickable canvas",
  ),
);
export const REGIONS = words(
  "main navigation form search dialog alertdialog table grid treegrid menu menubar tablist tree radiogroup group iframe",
);
const PASSAGES = words("heading img row alert status progressbar");

const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    canvas: "canvas",
    textarea: "textbox",
    main: "main",
    nav: "navigation",
    form: "form",
    dialog: "dialog",
    table: "table",
    fieldset: "group",
    iframe: "iframe",
    frame: "iframe",
    tr: "row",
    img: "img",
    output: "status",
    progress: "progressbar",
  }),
);
const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};

/** The ARIA role, where it is one that a snapshot shows. */
export function roleOf(element: Element): string | undefined {
  const stated = element.getAttribute("role")?.split(" ")[0];
  if (stated && (CONTROLS.has(stated) || REGIONS.has(stated) || PASSAGES.has(stated))) return stated;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  if (element instanceof HTMLSelectElement) return element.multiple ? "listbox" : "combobox";
  if (isEditor(element)) return "textbox";
  const tag = element.localName;
  const toggle = tag === "label" ? toggleBehind(element) : undefined;
  if (toggle) return roleOf(toggle);
  if (tag === "a") return element.hasAttribute("href") ? "link" : undefined;
  return /^h[1-6]$/.test(tag) ? "heading" : TAG_ROLES.get(tag);
}

const TOGGLE = "input:is([type=checkbox], [type=radio])";

/**
 * The hidden checkbox or radio button that an element is drawn in place of: a label's, or the only one that it wraps.
 */
function toggleBehind(element: Element): Element | undefined {
  const isLabel = element instanceof HTMLLabelElement;
  const [toggle, another] = isLabel ? [element.control] : element.querySelectorAll("input:not([type=hidden])");
  if (!toggle?.matches(TOGGLE) || another || isVisible(toggle)) return undefined;
  return !isLabel || labelsOf(toggle).find(isVisible) === element ? toggle : undefined;
}

/** Elements that the debugger found listening to the pointer. */
export const listening = new WeakSet<Element>();

export function handlesPointer(element: Element): boolean {
  return listening.has(element) || element.matches("[onclick], [draggable=true]");
}

/** The root of a rich-text field. */
export function isEditor(element: Element): element is HTMLElement {
  if (element === document.body && document.designMode === "on") return true;
  return element.hasAttribute("contenteditable") && element instanceof HTMLElement && element.isContentEditable;
}

const secrets = new WeakSet<Element>();

/** A password stays one when "show password" makes its field plain text. */
export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password" || /password|one-time-code|cc-number|cc-csc/.test(element.autocomplete)) {
    secrets.add(element);
  }
  return secrets.has(element);
}

export function labelsOf(element: Element): Element[] {
  return "labels" in element && element.labels instanceof NodeList ? [...element.labels].filter(isElement) : [];
}

const isElement = (node: Node | null): node is Element => node instanceof Element;

/** The visible words in an element, without those in fields. */
function wordsIn(element: Element): string {
  let text = "";
  for (const node of childrenOf(element)) {
    if (node instanceof Text) text += node.data;
    if (!isElement(node) || node.matches("select, textarea, input, [aria-hidden=true]")) continue;
    const style = renderedStyle(node);
    if (style?.visibility !== "visible") continue;
    const own = node.getAttribute("aria-label") ?? node.getAttribute("alt") ?? svgTitle(node);
    text +=
      own === undefined && flowsInline(style) && node.localName !== "br" ? wordsIn(node) : ` ${own ?? wordsIn(node)} `;
  }
  return text;
}

function svgTitle(element: Element): string | undefined {
  return element instanceof SVGSVGElement ? element.querySelector("title")?.textContent : undefined;
}

function* nameCandidates(element: Element, role: string): Generator<string | null | undefined> {
  const root = element.getRootNode();
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/);
  if (ids && (root instanceof Document || root instanceof ShadowRoot)) {
    yield ids
      .map((id) => root.getElementById(id))
      .map((label) => (label ? wordsIn(label) : ""))
      .join(" ");
  }
  yield element.getAttribute("aria-label");
  if (element.localName !== "button") yield labelsOf(element).map(wordsIn).join(" ");
  if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
    yield element.value || element.type;
  }
  if (role === "table" || role === "group") yield element.querySelector(":scope > :is(caption, legend)")?.textContent;
  if (role === "heading" || (CONTROLS.has(role) && !FIELDS.has(role))) yield wordsIn(element);
  if (element instanceof HTMLLabelElement && element.control) yield nameOf(element.control, role);
  for (const attribute of ["alt", "placeholder", "aria-placeholder", "title"]) yield element.getAttribute(attribute);
  if (CONTROLS.has(role)) yield element.getAttribute("name") || element.id;
}

export function nameOf(element: Element, role: string): string {
  for (const candidate of nameCandidates(element, role)) {
    const name = tidy(candidate);
    if (name) return shorten(name, LONGEST_NAME);
  }
  return "";
}

export function isDisabled(element: Element): boolean {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  return control.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

const PLAIN_TYPES = words("text search number button submit reset image checkbox radio range");

export function statesOf(element: Element, role: string): string[] {
  const states: string[] = [];
  if (role === "heading") return [`level=${Number(element.ariaLevel ?? element.localName[1]) || 2}`];
  if (role === "canvas") return [`size=${element.clientWidth}x${element.clientHeight}`];
  const toggle = /^(clickable|checkbox|radio|switch)$/.test(role) ? toggleBehind(element) : undefined;
  if (toggle) states.push(...statesOf(toggle, role));
  if (element instanceof HTMLInputElement) {
    if (element.checked) states.push("checked");
    if (!PLAIN_TYPES.has(element.type)) states.push(`type=${element.type}`);
    if (element.readOnly) states.push("readonly");
    if (element.required) states.push("required");
  }
  for (const state of ["checked", "selected", "pressed", "expanded", "invalid"]) {
    if (element.getAttribute(`aria-${state}`) === "true") states.push(state);
  }
  if (element.matches("details[open] > summary")) states.push("expanded");
  if (isDisabled(element)) states.push("disabled");
  return [...new Set(states)];
}

export function shownValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement) {
    if (isSecret(element)) return element.value && "••••";
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    return FIELDS.has(INPUT_ROLES[element.type] ?? "textbox") ? shorten(element.value, LONGEST_VALUE) : "";
  }
  if (element instanceof HTMLTextAreaElement) return shorten(element.value, LONGEST_VALUE);
  if (isEditor(element)) return shorten(tidy(wordsIn(element)), LONGEST_VALUE);
  return element.ariaValueText ?? element.ariaValueNow ?? "";
}

export function optionsOf({ options }: HTMLSelectElement, most = MOST_OPTIONS): string {
  const labels = [...options].slice(0, most).map(({ label }) => shorten(label, LONGEST_NAME));
  return labels.join(" | ") + (options.length > most ? ` | and ${options.length - most} more` : "");
}

/** A hint for a control with no name. It is no part of the name, since a class that changes must not end a ref. */
export function hintOf(element: Element, role: string): string | undefined {
  return CONTROLS.has(role) && !FIELDS.has(role) && role !== "canvas" && !element.matches(TOGGLE)
    ? iconOf(element)
    : undefined;
}

/** How messages and cards name an element. */
export function labelOf(element: Element): string {
  const role = roleOf(element);
  const name = role ? nameOf(element, role) : shorten(tidy(wordsIn(element)), 60);
  const mark = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const kind = role ?? shorten(tidy(element.localName + mark), 40);
  if (name) return `${kind} ${JSON.stringify(name)}`;
  const hint = (role || handlesPointer(element)) && hintOf(element, role ?? "clickable");
  return hint ? `${kind} [${hint}]` : kind;
}
