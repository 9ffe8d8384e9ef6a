/** A control as the person saw it when they saved. */
export interface ShownControl {
  /** What the page's markup calls it: its name, its id, and the like. */
  names: string[];
  label: string;
  type: string;
  value: string;
  checked: boolean;
  options?: { value: string; label: string }[];
  /** The person typed in it, or chose from it. */
  touched: boolean;
}

export interface Screen {
  controls: ShownControl[];
  /** Every label, as a widget may have no control behind it. */
  labels: { for: string; text: string }[];
}

/**
 * Runs in an isolated world of the page, from its source text. Reports the form at each step that could save it, since
 * the page may have closed it by the time that its request is seen.
 */
export function watchScreen(binding: string): void {
  const MOST_OPTIONS = 300;
  const CONTROLS = "input:not([type=password], [type=hidden], [type=submit], [type=button]), select, textarea";
  const touched = new WeakSet<EventTarget>();
  let lastTouched: Element | undefined;

  function wordsIn(label: Element | null | undefined): string {
    const copy = label?.cloneNode(true);
    if (!(copy instanceof Element)) return "";
    for (const control of copy.querySelectorAll("select, textarea, button")) control.remove();
    return (copy.textContent ?? "").replace(/\s+/g, " ").replace(/^[\s*]+|[\s*:：]+$/g, "");
  }

  function labelOf(control: HTMLInputElement): string {
    const named = document.getElementById(control.getAttribute("aria-labelledby")?.split(" ")[0] ?? "");
    const own = wordsIn(control.labels?.[0] ?? named) || control.getAttribute("aria-label");
    if (own) return own;
    for (
      let block = control.parentElement;
      block?.querySelectorAll(CONTROLS).length === 1;
      block = block.parentElement
    ) {
      const caption = wordsIn(block.querySelector("label, legend, th"));
      if (caption) return caption;
    }
    return control.getAttribute("placeholder") ?? "";
  }

  function shown(control: HTMLInputElement): ShownControl {
    const naming = [...control.attributes].filter(({ name }) => /name|^id$|model|field|testid/.test(name));
    const options = control instanceof HTMLSelectElement ? [...control.options] : undefined;
    return {
      names: [...new Set([control.name, ...naming.map(({ value }) => value)])].filter(Boolean),
      label: labelOf(control),
      type: control.type,
      value: control.value,
      checked: control.checked,
      options:
        options && options.length <= MOST_OPTIONS ? options.map(({ value, label }) => ({ value, label })) : undefined,
      touched: touched.has(control),
    };
  }

  function report(): void {
    const scope = (lastTouched?.isConnected && lastTouched.closest("form, dialog, [role=dialog]")) || document;
    const isSeen = (element: Element): boolean =>
      touched.has(element) || Boolean(element.parentElement?.checkVisibility());
    const screen: Screen = {
      controls: [...scope.querySelectorAll<HTMLInputElement>(CONTROLS)].filter(isSeen).map(shown),
      labels: [...scope.querySelectorAll("label")]
        .filter(isSeen)
        .map((label) => ({ for: label.htmlFor, text: wordsIn(label) })),
    };
    Reflect.get(globalThis, binding)?.(JSON.stringify(screen));
  }

  function touch({ target }: Event): void {
    if (!(target instanceof Element)) return;
    touched.add(target);
    lastTouched = target;
  }

  addEventListener("input", touch, true);
  addEventListener("change", touch, true);
  window.addEventListener(
    "keydown",
    ({ key, ctrlKey, metaKey }) => (key === "Enter" || ctrlKey || metaKey) && report(),
    true,
  );
  for (const step of ["change", "click", "submit"]) addEventListener(step, report, true);
}
