import type { Point } from "./pointer.ts";
import { elementOf } from "./registry.ts";
import { closest, elementAt, parentOf } from "./tree.ts";

/** Each of these clears a different sticky bar. */
const ALIGNMENTS = ["center", "end", "start"] as const;
const HEIGHTS = [0.75, 0.25, 0.62, 0.38, 0.87, 0.13, 0.5];
const SCROLL_SHARE = 0.8;

/** The nearest pane that scrolls, or else the page. Apps often keep the document still and scroll a pane in it. */
function scroller(from: Element | null, sideways: boolean): Element | null {
  const scrolls = (element: Element): boolean => {
    const { overflowX, overflowY } = getComputedStyle(element);
    const slack = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
    return slack > 1 && /auto|scroll/.test(sideways ? overflowX : overflowY);
  };
  const pane = closest(from, scrolls);
  const isPage = pane === document.body && getComputedStyle(document.documentElement).overflowY === "visible";
  return pane && !isPage ? pane : document.scrollingElement;
}

type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

/** Scrolls the page or an element, and returns whether anything moved. */
export function scroll(direction: Direction, pixels: number | null, id: number | null): boolean {
  const sideways = direction === "left" || direction === "right";
  const sign = direction === "down" || direction === "right" || direction === "bottom" ? 1 : -1;
  const move = (pane: Element | null): boolean => {
    if (!pane) return false;
    const screen = (sideways ? pane.clientWidth : pane.clientHeight) * SCROLL_SHARE;
    const distance = direction === "top" || direction === "bottom" ? pane.scrollHeight : (pixels ?? screen);
    const before = pane.scrollTop + pane.scrollLeft;
    pane.scrollBy({ [sideways ? "left" : "top"]: sign * distance, behavior: "instant" });
    return pane.scrollTop + pane.scrollLeft !== before;
  };
  if (id !== null) return move(scroller(elementOf(id), sideways));
  return move(document.scrollingElement) || move(scroller(elementAt(innerWidth / 2, innerHeight / 2), sideways));
}

/** Scrolls an element, and then the point in it that `locate` gives, to one place after another on the screen. */
export function* placements(element: Element, locate: () => Point): Generator<void> {
  yield;
  for (const block of ALIGNMENTS) yield element.scrollIntoView({ block, inline: "center", behavior: "instant" });
  for (const share of HEIGHTS) {
    const { x, y } = locate();
    scroller(parentOf(element), true)?.scrollBy({ left: x - innerWidth / 2, behavior: "instant" });
    yield scroller(parentOf(element), false)?.scrollBy({ top: y - innerHeight * share, behavior: "instant" });
  }
}
