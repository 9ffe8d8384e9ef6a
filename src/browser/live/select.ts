import type { JSHandle, Page } from "puppeteer-core";
import type { Choices } from "./protocol.ts";

/** A frame that is busy or shows a dialog must not hold up the tap. */
const TIME_TO_LISTEN_MS = 250;

type Tapped = JSHandle<HTMLSelectElement | null>;

/** Chrome draws a `<select>`'s list outside the picture. So a tap on one opens a list on the viewer's own screen. */
export class SelectLists {
  #open: Tapped | undefined;
  #presses = 0;

  constructor(
    private readonly page: Page,
    private readonly onOpen: (choices: Choices) => void,
  ) {}

  /** Listens in every frame for the next press to land on a `<select>`. Call it before each press. */
  async expectTap(): Promise<void> {
    const press = ++this.#presses;
    const listening = this.page.frames().map(async (frame) => {
      const waiting = await frame.evaluateHandle(listenForTap);
      this.#follow(waiting, press).catch(() => {});
    });
    await Promise.race([Promise.allSettled(listening), Bun.sleep(TIME_TO_LISTEN_MS)]);
  }

  async choose(indexes: number[]): Promise<void> {
    await using select = this.#open;
    this.#open = undefined;
    await select?.evaluate(pick, indexes);
  }

  async #follow(listener: JSHandle<ReturnType<typeof listenForTap>>, press: number): Promise<void> {
    await using waiting = listener;
    const select = (await waiting.evaluateHandle(({ tapped }) => tapped)) as Tapped;
    const choices = await select.evaluate(choicesOf);
    // A listener that an earlier press left waiting hears this press too.
    if (!choices || press !== this.#presses) return;
    this.#open = select;
    this.onOpen(choices);
  }
}

/** Runs in the page. Keeps the next press from opening Chrome's own list, and gives the `<select>` that it was on. */
function listenForTap(): { tapped: Promise<HTMLSelectElement | null> } {
  const tapped = new Promise<HTMLSelectElement | null>((resolve) => {
    const listening = new AbortController();
    const end = (select: HTMLSelectElement | null): void => {
      listening.abort();
      resolve(select);
    };
    const onPress = (event: Event): void => {
      const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
      // The end of a touch that scrolled cannot be cancelled.
      if (select && !select.disabled && event.cancelable) {
        event.preventDefault();
        select.focus();
        end(select);
      } else if (event.type === "mousedown") end(null);
    };
    // A list box takes a tap for itself, with no mousedown.
    for (const type of ["touchend", "mousedown"]) {
      addEventListener(type, onPress, { capture: true, passive: false, signal: listening.signal });
    }
    setTimeout(end, 5000, null);
  });
  return { tapped };
}

/** Lists the options of a drop-down. This function runs in the page. */
function choicesOf(select: HTMLSelectElement | null): Choices | undefined {
  if (!select) return undefined;
  const label = select.labels[0];
  // A label that wraps its list holds the options' words too.
  const words = [...(label?.childNodes ?? [])].filter((node) => !node.contains(select)).map((node) => node.textContent);
  const options = [...select.options]
    .filter((option) => option.selected || !option.hidden)
    .map((option) => ({
      index: option.index,
      label: option.label,
      group: option.closest("optgroup")?.label,
      selected: option.selected,
      disabled: option.matches(":disabled"),
    }));
  return { title: (select.ariaLabel ?? words.join("")).trim(), multiple: select.multiple, options };
}

/** Selects options of a drop-down by their indexes. This function runs in the page. */
function pick(select: HTMLSelectElement | null, indexes: number[]): void {
  const changing = [...(select?.options ?? [])].filter(({ index, selected }) => selected !== indexes.includes(index));
  for (const option of changing) option.selected = indexes.includes(option.index);
  if (changing.length === 0) return;
  for (const type of ["input", "change"]) select?.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}
