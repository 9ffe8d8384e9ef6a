const MOST_PARTS = 8;
const MOST_WORDS = 4;
const LONGEST_HINT = 40;
const ICON_CLASS = /^(?:fa|bi|mdi|ri|ti|pi|la|bx|ph|ion|lucide|feather|octicon)-(.+)|icons?[-_]+(.+)|^(.+?)[-_]+icon$/i;
/** Words that give an icon's size, weight or kind, and not its meaning. */
const FILLER =
  /^(.|.*\d.*|fa[srlb]?|fw|xs|sm|md|lg|xl|solid|regular|light|outlined?|small|large|icons?|btn|button|svg|img|image|png|flex|inline|block|cursor|pointer)$/;

function wordsOf(text: string | null | undefined): string[] {
  const words = (text ?? "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return words.split(/[^\p{L}\d]+/u).filter((word) => word && !FILLER.test(word));
}

/** The name of the file or sprite that an element shows. */
function pictureOf(element: Element): string | undefined {
  if (element.localName === "use") {
    return (element.getAttribute("href") ?? element.getAttribute("xlink:href"))?.split("#").at(-1);
  }
  const styles = [null, "::before"].map((part) => getComputedStyle(element, part));
  const drawn = styles.map(({ content, backgroundImage, maskImage }) => content + backgroundImage + maskImage).join();
  const address = element.getAttribute("src") ?? /url\("([^"]+)"/.exec(drawn)?.[1];
  return address && !/^(data|blob):/.test(address)
    ? /([^/]+?)(\.\w+)?$/.exec(address.replace(/[?#].*/, ""))?.[1]
    : undefined;
}

function iconClassesOf({ classList }: Element): string {
  return [...classList].map((name) => ICON_CLASS.exec(name)?.slice(1).join(" ")).join(" ");
}

/** What a control with no name seems to show, by its icon's class, its picture's name or its other classes. */
export function iconOf(element: Element): string | undefined {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, MOST_PARTS)];
  const sources = [
    (part: Element) => part.getAttribute("data-icon") ?? iconClassesOf(part),
    pictureOf,
    (part: Element) => part.getAttribute("data-action") ?? part.getAttribute("data-testid"),
    (part: Element) => part.getAttribute("class"),
  ];
  for (const source of sources) {
    const words = new Set(parts.flatMap((part) => wordsOf(source(part))));
    if (words.size > 0) return `icon="${[...words].slice(0, MOST_WORDS).join(" ").slice(0, LONGEST_HINT)}"`;
  }
  return undefined;
}
