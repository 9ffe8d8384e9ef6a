import { rootOf } from "./tree.ts";
import type { Line } from "./walk.ts";

/** A block far off screen, as it was last read. On a large page, such blocks are nearly all of the work. */
export interface Piece {
  /** What it was read within. */
  place: string;
  box: DOMRect;
  lines: Line[];
  /** For what can change with no mutation: a field's value, and whether something hidden still is. */
  checks: (() => boolean)[];
}

const FIELD_TAGS = new Set(["input", "select", "textarea"]);
let pieces = new WeakMap<Node, Piece>();
/** The nodes whose attributes changed, and with them perhaps the style of all that they hold. */
const restyled = new WeakSet<Node>();
new MutationObserver(drop).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

function drop(records: MutationRecord[]): void {
  for (const { target, type } of records) {
    if (type === "attributes") restyled.add(target);
    for (let node: Node | null = target; node; node = Reflect.get(Node.prototype, "parentNode", node)) {
      pieces.delete(node);
      if (node instanceof HTMLHeadElement || node instanceof HTMLStyleElement) forgetPieces();
    }
  }
}

export function forgetPieces(): void {
  pieces = new WeakMap();
}

/** Whether an element's attributes have changed since this was last asked. */
export function wasRestyled(element: Element): boolean {
  return restyled.delete(element);
}

export function isFarPiece({ top, bottom, height }: DOMRect): boolean {
  return height > 0 && height < innerHeight && (top > 1.5 * innerHeight || bottom < -0.5 * innerHeight);
}

export function checksOf(element: Element, style: CSSStyleDeclaration | undefined): Piece["checks"] {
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

export function keep(element: Element, piece: Piece): void {
  if (element.getRootNode() === document && !piece.lines.some(({ raised }) => raised)) pieces.set(element, piece);
}

/** The element's lines where it now is, if it is still far off and nothing suggests that they have changed. */
export function keptLines(element: Element, place: string | undefined): Line[] | undefined {
  const piece = pieces.get(element);
  if (!piece) return undefined;
  const box = element.getBoundingClientRect();
  const isSame = piece.place === place && box.width === piece.box.width && Math.abs(box.height - piece.box.height) < 1;
  if (!isSame || !isFarPiece(box) || !piece.checks.every((check) => check())) return void pieces.delete(element);
  const shift = Math.round(box.top - piece.box.top);
  return shift
    ? piece.lines.map((line) => ({ ...line, top: line.top + shift, bottom: line.bottom + shift }))
    : piece.lines;
}
