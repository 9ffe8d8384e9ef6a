import type { ListFormat } from "../format/html.ts";

export interface Link {
  href: string;
  text: string;
  /** The link's `rel`, title, label and classes, and those of its parent. */
  hints: string;
}

export interface Row {
  links: Link[];
  /** In a table, each cell's text under its column's heading. */
  cells: Record<string, string>;
  fields: Record<string, string | string[]>;
}

export interface ListPage {
  rows: Row[];
  links: Link[];
  /** The text in which the page gives its total. */
  totalText?: string;
}

/** Reads a list's rows and links. It runs in the browser, from its source text, and can use nothing outside itself. */
export function readRows({ html, url, list }: { html: string; url: string; list: ListFormat }): ListPage {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const unused of page.querySelectorAll("script, style, noscript")) unused.remove();
  const base = URL.parse(page.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  const tidy = (text: string | null | undefined): string => (text ?? "").replace(/\s+/g, " ").trim();
  const textOf = (element: Element): string =>
    tidy(element.textContent) || tidy(element.querySelector("img[alt]")?.getAttribute("alt"));

  function linkOf(link: Element): Link {
    const own = ["rel", "title", "aria-label", "class"].map((name) => link.getAttribute(name));
    const href = URL.parse(link.getAttribute("href") ?? "", base)?.href ?? "";
    return { href, text: textOf(link), hints: tidy([...own, link.parentElement?.getAttribute("class")].join(" ")) };
  }

  /** A row's cells by heading. Where a cell holds the row's actions too, its first link is its text. */
  function cellsOf(row: Element): Row["cells"] {
    if (!(row instanceof HTMLTableRowElement)) return {};
    const headings = row.closest("table")?.rows[0]?.cells;
    if (headings?.length !== row.cells.length || headings === row.cells) return {};
    const cells = [...row.cells].map((cell, at) => {
      const first = cell.querySelector("div a") && cell.querySelector("a");
      return [tidy(headings[at]?.textContent), textOf(first ?? cell)];
    });
    return Object.fromEntries(cells.filter(([heading]) => heading));
  }

  function fieldsOf(row: Element): Row["fields"] {
    const fields = Object.entries(list.fields).flatMap(([name, { selector, attribute, separator }]) => {
      const element = selector ? row.querySelector(selector) : row;
      if (!element) return [];
      const shown = element.matches("input, select, textarea") ? Reflect.get(element, "value") : element.textContent;
      const text: string | null = attribute ? element.getAttribute(attribute) : shown.trim() || textOf(element);
      if (text === null) return [];
      return [[name, separator ? text.split(separator).map(tidy).filter(Boolean) : text]];
    });
    return Object.fromEntries(fields);
  }

  const anchors = [...page.querySelectorAll("a[href]")];
  const rows = list.rows
    ? [...page.querySelectorAll(list.rows)]
    : [...new Set(anchors.map((link) => link.closest("tr, li, article") ?? link))];
  const total = list.total && page.querySelector(list.total.selector);
  const ownText = total && [...total.childNodes].map((node) => (node instanceof Text ? node.data : " | ")).join("");
  return {
    rows: rows.map((row) => ({
      links: (row.matches("a[href]") ? [row] : [...row.querySelectorAll(list.anchor ?? "a[href]")]).map(linkOf),
      cells: cellsOf(row),
      fields: fieldsOf(row),
    })),
    links: anchors.map(linkOf),
    totalText: total ? (/\d/.test(ownText ?? "") ? tidy(ownText) : textOf(total)) : undefined,
  };
}
