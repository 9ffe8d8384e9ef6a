export interface Choice {
  value: string;
  label: string;
  selected: boolean;
  disabled: boolean;
}

/** A form control as the site's HTML has it, before any script or sanitising. */
export interface Control {
  name: string;
  /** An input's type, or `select`, `select-multiple` or `textarea`. */
  type: string;
  value: string;
  checked: boolean;
  disabled: boolean;
  label: string;
  /** What the page calls the group that a checkbox or radio button is in. */
  group?: string;
  options?: Choice[];
  attributes: Record<string, string>;
}

export interface Form {
  action: string;
  method: string;
  enctype: string;
  charset: string;
  controls: Control[];
  /** The selector found a link. It stands for a form with no controls, which is sent by following it. */
  isLink: boolean;
}

/** A visible message that the page's markup sets apart. */
export interface Notice {
  tone: "error" | "conflict" | "success";
  text: string;
  links: string[];
}

export interface FormPage {
  forms: Form[];
  notices: Notice[];
  /** The visible text, a block to a line. Only where it was asked for. */
  lines: string[];
  charset: string;
}

export interface FormQuery {
  html: string;
  url: string;
  selector?: string;
  withText?: boolean;
}

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement;

/** Reads a page's forms and messages. It runs in the browser, from its source text, and can use nothing outside itself. */
export function readForms({ html, url, selector = "form", withText }: FormQuery): FormPage {
  // The parser turns every line end into LF. A character reference survives it, so a text keeps the ends that it had.
  const source = html.replace(
    /(<textarea\b[^>]*>(?:\r?\n)?)(.*?)(?=<\/textarea|$)/gis,
    (_, start: string, text: string) => start + text.replaceAll("\r", "&#13;"),
  );
  const page = new DOMParser().parseFromString(source, "text/html");
  for (const unused of page.querySelectorAll("script, style, noscript")) unused.remove();
  const base = URL.parse(page.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  const address = (link: string | null): string => (link && URL.parse(link, base)?.href) || url;
  const tidy = (text: string | null | undefined): string => (text ?? "").replace(/\s+/g, " ").trim();
  const HIDDEN = '[hidden], [aria-hidden="true"], .hidden, .d-none, [style*="display:none"], [style*="display: none"]';

  function linesOf(root: Element): string[] {
    const spoken = (node: Node): string => {
      if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, " ") : "";
      if (node.matches(`${HIDDEN}, select, textarea, button, a.close, dialog:not([open])`)) return "";
      const inner = [...node.childNodes].map(spoken).join("");
      return node.matches("a, b, i, u, em, strong, span, code, abbr, small") ? inner : `\n${inner}\n`;
    };
    return spoken(root).split("\n").map(tidy).filter(Boolean);
  }

  const labels = new Map<string, Element>();
  for (const label of page.querySelectorAll("label[for]")) {
    const id = label.getAttribute("for") ?? "";
    if (!labels.has(id)) labels.set(id, label);
  }

  function wordsIn(label: Element | null | undefined): string {
    const copy = label?.cloneNode(true);
    if (!(copy instanceof Element)) return "";
    for (const control of copy.querySelectorAll("select, textarea, button")) control.remove();
    return tidy(copy.textContent).replace(/^[\s*]+|[\s*:：]+$/g, "");
  }

  /** The heading of the table row, definition or small block in which a control stands alone. */
  function captionOf(control: Element, name: string): string {
    const isOther = (one: Element): boolean => one.getAttribute("name") !== name;
    for (let block = control.parentElement; block; block = block.parentElement) {
      if ([...block.querySelectorAll("input:not([type=hidden]), select, textarea")].some(isOther)) break;
      const captions = [...block.querySelectorAll("legend, label, th, td, h2, h3, h4")];
      const isOwn = (one: Element): boolean =>
        Boolean(one.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING) &&
        !one.querySelector("input, select, textarea") &&
        !page.getElementById(one.getAttribute("for") ?? "");
      const before = block.matches("dd") ? block.previousElementSibling : undefined;
      const caption = wordsIn(captions.find(isOwn) ?? before);
      if (caption) return caption;
    }
    return "";
  }

  function labelOf(control: Element): string {
    const named = page.getElementById(control.getAttribute("aria-labelledby")?.split(" ")[0] ?? "");
    const own = wordsIn(labels.get(control.id) ?? control.closest("label") ?? named);
    return own || tidy(control.getAttribute("aria-label"));
  }

  /** `groups` keeps each group's caption by its name: a list's page has a checkbox of one name in every row. */
  function controlOf(element: Field, groups: Map<string, string>): Control {
    const { name } = element;
    const type = element.type.replace("select-one", "select");
    const isTick = type === "checkbox" || type === "radio";
    const isShown = !["hidden", "submit", "image", "button", "reset"].includes(type);
    const control: Control = {
      name,
      type,
      value:
        type === "textarea" ? (element.textContent ?? "") : (element.getAttribute("value") ?? (isTick ? "on" : "")),
      checked: element.hasAttribute("checked"),
      disabled: element.matches(":disabled"),
      label: element instanceof HTMLButtonElement ? tidy(element.textContent) : labelOf(element),
      attributes: {},
    };
    if (isTick && !groups.has(name)) groups.set(name, captionOf(element, name));
    if (isTick) control.group = groups.get(name);
    else if (isShown) control.label ||= captionOf(element, name) || tidy(element.getAttribute("placeholder"));
    for (const key of ["required", "readonly", "step", "inputmode", "formaction", "formmethod", "formenctype"]) {
      const value = element.getAttribute(key);
      if (value !== null) control.attributes[key] = key === "formaction" ? address(value) : value;
    }
    if (element instanceof HTMLSelectElement) {
      control.options = [...element.options].map((option) => ({
        value: option.value,
        label: tidy(option.label),
        selected: option.hasAttribute("selected"),
        disabled: option.matches(":disabled"),
      }));
    }
    return control;
  }

  // A control named "action" or "elements" hides the form's own property of that name.
  const all = [...page.querySelectorAll<Field>("input, select, textarea, button")];
  function controlsOf(form: Element): Control[] {
    const groups = new Map<string, string>();
    const own = all.filter((one) => one.form === form && (one.name || one.type === "submit"));
    return own.map((one) => controlOf(one, groups));
  }
  const forms = [...page.querySelectorAll(selector)].map((form) => ({
    action: address(form.getAttribute(form instanceof HTMLAnchorElement ? "href" : "action")),
    method: (form.getAttribute("method") ?? "get").toUpperCase(),
    enctype: (form.getAttribute("enctype") ?? "").toLowerCase(),
    charset: form.getAttribute("accept-charset") ?? "",
    controls: controlsOf(form),
    isLink: form instanceof HTMLAnchorElement,
  }));

  function toneOf(element: Element): Notice["tone"] | undefined {
    const marks = ["class", "id", "role"].map((name) => element.getAttribute(name) ?? "").join(" ");
    if (/conflict/i.test(marks)) return "conflict";
    if (/error|invalid|danger|\btext-red|\bfail/i.test(marks)) return "error";
    if (/success|notice|\bupdated\b|\bflash\b/i.test(marks)) return "success";
    return /\balert\b(?!-)/i.test(marks) && !/-info/.test(marks) ? "error" : undefined;
  }

  // Walking a whole page is slow, so the search for notices follows only the branches that hold a mark.
  const nearMarks = new Set<Element>();
  for (const marked of [...page.querySelectorAll("[class], [id], [role]")].filter(toneOf)) {
    for (let around: Element | null = marked; around; around = around.parentElement) nearMarks.add(around);
  }

  /** Finds the messages in an element. Only the innermost marks count, as a marked wrapper holds the field too. */
  function noticesIn(parent: Element): Notice[] {
    return [...parent.children].flatMap((element) => {
      if (!nearMarks.has(element)) return [];
      if (element.matches(`${HIDDEN}, a, button, label, select, textarea, input, tr[id]`)) return [];
      const inner = noticesIn(element);
      const tone = inner.length > 0 || element instanceof HTMLFormElement ? undefined : toneOf(element);
      const text = tone && linesOf(element).join(" ");
      if (!tone || !text) return inner;
      const field = element.parentElement?.querySelectorAll("input:not([type=hidden]), select, textarea");
      const label = field?.length === 1 && field[0] ? labelOf(field[0]) : "";
      const links = [...element.querySelectorAll("a[href]")].map((link) => address(link.getAttribute("href")));
      return [{ tone, text: label && !text.includes(label) ? `${label}: ${text}` : text, links }];
    });
  }

  const declared = page.querySelector("meta[charset], meta[http-equiv='content-type' i]");
  const charset =
    declared?.getAttribute("charset") ?? /charset=(\S+)/i.exec(declared?.getAttribute("content") ?? "")?.[1];
  const body = page.querySelector("body") ?? page.documentElement;
  return { forms, notices: noticesIn(body), lines: withText ? linesOf(body) : [], charset: charset ?? "" };
}
