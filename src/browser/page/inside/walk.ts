import {
  type CachedBlock,
  cacheBlock,
  cachedLines,
  checksOf,
  clearBlockCache,
  isFarBlock,
  wasRestyled,
} from "./block-cache.ts";
import { idOf, type RowCache } from "./registry.ts";
import {
  CONTROLS,
  FIELDS,
  handlesPointer,
  hintOf,
  isEditor,
  labelsOf,
  nameOf,
  optionsOf,
  REGIONS,
  roleOf,
  shownValue,
  statesOf,
} from "./roles.ts";
import { childrenOf, flowsInline, isVisible, renderedStyle, rootOf, standsApart, tidy } from "./tree.ts";

/** One line of a snapshot. */
export interface Line {
  depth: number;
  role: string;
  name: string;
  /** The line's distance from the top of the viewport, in pixels. */
  top: number;
  bottom: number;
  id?: number;
  states?: string[];
  value?: string;
  /** Whether the line is in a dialog, or another layer that lies over the page. */
  raised?: boolean;
}

export interface Outline {
  title: string;
  height: number;
  lines: Line[];
  /** An element has appeared that may hide a closed shadow root or a listener. */
  grown: boolean;
}

interface Place {
  depth: number;
  raised: boolean;
  /** The words here are already a name, or are hidden. */
  mute: boolean;
  /** Within something that may hold smaller things to click, as a row or a tab does, and a button does not. */
  divisible: boolean;
  pointer: boolean;
  /** Nothing that was cached of this part can be trusted. */
  afresh: boolean;
}

const TEXT_PIECES = /\S.{0,399}(?=\s|$)|\S{1,400}/gsu;
const LONGEST_ROW = 600;
const NATIVE_CONTROLS = "a[href], button, input, select, textarea, [role=button], [role=link]";
const DIVISIBLE = /^(clickable|heading|tab|option|treeitem|menuitem)$/;
const seen = new WeakSet<Element>();

/** One pass over a document, which turns what is rendered into a snapshot's lines. */
class Walk {
  readonly lines: Line[] = [];
  grown = false;
  readonly #rows: RowCache = new Map();
  readonly #range = document.createRange();
  #text = "";
  #first?: Text;
  #last?: Text;
  /** The checks of the far block that is being read. */
  #checks?: CachedBlock["checks"];

  visit(element: Element, around: Place): void {
    const outer = wasRestyled(element) ? { ...around, afresh: true } : around;
    const place = `${outer.depth} ${outer.raised} ${outer.mute} ${outer.divisible} ${outer.pointer}`;
    const cached = this.#checks ? undefined : cachedLines(element, outer.afresh ? undefined : place);
    if (cached) {
      this.flush(outer);
      return void this.lines.push(...cached);
    }
    const style = renderedStyle(element);
    if (this.#checks) this.#checks.push(...checksOf(element, style));
    if (!style) return;
    const box = this.#checks || flowsInline(style) ? undefined : element.getBoundingClientRect();
    if (!box || !isFarBlock(box)) return this.#read(element, style, outer);
    this.flush(outer);
    const [start, checks] = [this.lines.length, checksOf(element, style)];
    this.#checks = checks;
    this.#read(element, style, outer);
    this.#checks = undefined;
    cacheBlock(element, { place, box, checks, lines: this.lines.slice(start) });
  }

  #read(element: Element, style: CSSStyleDeclaration, outer: Place): void {
    if (!seen.has(element)) {
      seen.add(element);
      this.grown = true;
    }
    const visible = style.visibility === "visible";
    const pointer = style.cursor === "pointer";
    const role = visible
      ? (roleOf(element) ?? impliedRole(element, style, pointer && !outer.pointer, outer))
      : undefined;
    const breaks = role !== undefined || !flowsInline(style) || element.localName === "br";
    if (breaks) this.flush(outer);
    else if (standsApart(element, style)) this.#text += " ";
    const raised = outer.raised || style.position === "fixed" || role === "dialog" || role === "alertdialog";
    const place = { ...outer, raised, pointer, mute: outer.mute || isShownAsName(element) };
    if (role) this.#add(element, role, place);
    else this.#children(element, place, visible);
    if (breaks) this.flush(place);
  }

