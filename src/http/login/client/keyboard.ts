import type { Field, Key } from "../../../browser/live/index.ts";
import { element, type Send, showNotice } from "./page.ts";
import { words } from "./words.ts";

// A phone reports Backspace only if there is something to delete.
const PADDING = "  ";

const isKey = (key: string): key is Key =>
  /^(Enter|Tab|Backspace|Delete|Escape|Arrow\w+|Home|End|Page(Up|Down))$/.test(key);
const graphemes = (text: string): string[] => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

/** A hidden field takes the typing. On-screen keyboards name no keys, so its changes are sent instead. */
export class Keyboard {
  readonly #field = element<HTMLInputElement>("keys");
  #sent = PADDING;

  constructor(private readonly send: Send) {
    const field = this.#field;
    field.addEventListener("input", (event) => this.#sendChange(event instanceof InputEvent && event.isComposing));
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("focus", () => this.#forget());
    field.addEventListener("paste", (event) => {
      event.preventDefault();
      this.#paste(event.clipboardData?.getData("text") ?? "");
    });
    const buttons = {
      keyboard: () => (document.activeElement === field ? field.blur() : this.show()),
      tab: () => this.#press("Tab"),
      enter: () => this.#press("Enter"),
      paste: () =>
        navigator.clipboard.readText().then(
          (text) => this.#paste(text),
          () => showNotice(words.noClipboard),
        ),
    };
    for (const [id, act] of Object.entries(buttons)) {
      // Taking the focus would put the keyboard away.
      element(id).addEventListener("mousedown", (event) => event.preventDefault());
      element(id).addEventListener("click", act);
    }
  }

  /** Brings up the phone's keyboard. An unknown field is taken for a password, which a keyboard does not learn. */
  show(target?: Pick<Field, "secret" | "inputMode">): void {
    this.#field.type = (target?.secret ?? true) ? "password" : "text";
    this.#field.inputMode = target?.inputMode ?? "text";
    this.#field.focus({ preventScroll: true });
    this.#forget();
  }

  hide(): void {
    this.#field.blur();
    this.#forget();
  }

  #forget(): void {
    this.#sent = PADDING;
    this.#field.value = PADDING;
    this.#field.setSelectionRange(PADDING.length, PADDING.length);
  }

  #sendChange(composing: boolean): void {
    const [before, after] = [graphemes(this.#sent), graphemes(this.#field.value)];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (const _ of before.slice(same)) this.send({ type: "key", key: "Backspace" });
    if (same < after.length) this.send({ type: "text", text: after.slice(same).join("") });
    this.#sent = this.#field.value;
    if (!composing && !this.#sent.startsWith(PADDING)) this.#forget();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "a" && (event.ctrlKey || event.metaKey)) {
      this.send({ type: "selectAll" });
      this.#forget();
    } else if (isKey(event.key)) {
      this.#press(event.key, event.shiftKey);
      // Tab goes to the page, so this is the way out for someone with no pointer.
      if (event.key === "Escape") element("done").focus();
    } else return;
    event.preventDefault();
  }

  #press(key: Key, shift = false): void {
    this.send({ type: "key", key, shift });
    // The next field may be a password.
    if (key === "Tab" || key === "Enter") this.#field.type = "password";
    this.#forget();
  }

  #paste(text: string): void {
    this.send({ type: "text", text: text.replace(/[\r\n]+$/, "") });
    this.#forget();
  }
}
