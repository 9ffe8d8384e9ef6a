export interface RowQuery {
  html: string;
  url: string;
  /** The key that each link to a record holds, by its address. */
  keys?: Record<string, string>;
  /** The key of the row that was edited. With no links, the row is the element that has it in an attribute. */
  key: string;
}

/** A value that a row shows, and where in the row it is. */
export interface Leaf {
  selector?: string;
  attribute?: string;
  /** What the markup calls it. */
  name: string;
  text: string;
}

export interface RowShape {
  rows: string;
  anchor?: string;
  /** Where a row with no link holds its key. */
  key?: Leaf;
  /** The named values in the edited row. */
  leaves: Leaf[];
}

/**
 * Finds the element that repeats for each record, though a menu or a "recent" box may link to some records too. It runs
 * in the browser, from its source text, and can use nothing outside itself.
 */
export function findRows({ html, url, keys, key }: RowQuery): RowShape | undefined {
  const page = new DOMParser().parseFromString(html, "text/html");
  const base = URL.parse(page.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  const isStable = (name: string): boolean => /^[a-z_][a-z_-]*$/i.test(name);
  const ancestryOf = (element: Element): Element[] => [
    ...(element.parentElement ? ancestryOf(element.parentElement) : []),
    element,
  ];
  const tagsOf = (elements: Element[]): string => elements.map((one) => one.localName).join(" > ");
  const holderOf = (element: Element): string | undefined =>
    [...element.attributes].find(({ name, value }) => value === key && /^(data-.*(id|key|pk)|value)$/.test(name))?.name;
  const keyed = keys ? undefined : [...page.querySelectorAll("body *:not(option)")].find(holderOf);
  const attribute = keyed && holderOf(keyed);
  const keyOf = (element: Element): string | undefined =>
    attribute
      ? (element.getAttribute(attribute) ?? undefined)
      : keys?.[URL.parse(element.getAttribute("href") ?? "", base)?.href.replace(/#.*/s, "") ?? ""];

  const marks = [...page.querySelectorAll(keyed ? `${keyed.localName}[${attribute}]` : "a[href]")].filter(keyOf);
  const size = (group: Element[]): number => new Set(group.map(keyOf)).size;
  const groups = [...Map.groupBy(marks, (mark) => tagsOf(ancestryOf(mark))).values()];
  const [group] = groups.filter((one) => !keyed || one.includes(keyed)).sort((a, b) => size(b) - size(a));
  const mark = group?.find((one) => keyOf(one) === key) ?? group?.[0];
  if (!group || !mark) return undefined;

  const ancestry = ancestryOf(mark);
  const separatesRows = (depth: number): boolean =>
    [...Map.groupBy(group, (one) => ancestryOf(one)[depth]).values()].every((inside) => size(inside) === 1);
  const row =
    (size(group) > 1 ? ancestry.find((_, depth) => separatesRows(depth)) : mark.closest("tr, li, article")) ??
    mark.parentElement ??
    mark;
  const above = ancestryOf(row);
  const nameOf = (element: Element): string | undefined => {
    const name = [...element.classList].find(isStable);
    return isStable(element.id) ? `#${element.id}` : name && `${element.localName}.${name}`;
  };
  const others = group.map((one) => ancestryOf(one)[above.length - 1]);
  const holder = above
    .slice(0, -1)
    .findLast((one) => nameOf(one) && others.every((other) => other && one.contains(other)));
  const start = holder ? nameOf(holder) : "html";
  const steps = above.slice(holder ? above.indexOf(holder) + 1 : 1);
  const rows = holder && row.matches("tr, li") ? `${start} ${row.localName}` : `${start} > ${tagsOf(steps)}`;

  const inside = ancestry
    .slice(above.length)
    .map((one) => `${one.localName}:nth-child(${[...(one.parentElement?.children ?? [])].indexOf(one) + 1})`);
  const isFirstLink = others.every((other, at) => {
    const first = other && [...other.querySelectorAll("a[href]")].find(keyOf);
    return !first || keyOf(first) === keyOf(group[at] ?? first);
  });
  const leaves = [row, ...row.querySelectorAll("*")].flatMap((element): Leaf[] => {
    const classes = [...element.classList].filter((one) => isStable(one) && row.querySelector(`.${one}`) === element);
    const control = element.getAttribute("name");
    const data = [...element.attributes].filter(({ name }) => name.startsWith("data-") && isStable(name));
    const inData = data.flatMap(({ name, value }) =>
      element === row || row.querySelector(`[${name}]`) === element
        ? {
            selector: element === row ? undefined : `[${name}]`,
            attribute: name,
            name: name.slice("data-".length),
            text: value,
          }
        : [],
    );
    if (control && /^[a-z_[\]-]+$/i.test(control) && !element.matches("[type=checkbox], [type=radio]")) {
      return [...inData, { selector: `[name="${control}"]`, name: control, text: Reflect.get(element, "value") ?? "" }];
    }
    if (element === row || element.children.length > 0) return inData;
    const text = (element.textContent ?? "").trim();
    const cell = element.closest("td");
    const byPlace =
      cell && cell.textContent.trim() === text
        ? [
            {
              selector: `td:nth-child(${cell.cellIndex + 1})`,
              name: cell.closest("table")?.rows[0]?.cells[cell.cellIndex]?.textContent.trim() ?? "",
              text,
            },
          ]
        : [];
    return [...inData, ...classes.map((name) => ({ selector: `.${name}`, name, text })), ...byPlace];
  });
  const selector = inside.length > 0 ? `:scope > ${inside.join(" > ")}` : undefined;
  if (attribute) return { rows, leaves, key: { selector, attribute, name: "id", text: key } };
  return { rows, leaves: keyOf(mark) === key ? leaves : [], anchor: isFirstLink ? undefined : selector };
}
