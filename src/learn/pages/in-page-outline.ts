/** Reads what learning needs of any page. It runs in the browser, from its source text, and can use nothing outside itself. */
export function readOutline({ html, url }: { html: string; url: string }): Outline {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const unused of page.querySelectorAll("script, style, noscript")) unused.remove();
  const base = URL.parse(page.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  const tidy = (text: string | null | undefined): string => (text ?? "").replace(/\s+/g, " ").trim();
  const isStable = (name: string): boolean => /^[a-z][a-z_-]*$/i.test(name);

  function selectorOf(element: Element): string {
    const name = [...element.classList].find(isStable);
    if (isStable(element.id)) return `#${element.id}`;
    const step = element.localName + (name ? `.${name}` : "");
    const parent = element.parentElement;
    if (!parent || (name && page.querySelector(step) === element)) return step;
    const twins = [...parent.children].filter((one) => one.localName === element.localName);
    const isFirst = parent.querySelector(`:scope > ${step}`) === element;
    return `${selectorOf(parent)} > ${isFirst ? step : `${element.localName}:nth-of-type(${twins.indexOf(element) + 1})`}`;
  }

  const counts = [...page.querySelectorAll("body *:not(a, a *, option, textarea, tbody *)")].flatMap((element) => {
    const text = tidy([...element.childNodes].map((node) => (node instanceof Text ? node.data : " | ")).join(""));
    if (!/\d/.test(text) || text.length > 200) return [];
    const selector = selectorOf(element);
    const isByPager =
      element.closest("[class*=pag i]:not(body), [id*=pag i]:not(body), [class*=count i], [class*=total i]") !== null;
    return page.querySelector(selector) === element ? [{ selector, text, isByPager }] : [];
  });
  return {
    heading: tidy(
      [...page.querySelectorAll("h1, h2")].find(
        (one) => !one.querySelector("a") && !one.closest("header, nav, [id*=header]"),
      )?.textContent,
    ),
    links: [...page.querySelectorAll("a[href]")].flatMap((link) => {
      const href = URL.parse(link.getAttribute("href") ?? "", base)?.href.replace(/#.*/s, "");
      return href ? [{ href, text: tidy(link.textContent) }] : [];
    }),
    counts,
    metas: [...page.querySelectorAll("meta[name][content]")].map((meta) => [
      meta.getAttribute("name") ?? "",
      meta.getAttribute("content") ?? "",
    ]),
    inputs: [...page.querySelectorAll<HTMLInputElement>("input[type=hidden][name]")].map(({ name, value }) => [
      name,
      value,
    ]),
  };
}

export interface Outline {
  heading: string;
  links: { href: string; text: string }[];
  /** The texts that hold a number, any of which could be the list's total. */
  counts: { selector: string; text: string; isByPager: boolean }[];
  metas: [name: string, value: string][];
  inputs: [name: string, value: string][];
}
