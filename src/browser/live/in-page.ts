// These functions run in the page, from their source text: each can use nothing outside itself.
import type { Field } from "./protocol.ts";

/** Lists the text fields in sight. A phone shows its keyboard only during a tap, so it must know them beforehand. */
export function findFields(): Field[] {
  const view = window.visualViewport;
  if (!view) return [];
  const modes: Record<string, string> = { email: "email", tel: "tel", number: "decimal", url: "url" };
  const takesText = (element: Element): element is HTMLElement =>
    element instanceof HTMLInputElement
      ? /^(text|password|search|email|tel|number|url)$/.test(element.type) && !element.disabled
      : element.matches("textarea, [contenteditable]:not([contenteditable=false])");
  const within = (root: Document | ShadowRoot): Element[] =>
    [...root.querySelectorAll("*")].flatMap((element) => (element.shadowRoot ? within(element.shadowRoot) : element));
  return within(document)
    .filter(takesText)
    .map((element) => {
      const box = element.getBoundingClientRect();
      const type = element.getAttribute("type") ?? "";
      return {
        x: (box.x - view.offsetLeft) / view.width,
        y: (box.y - view.offsetTop) / view.height,
        width: box.width / view.width,
        height: box.height / view.height,
        secret: type === "password",
        inputMode: element.inputMode || (modes[type] ?? "text"),
      };
    })
    .filter(({ y, width, height }) => width > 0 && y < 1 && y + height > 0);
}

/** Scrolls the focused field into sight, after the phone's keyboard has taken half of the screen. */
export function revealFocus(): void {
  document.activeElement?.closest("input, textarea")?.scrollIntoView({ block: "center" });
}

/** Whether the page turns an automated browser away, in Google's words or ones like them. */
export function refusesAutomation(): boolean {
  const refusal =
    /browser or app may not be secure|浏览器或应用可能不安全|disallowed_useragent|automated browsers? (is|are) not (allowed|supported)/i;
  const isGoogles = location.hostname === "accounts.google.com" && /signin\/?rejected/.test(location.pathname);
  // biome-ignore lint/performance/useDomNodeTextContent: only words in sight count, and not those in a script
  return isGoogles || refusal.test(document.body?.innerText.slice(0, 2000) ?? "");
}
