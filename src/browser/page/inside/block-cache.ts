import { rootOf } from "./tree.ts";
import type { Line } from "./walk.ts";

/** A block far off screen, as it was last read. On a large page, such blocks are nearly all of the work. */
export interface CachedBlock {
  /** The state of the walk around the block. Its lines hold only under the same state. */
  place: string;
  box: DOMRect;
  lines: Line[];
  /** Tests of what can change with no mutation: a field's value, and whether something hidden still is. */
  checks: (() => boolean)[];
}

const FIELD_TAGS = new Set(["input", "select", "textarea"]);
let cache = new WeakMap<Node, CachedBlock>();
/** The nodes whose attributes changed, and with them perhaps the style of all that they hold. */
const restyled = new WeakSet<Node>();
new MutationObserver(invalidate).observe(document, {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
});

function invalidate(records: MutationRecord[]): void {
  for (const { target, type } of records) {
    if (type === "attributes") restyled.add(target);
    for (let node: Node | null = target; node; node = Reflect.get(Node.prototype, "parentNode", node)) {
      cache.delete(node);
      if (node instanceof HTMLHeadElement || node instanceof HTMLStyleElement) clearBlockCache();
    }
  }
}

export function clearBlockCache(): void {
  cache = new WeakMap();
}

/** Whether an element's attributes have changed since this was last asked. */
export function wasRestyled(element: Element): boolean {
  return restyled.delete(element);
}

export function isFarBlock({ top, bottom, height }: DOMRect): boolean {
  return height > 0 && height < innerHeight && (top > 1.5 * innerHeight || bottom < -0.5 * innerHeight);
}

export function checksOf(element: Element, style: CSSStyleDeclaration | undefined): CachedBlock["checks"] {
  const shown = style?.visibility === "visible";
  // The observer does not see into shadow roots.
  if (shown && rootOf(element)) return [() => false];
  const checks = shown ? [] : [() => !element.checkVisibility({ visibilityProperty: true })];
  // A hidden checkbox counts too, as its label shows its state.
  if (!FIELD_TAGS.has(element.localName)) return checks;
  const state = (): string =>
    element instanceof HTMLSelectElement
      ? [...element.selectedOptions].map(({ index }) => index).join()
      : `${Reflect.get(element, "checked")} ${Reflect.get(element, "value")}`;
  const before = state();
  return [...checks, () => state() === before];
}

export function cacheBlock(element: Element, block: CachedBlock): void {
  if (element.getRootNode() === document && !block.lines.some(({ raised }) => raised)) cache.set(element, block);
}

/** The element's lines where it now is, if it is still far off and nothing suggests that they have changed. */
export function cachedLines(element: Element, place: string | undefined): Line[] | undefined {
  const block = cache.get(element);
  if (!block) return undefined;
  const box = element.getBoundingClientRect();
  const isSame = block.place === place && box.width === block.box.width && Math.abs(box.height - block.box.height) < 1;
  if (!isSame || !isFarBlock(box) || !block.checks.every((check) => check())) return void cache.delete(element);
  const shift = Math.round(box.top - block.box.top);
  return shift
    ? block.lines.map((line) => ({ ...line, top: line.top + shift, bottom: line.bottom + shift }))
    : block.lines;
}
