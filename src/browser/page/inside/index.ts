// This folder runs inside a page, in a world of its own that the page's scripts cannot see or alter.

import { clearBlockCache } from "./block-cache.ts";
import { type FieldKind, fieldOf, focus, heldInstead, isChecked, kindOf, prepareTyping, select } from "./fields.ts";
import { boxOf, drawMarks, highlight, reachableBoxes } from "./marks.ts";
import { type Aim, aim, aimThrough, endWatch, frameOrigin, isHovered, type Needs, watchPress } from "./pointer.ts";
import { elementOf, idOf, pin, Refusal, rowTextOf, Stale } from "./registry.ts";
import { isSecret, labelOf, listening } from "./roles.ts";
import { scroll } from "./scrolling.ts";
import { spotAt } from "./spots.ts";
import { grids, proseOf } from "./text.ts";
import { closest, focusedElement, isVisible, queryAll, rememberRoot, shorten } from "./tree.ts";
import { nextChange, rest } from "./waiting.ts";
import { outline } from "./walk.ts";

export interface Facts {
  label: string;
  /** What its row says. */
  row: string;
  kind: FieldKind;
  secret: boolean;
  visible: boolean;
  frame: boolean;
  /** The address that a click on it opens. */
  link?: string;
}

function facts(id: number): Facts {
  const element = elementOf(id);
  const link = closest(element, (other) => other.matches("a[href]"));
  return {
    label: labelOf(element),
    row: shorten(rowTextOf(element), 160),
    kind: kindOf(id),
    secret: isSecret(fieldOf(id)),
    visible: isVisible(element),
    frame: element.matches("iframe, frame"),
    link: link instanceof HTMLAnchorElement ? link.href : undefined,
  };
}

function query(selector: string): { id: number; visible: boolean }[] {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    throw new Refusal(`${JSON.stringify(selector)} is neither a ref such as e12 nor a valid CSS selector.`);
  }
  return queryAll(selector).map((element) => ({ id: idOf(element), visible: isVisible(element) }));
}

function focused(): { id: number; frame: boolean } | null {
  const element = focusedElement();
  return element && { id: idOf(element), frame: element.matches("iframe, frame") };
}

function storage(session: boolean, change: [string, string] | "clear" | null): [string, string][] {
  const area = session ? sessionStorage : localStorage;
  if (change === "clear") area.clear();
  else if (change) area.setItem(...change);
  const keys = Array.from({ length: area.length }, (_, index) => area.key(index) ?? "");
  return keys.map((key) => [key, area.getItem(key) ?? ""]);
}

const optional = (id: number | null): Element | undefined => (id === null ? undefined : elementOf(id));

const methods = {
  aim,
  /** Aims at an element and starts watching it in one call, which serves where it lies in no frame. */
  async aimAndWatch(id: number, needs: Needs, mostMs: number): Promise<Aim> {
    const found = await aim(id, needs);
    if ("point" in found) watchPress(id, mostMs);
    return found;
  },
  aimThrough,
  drawMarks,
  endWatch,
  facts,
  focus,
  focused,
  heldInstead,
  highlight,
  isChecked,
  isHovered,
  nextChange,
  pin,
  prepareTyping,
  query,
  reachableBoxes,
  rest,
  scroll,
  select,
  spotAt,
  storage,
  watchPress,
  identity: () => ({ userAgent: navigator.userAgent, acceptLanguage: navigator.languages.join() }),
  isParsed: () => document.readyState !== "loading",
  outline: (id: number | null, afresh: boolean) => outline(optional(id), afresh),
  grids: (id: number | null) => grids(optional(id)),
  prose: () => ({ title: document.title, ...proseOf(document.body ?? document.documentElement) }),
  box: (id: number) => boxOf(elementOf(id)),
  frameOrigin: (id: number) => frameOrigin(elementOf(id)),
  reveal: (id: number) => elementOf(id).scrollIntoView({ block: "center", inline: "center", behavior: "instant" }),
};

export type Methods = typeof methods;
export type Reply = { value: unknown } | { refusal: string } | { stale: true };

const inside = {
  /** Calls a method and answers in JSON: one string crosses the protocol much faster than the objects in it. */
  async call(method: keyof Methods, args: unknown[]): Promise<string> {
    const reply = (value: Reply): string => JSON.stringify(value);
    try {
      return reply({ value: (await Reflect.apply(methods[method], undefined, args)) ?? null });
    } catch (error) {
      // The snapshot that comes with this error must not offer the same ref again.
      if (error instanceof Stale) {
        clearBlockCache();
        return reply({ stale: true });
      }
      if (error instanceof Refusal) return reply({ refusal: error.message });
      throw error;
    }
  },
  element: elementOf,
  field: fieldOf,
  idOf: (element: Element) => idOf(element),
  /** Takes what only the debugger can find: closed shadow roots, and elements that listen to the pointer. */
  learn(...nodes: Node[]): void {
    clearBlockCache();
    for (const node of nodes) {
      if (node instanceof ShadowRoot) rememberRoot(node);
      else if (node instanceof Element) listening.add(node);
    }
  },
};

Object.assign(globalThis, { pincer: inside });
