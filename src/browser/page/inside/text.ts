import { idOf } from "./registry.ts";
import { isSecret, shownValue } from "./roles.ts";
import { childrenOf, flowsInline, isVisible, queryAll, renderedStyle, standsApart, tidy } from "./tree.ts";

export interface Prose {
  /** Text, and the id of each frame where it stands. */
  parts: (string | number)[];
  headings: { level: number; text: string }[];
  links: { text: string; url: string }[];
}

function collect(element: Element, prose: Prose): void {
  const style = renderedStyle(element);
  if (!style) return;
  const { parts } = prose;
  if (element.matches("iframe, frame")) {
    if (element.clientWidth > 1) parts.push(idOf(element));
    return;
  }
  if (element.matches("input, select, textarea")) {
    if (!isSecret(element)) parts.push(` ${shownValue(element)} `);
    return;
  }
  const isCell = style.display === "table-cell";
  const isBlock = element.localName === "br" || !(isCell || flowsInline(style) || style.display.startsWith("inline"));
  const edge = isBlock ? "\n" : flowsInline(style) && !standsApart(element, style) ? "" : " ";
  const start = parts.push(isCell && parts.length > 0 && element.previousElementSibling ? " | " : edge);
  const keepsLines = style.whiteSpaceCollapse !== "collapse";
  for (const node of childrenOf(element)) {
    if (node instanceof Element) collect(node, prose);
    else if (node instanceof Text && style.visibility === "visible") {
      parts.push(keepsLines ? node.data : node.data.replace(/\s+/g, " "));
    }
  }
  const words = (): string =>
    tidy(
      parts
        .slice(start)
        .filter((part) => typeof part === "string")
        .join(""),
    );
  if (/^h[1-6]$/.test(element.localName)) prose.headings.push({ level: Number(element.localName[1]), text: words() });
  if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href)) {
    prose.links.push({ text: words() || tidy(element.ariaLabel), url: element.href });
  }
  parts.push(edge);
}

export function proseOf(element: Element | null): Prose {
  const prose: Prose = { parts: [], headings: [], links: [] };
  if (element) collect(element, prose);
  return prose;
}

export function textOf(element: Element | null): string {
  return tidy(
    proseOf(element)
      .parts.filter((part) => typeof part === "string")
      .join(""),
  );
}

export interface Cell {
  text: string;
  heading: boolean;
  across: number;
  down: number;
  link?: string;
}
export interface Grid {
  id: number;
  name: string;
  rows: Cell[][];
}

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const ROW = "tr, [role=row]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

function cellOf(cell: Element): Cell {
  const toggle = cell.querySelector<HTMLInputElement>("input[type=checkbox]");
  const native = cell instanceof HTMLTableCellElement;
  return {
    text: textOf(cell) || (toggle ? String(toggle.checked) : ""),
    heading: cell.matches("th, thead td, [role=columnheader]"),
    across: native ? cell.colSpan : Number(cell.ariaColSpan) || 1,
    down: native ? cell.rowSpan || 1 : 1,
    link: cell.querySelector<HTMLAnchorElement>("a[href]")?.href,
  };
}

/** The visible tables: all, or those in or around an element. */
export function grids(scope?: Element): Grid[] {
  const around = scope?.closest(TABLE);
  const inner = scope && !scope.matches(TABLE) ? [...scope.querySelectorAll(TABLE)] : [];
  const tables = scope ? (inner.length === 0 && around ? [around] : inner) : queryAll(TABLE);
  return tables.filter(isVisible).map((table) => ({
    id: idOf(table),
    name: tidy(table.ariaLabel ?? table.querySelector("caption")?.textContent),
    rows: [...table.querySelectorAll(ROW)]
      .filter((row) => row.closest(TABLE) === table && !row.matches("tfoot > tr") && isVisible(row))
      .map((row) =>
        [...row.querySelectorAll(CELL)].filter((cell) => cell.closest(ROW) === row && isVisible(cell)).map(cellOf),
      ),
  }));
}
