import { elementOf, lastBoxOf, Refusal } from "./registry.ts";
import { CONTROLS, handlesPointer, isDisabled, labelOf, labelsOf, roleOf } from "./roles.ts";
import { placements } from "./scrolling.ts";
import { strokePoints } from "./strokes.ts";
import { closest, elementAt, holds, isVisible } from "./tree.ts";
import { announceInput, nextFrame } from "./waiting.ts";

export interface Point {
  x: number;
  y: number;
}
export interface Box extends Point {
  width: number;
  height: number;
}
/** Where to press, or what stands in the way for now. */
export type Aim = { point: Point } | { obstacle: string };
export interface Needs {
  enabled: boolean;
  still: boolean;
  /** The exact point to press, from the element's top left corner. */
  offset?: Point;
  /** A point within its bounds will do where the pointer passes through it, as through an unfilled shape. */
  hollow?: boolean;
}

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.1],
  [0.95, 0.9],
] as const;
const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** The visible parts that take an element's click. A styled checkbox is often hidden behind its label. */
function surfacesOf(element: Element): Element[] {
  const own = getComputedStyle(element).display === "contents" ? [...element.children] : [element];
  return [...own, ...labelsOf(element)].filter(isVisible);
}

/** Whether a press on `hit` goes to `element`, and not to another control that lies within it. */
function reaches(element: Element, hit: Element | null, strictly = true): boolean {
  const isTarget = (other: Element): boolean => other === element || labelsOf(element).includes(other);
  const isControl = (other: Element): boolean =>
    CONTROLS.has(roleOf(other) ?? "") || roleOf(other) === "iframe" || (!roleOf(element) && handlesPointer(other));
  const first = closest(hit, (other) => isTarget(other) || (strictly && isControl(other)));
  return first !== undefined && isTarget(first);
}

/** Points in the viewport on each line that the element takes up. */
function* pointsOn(element: Element): Generator<Point> {
  for (const rect of surfacesOf(element).flatMap((surface) => [...surface.getClientRects()])) {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of SPOTS) yield { x: left + width * across, y: top + height * down };
  }
  yield* strokePoints(element);
}

/** The middle of an element, if nothing is there but what lies behind it. */
function hollowPoint(element: Element): Point | undefined {
  const point = pointsOn(element).next().value;
  const hit = point && elementAt(point.x, point.y);
  if (!hit) return undefined;
  const drawing = element instanceof SVGElement ? element.ownerSVGElement : null;
  return holds(hit, element) || (drawing && holds(drawing, hit)) ? point : undefined;
}

/** Aims at a point in an element. No other element may be there, since the approval card names only this one. */
function aimAtOffset(element: Element, offset: Point): Aim {
  const { width, height } = element.getBoundingClientRect();
  if (roleOf(element) === "iframe") throw new Refusal("In a frame, give a point of the viewport, such as 120,340.");
  if (offset.x > width || offset.y > height) {
    throw new Refusal(
      `That point is outside ${labelOf(element)}, which is ${Math.round(width)}x${Math.round(height)}.`,
    );
  }
  const locate = (): Point => {
    const { x, y } = element.getBoundingClientRect();
    return { x: x + offset.x, y: y + offset.y };
  };
  for (const _ of placements(element, locate)) {
    const point = locate();
    if (reaches(element, elementAt(point.x, point.y))) return { point };
  }
  return coverAt(locate());
}

export function freePoint(element: Element): Point | undefined {
  const find = (strictly: boolean): Point | undefined =>
    pointsOn(element).find(({ x, y }) => reaches(element, elementAt(x, y), strictly));
  return find(true) ?? find(false);
}

function coverAt(point: Point | undefined): Aim {
  const hit = point && elementAt(point.x, point.y);
  if (!hit) return { obstacle: "is outside the part of the page that can be scrolled to" };
  const modal = hit === document.documentElement ? document.querySelector(":modal") : undefined;
  const layer = closest(
    hit,
    (other) => /dialog/.test(roleOf(other) ?? "") || getComputedStyle(other).position === "fixed",
  );
  return { obstacle: `is covered by ${labelOf(modal ?? layer ?? hit)}` };
}

function sameBox(a: DOMRect | undefined, b: DOMRect): boolean {
  return a?.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

/** An element that is where the last snapshot saw it, with no animation on it, needs no frame of watching. */
async function isStill(element: Element): Promise<boolean> {
  const animated = document
    .getAnimations()
    .some(
      ({ effect, playState }) =>
        playState === "running" && effect instanceof KeyframeEffect && effect.target && holds(effect.target, element),
    );
  if (!animated && sameBox(lastBoxOf(element), element.getBoundingClientRect())) return true;
  await nextFrame();
  const box = element.getBoundingClientRect();
  await nextFrame();
  return sameBox(box, element.getBoundingClientRect());
}

export async function aim(id: number, needs: Needs): Promise<Aim> {
  const element = elementOf(id);
  const [surface] = surfacesOf(element);
  if (!surface) return { obstacle: "is not visible" };
  if (needs.enabled && isDisabled(element)) return { obstacle: "is disabled" };
  if (needs.still && !(await isStill(surface))) return { obstacle: "keeps moving" };
  if (needs.offset) return aimAtOffset(element, needs.offset);
  const middle = (): Point => {
    const { x, y, width, height } = surface.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  for (const _ of placements(surface, middle)) {
    const point = (needs.hollow && hollowPoint(element)) || freePoint(element);
    if (point) return { point };
  }
  return coverAt(pointsOn(element).next().value);
}

/** Where a frame's document lies in this one, and how much it is scaled. */
export function frameOrigin(frame: Element): Point & { scale: number } {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame instanceof HTMLElement && frame.offsetWidth > 0 ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Carries a point of a frame's document out into this one. */
export function aimThrough(id: number, inner: Point): Aim {
  const frame = elementOf(id);
  const locate = (): Point => {
    const { x, y, scale } = frameOrigin(frame);
    return { x: x + inner.x * scale, y: y + inner.y * scale };
  };
  for (const _ of placements(frame, locate)) {
    const point = locate();
    if (elementAt(point.x, point.y) === frame) return { point };
  }
  return coverAt(locate());
}

export function isHovered(id: number, hollow: boolean): boolean {
  // The pointer passes through a hollow element, so it only has to be in the same document.
  const element = hollow ? document.documentElement : elementOf(id);
  // In a page with no doctype, a bare :hover matches links alone.
  return [element, ...labelsOf(element)].some((surface) => surface.matches(":is(:hover)"));
}

let watch: { stop: AbortController; missed?: boolean } | undefined;

/** Swallows a press that would land on another element, since the page can change between aiming and pressing. */
export function watchPress(id: number, mostMs: number): void {
  endWatch();
  const current: NonNullable<typeof watch> = { stop: new AbortController() };
  watch = current;
  const lands = ({ clientX, clientY }: MouseEvent): boolean => {
    try {
      return reaches(elementOf(id), elementAt(clientX, clientY), false);
    } catch {
      return false;
    }
  };
  const check = (event: Event): void => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    current.missed ??= !lands(event);
    if (!current.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([current.stop.signal, AbortSignal.timeout(mostMs)]);
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal });
  announceInput();
}

/** Whether the watched press was swallowed. */
export function endWatch(): boolean {
  const missed = watch?.missed === true;
  watch?.stop.abort();
  watch = undefined;
  return missed;
}