  flush({ depth, raised }: Place): void {
    if (!this.#first || !this.#last) return;
    this.#range.setStartBefore(this.#first);
    this.#range.setEndAfter(this.#last);
    const { top, height } = this.#range.getBoundingClientRect();
    const pieces = tidy(this.#text).match(TEXT_PIECES) ?? [];
    const at = (index: number): number => Math.round(top + (height * index) / pieces.length);
    for (const [index, name] of pieces.entries()) {
      this.lines.push({
        depth,
        role: "text",
        name,
        top: at(index),
        bottom: at(index + 1),
        raised: raised || undefined,
      });
    }
    this.#text = "";
    this.#first = this.#last = undefined;
  }

  #children(element: Element, place: Place, visible = true): void {
    for (const node of childrenOf(element)) {
      if (node instanceof Element) this.visit(node, place);
      else if (node instanceof Text && visible && !place.mute && (this.#first || /\S/.test(node.data))) {
        this.#text += node.data;
        this.#first ??= node;
        this.#last = node;
      }
    }
  }

  #add(element: Element, role: string, place: Place): void {
    const name = nameOf(element, role);
    if (role === "img" && (!name || place.mute)) return;
    const box = element.getBoundingClientRect();
    if (role === "iframe" && (box.width < 2 || box.height < 2)) return;
    const line: Line = { depth: place.depth, role, name, top: Math.round(box.top), bottom: Math.round(box.bottom) };
    if (place.raised) line.raised = true;
    const isControl = CONTROLS.has(role);
    if (isControl || REGIONS.has(role) || role === "scrollable") line.id = idOf(element, role, name, this.#rows, box);
    if (isControl || role === "heading" || role === "progressbar") {
      const states = statesOf(element, role);
      const hint = name ? undefined : hintOf(element, role);
      if (hint) states.push(hint);
      if (states.length > 0) line.states = states;
      line.value = shownValue(element) || undefined;
    }
    const start = this.lines.push(line);
    const inner = { ...place, depth: place.depth + 1 };
    if (element instanceof HTMLSelectElement) {
      this.lines.push({
        depth: inner.depth,
        role: "options",
        name: optionsOf(element),
        top: line.top,
        bottom: line.bottom,
      });
    } else if (role === "row") this.#row(element, line, inner);
    else if (role !== "iframe" && element.localName !== "textarea" && !isEditor(element)) {
      const named = role === "heading" || (isControl && !FIELDS.has(role));
      inner.mute = named ? !name.endsWith("…") : place.mute;
      if (named) inner.divisible = DIVISIBLE.test(role);
      this.#children(element, inner);
      this.flush(inner);
      if (role === "clickable") return this.#dropRepeat(element, line, start);
    }
    const empty = this.lines.length === start && !line.name && !line.value;
    if (empty && !isControl && role !== "iframe") this.lines.pop();
  }

  /** Where a clickable element says no more than those in it, either it or they need no line. */
  #dropRepeat(element: Element, outer: Line, start: number): void {
    const inner = this.lines.slice(start);
    const letters = (lines: Line[]): string => lines.map(({ name }) => name.replaceAll(" ", "")).join("");
    if (inner.length === 0 || inner.some(({ role }) => role !== "clickable") || letters(inner) !== letters([outer]))
      return;
    if (inner.length === 1 && handlesPointer(element)) this.lines.pop();
    else if (!handlesPointer(element)) {
      this.lines.splice(start - 1, inner.length + 1, ...inner.map((line) => ({ ...line, depth: line.depth - 1 })));
    }
  }

  /** A row's words go on one line, with its controls below. A row that lays out a page stays a tree. */
  #row(row: Element, line: Line, place: Place): void {
    const start = this.lines.length;
    const cells: string[] = [];
    for (const cell of childrenOf(row)) {
      if (!(cell instanceof Element) || !renderedStyle(cell)) continue;
      const from = this.lines.length;
      this.visit(cell, place);
      this.flush(place);
      const own = this.lines.slice(from);
      const words = own.filter(({ role }) => role === "text" || role === "link").map(({ name }) => name);
      if (words.length > 0 || own.length === 0) cells.push(words.join(" "));
    }
    const name = cells.join(" | ");
    const inner = this.lines.slice(start);
    if (name.length > LONGEST_ROW || inner.some(({ role }) => role === "row" || role === "heading")) return;
    line.name = name;
    this.lines.splice(start, inner.length, ...inner.filter(({ role }) => role !== "text"));
    if (line.id === undefined && isClickable(row, getComputedStyle(row).cursor === "pointer")) line.id = idOf(row);
  }
}

/** A label's words are its control's name, and a caption's its table's. */
function isShownAsName(element: Element): boolean {
  if (element.localName === "legend" || element.localName === "caption") return true;
  if (!(element instanceof HTMLLabelElement) || !element.control) return false;
  return isVisible(element.control) && !element.control.hasAttribute("aria-label");
}

function isClickable(element: Element, pointer: boolean): boolean {
  return pointer || handlesPointer(element) || element.matches("[tabindex='0']");
}

function impliedRole(element: Element, style: CSSStyleDeclaration, pointer: boolean, outer: Place): string | undefined {
  if (element === document.body || element === document.documentElement) return undefined;
  if (outer.mute) return outer.divisible && (pointer || handlesPointer(element)) ? "clickable" : undefined;
  if (element instanceof HTMLLabelElement && element.control) {
    const { control } = element;
    return !isVisible(control) && labelsOf(control).find(isVisible) === element ? "clickable" : undefined;
  }
  if (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) return "scrollable";
  if (!isClickable(element, pointer)) return undefined;
  // A container that listens on behalf of the controls in it is not one itself.
  const holdsControls = (): boolean =>
    (rootOf(element) ?? element).querySelectorAll(NATIVE_CONTROLS).values().some(isVisible);
  return pointer || !holdsControls() ? "clickable" : undefined;
}

/**
 * Reads the document, or one element. With `afresh`, even the parts that are far off screen and seem unchanged are read
 * again.
 */
export function outline(scope: Element | undefined, afresh: boolean): Outline {
  if (afresh) clearBlockCache();
  const walk = new Walk();
  const place = { depth: 0, raised: false, mute: false, divisible: false, pointer: false, afresh: scope !== undefined };
  const root = scope ?? document.documentElement;
  if (root) walk.visit(root, place);
  walk.flush(place);
  return { title: document.title, height: innerHeight, lines: walk.lines, grown: walk.grown };
}
