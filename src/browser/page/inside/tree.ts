/** Closed shadow roots, which only the debugger can hand over. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function rememberRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function rootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

const NEEDED = "matches closest getAttribute hasAttribute localName firstChild nextSibling parentNode labels".split(
  " ",
);

/** A form's fields hide its properties of the same names. Such a form is passed over; what it holds is not. */
function isMasked(node: Node | null): node is HTMLFormElement {
  return node instanceof HTMLFormElement && NEEDED.some((name) => Object.hasOwn(node, name));
}

function builtIn<Key extends keyof Node>(node: Node, key: Key): Node[Key] {
  return Reflect.get(Node.prototype, key, node);
}

/** The children as they are rendered: through shadow roots and slots. */
export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  const children: Node[] = [];
  const parent = rootOf(element) ?? element;
  for (let node = parent.firstChild; node; node = isMasked(node) ? builtIn(node, "nextSibling") : node.nextSibling) {
    if (isMasked(node)) children.push(...builtIn(node, "childNodes"));
    else children.push(node);
  }
  return children;
}

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (isMasked(parent)) return builtIn(parent, "parentElement");
  return parent instanceof Element ? parent : null;
}

export function closest(start: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

export function holds(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

export function queryAll(selector: string, root: Document | ShadowRoot = document): Element[] {
  const found = [...root.querySelectorAll(selector)];
  for (const element of root.querySelectorAll("*")) {
    const inner = rootOf(element);
    if (inner) found.push(...queryAll(selector, inner));
  }
  return found;
}

function descend(pick: (root: Document | ShadowRoot) => Element | null): Element | null {
  let element = pick(document);
  for (;;) {
    const root = element && rootOf(element);
    const inner = root && pick(root);
    if (!inner || inner === element || inner.getRootNode() !== root) return element;
    element = inner;
  }
}

export function elementAt(x: number, y: number): Element | null {
  return descend((root) => root.elementFromPoint(x, y));
}

export function focusedElement(): Element | null {
  return descend((root) => root.activeElement);
}

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === "contents") return [...element.children].some(isVisible);
  return element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;
}

const UNREAD = new Set(["script", "style", "noscript", "template", "head", "datalist", "title", "desc", "defs"]);

/** The style of an element whose content is rendered. */
export function renderedStyle(element: Element): CSSStyleDeclaration | undefined {
  if (UNREAD.has(element.localName)) return undefined;
  const style = getComputedStyle(element);
  return style.display === "none" || style.contentVisibility === "hidden" ? undefined : style;
}

export function flowsInline({ display }: CSSStyleDeclaration): boolean {
  return display === "inline" || display === "contents";
}

/** Chips in a line have only their padding between their words. */
export function standsApart({ previousSibling }: Element, style: CSSStyleDeclaration): boolean {
  return previousSibling instanceof Element && (style.paddingLeft !== "0px" || style.marginLeft !== "0px");
}

export function tidy(text: string | null | undefined): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}
