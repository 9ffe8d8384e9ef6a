import { CONTROLS, isEditor, isSecret, nameOf, roleOf } from "./roles.ts";
import { childrenOf, parentOf, renderedStyle, tidy } from "./tree.ts";

/** The element is gone, or no longer stands for what it did. */
export class Stale extends Error {}

/** The request cannot be met; the message is for whoever made it. */
export class Refusal extends Error {}

/** What a row says: a text, or what one of its fields holds. */
type Fact = { text: string; field?: WeakRef<Element> };
export type RowCache = Map<Element, Fact[]>;

interface Entry {
  id: number;
  element: WeakRef<Element>;
  role: string;
  name: string;
  href: string | null;
  row: Fact[];
  /** Where the element was last seen. */
  box?: DOMRect;
}

const MOST_FACTS = 12;
const DEEPEST_CARD = 5;
const byId = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const forget = new FinalizationRegistry<number>((id) => byId.delete(id));
let lastId = 0;
let pinned: number | null = null;

/** Fields that we typed in: their values no longer tell which row they are in. */
export const edited = new WeakSet<Element>();

/** The table row, list item or repeated card that gives a control its meaning. */
export function rowOf(control: Element): Element | undefined {
  const row = control.closest("tr, li, article, [role=row], [role=listitem]");
  if (row) return row;
  const isTwin = (other: Element): boolean =>
    other.textContent === control.textContent && other.getAttribute("name") === control.getAttribute("name");
  let card = parentOf(control);
  for (let depth = 0; card && depth < DEEPEST_CARD; depth++, card = parentOf(card)) {
    const { localName } = card;
    const twinned = [card.previousElementSibling, card.nextElementSibling].some(
      (next) => next?.localName === localName && [...next.getElementsByTagName(control.localName)].some(isTwin),
    );
    if (twinned) return card;
  }
  return undefined;
}

function collectFacts(element: Element, facts: Fact[], most: number, counts?: (part: Element) => boolean): Fact[] {
  for (const node of childrenOf(element)) {
    if (facts.length >= most) break;
    if (counts && node instanceof Element && !counts(node)) continue;
    if (node instanceof Text) {
      const text = node.data.trim();
      if (text) facts.push({ text });
    } else if (node instanceof HTMLInputElement) {
      if (node.value && !isSecret(node)) facts.push({ text: node.value, field: new WeakRef(node) });
    } else if (node instanceof Element && !node.matches("select, textarea, script, style") && !isEditor(node)) {
      collectFacts(node, facts, most, counts);
    }
  }
  return facts;
}

function factsAround(element: Element, role: string, cache: RowCache): Fact[] {
  const row = CONTROLS.has(role) ? rowOf(element) : undefined;
  if (!row) return [];
  const facts = cache.get(row) ?? collectFacts(row, [], 4 * MOST_FACTS);
  cache.set(row, facts);
  return facts;
}

/**
 * Whether a row still says all that it did. It may gain a badge or a menu, but once it loses a text it is another row.
 */
function stillSays(before: Fact[], now: Fact[]): boolean {
  let from = 0;
  return before.every(({ text, field }) => {
    const input = field?.deref();
    if (input && edited.has(input)) return true;
    while (from < now.length && now[from]?.text !== text) from++;
    return from++ < now.length;
  });
}

/** The element's number. It gets a new one when a framework has re-used it for something else. */
export function idOf(
  element: Element,
  role = roleOf(element) ?? "clickable",
  name = nameOf(element, role),
  cache: RowCache = new Map(),
  box?: DOMRect,
): number {
  const href = element.getAttribute("href");
  const row = factsAround(element, role, cache);
  const known = byElement.get(element);
  if (known?.role === role && known.name === name && known.href === href && stillSays(known.row, row)) {
    known.box = box ?? known.box;
    return known.id;
  }
  if (known) byId.delete(known.id);
  const entry = { id: ++lastId, element: new WeakRef(element), role, name, href, row: row.slice(0, MOST_FACTS), box };
  byId.set(entry.id, entry);
  byElement.set(element, entry);
  forget.register(element, entry.id);
  return entry.id;
}

export function elementOf(id: number): Element {
  const entry = byId.get(id);
  const element = entry?.element.deref();
  if (!entry || !element?.isConnected) throw new Stale();
  if (id !== pinned && idOf(element, roleOf(element) ?? entry.role) !== id) throw new Stale();
  return element;
}

/** Keeps an element's id valid whatever its text, until the next call: a drag may change its target's words. */
export function pin(id: number | null): void {
  if (id !== null) elementOf(id);
  pinned = id;
}

export function lastBoxOf(element: Element): DOMRect | undefined {
  return byElement.get(element)?.box;
}

/** The visible text of an element's row. Hidden fields are left out, since they may hold tokens. */
export function rowTextOf(element: Element): string {
  const row = byElement.get(element)?.row.length ? rowOf(element) : undefined;
  const shows = (part: Element): boolean =>
    !part.matches("[type=checkbox], [type=radio]") && renderedStyle(part)?.visibility === "visible";
  const facts = row ? collectFacts(row, [], MOST_FACTS, shows) : [];
  return facts.length > 1 ? tidy(facts.map(({ text }) => text).join(" | ")) : "";
}
