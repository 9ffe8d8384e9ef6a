const FIELDS = "input, textarea, select";

/** Two nodes are the same thing only if they would send the same, so no button ever takes on another's meaning. */
function identity(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  const marks = node.hasAttribute("id") ? ["id"] : ["name", ...(node.matches(FIELDS) ? ["value"] : [])];
  return JSON.stringify([node.nodeName, ...marks.map((name) => node.getAttribute(name))]);
}

/**
 * Makes `shown` like `fresh` in place, which keeps the focus, what is typed or ticked, and what is unfolded.
 * `idiomorph` is not used: it pairs elements without an id by their tag alone, so one button could turn into another.
 */
export function morph(shown: Node, fresh: Node): void {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  if (shown.matches(FIELDS)) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "aria-busy" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const spare = Map.groupBy([...shown.childNodes], identity);
  const children = [...fresh.childNodes].map((child) => {
    const twin = spare.get(identity(child))?.shift();
    if (twin) morph(twin, child);
    return twin ?? child;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  children.forEach((child, index) => {
    if (shown.childNodes[index] !== child) shown.insertBefore(child, shown.childNodes[index] ?? null);
  });
}
