import type { Choices } from "../../../browser/live/index.ts";
import { element, type Send } from "./page.ts";

const MOST_WITHOUT_SEARCH = 12;

/** The list of a `<select>` that was tapped in the tab. */
export class ChoiceList {
  readonly #dialog = element<HTMLDialogElement>("choices");
  readonly #list = element("options");
  readonly #search = element<HTMLInputElement>("search");
  #byKeys = false;

  constructor(private readonly send: Send) {
    this.#search.addEventListener("input", () => {
      const wanted = this.#search.value.trim().toLowerCase();
      for (const row of this.#list.querySelectorAll<HTMLElement>(":scope > *")) {
        row.hidden = !row.textContent.toLowerCase().includes(wanted);
      }
    });
    // Arrow keys click a radio button too. With them, it is OK that chooses.
    for (const type of ["keydown", "pointerdown"]) {
      this.#list.addEventListener(type, () => {
        this.#byKeys = type === "keydown";
      });
    }
    element("choose").addEventListener("click", () => this.#choose());
    element("keep").addEventListener("click", () => this.#dialog.close());
  }

  show({ title, multiple, options }: Choices): void {
    const rows = options.flatMap(({ index, label, group, selected, disabled }, at) => {
      const box = Object.assign(document.createElement("input"), { name: "option", value: index, disabled });
      Object.assign(box, { type: multiple ? "checkbox" : "radio", checked: selected });
      if (!multiple) box.addEventListener("click", () => this.#byKeys || this.#choose());
      const row = document.createElement("label");
      row.append(box, label || "—");
      if (!group || group === options[at - 1]?.group) return row;
      return [Object.assign(document.createElement("small"), { textContent: group }), row];
    });
    this.#list.replaceChildren(...rows);
    element("subject").textContent = title;
    Object.assign(this.#search, { value: "", hidden: options.length <= MOST_WITHOUT_SEARCH });
    if (!this.#dialog.open) this.#dialog.showModal();
    // Focus in the search box would bring up a phone's keyboard.
    const current = this.#list.querySelector<HTMLElement>(":checked") ?? this.#list.querySelector("input");
    current?.focus();
  }

  #choose(): void {
    const indexes = [...this.#list.querySelectorAll<HTMLInputElement>(":checked")].map(({ value }) => Number(value));
    this.send({ type: "choose", indexes });
    this.#dialog.close();
  }
}
