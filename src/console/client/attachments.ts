/** The files of the message being written. Each pick or paste adds to them, and each has a button that removes it. */
export class Attachments {
  #files: File[] = [];

  constructor(
    private readonly input: HTMLInputElement,
    private readonly list: HTMLElement,
  ) {
    input.addEventListener("change", () => this.add([...(input.files ?? [])]));
    // Some browsers empty the field when its dialog is closed without a pick.
    input.addEventListener("cancel", () => this.add([]));
  }

  get files(): readonly File[] {
    return this.#files;
  }

  add(files: readonly File[]): void {
    const isAgain = (old: File): boolean => files.some(({ name, size }) => name === old.name && size === old.size);
    this.#keep([...this.#files.filter((old) => !isAgain(old)), ...files]);
  }

  remove(files: readonly File[]): void {
    this.#keep(this.#files.filter((file) => !files.includes(file)));
  }

  #keep(files: File[]): void {
    this.#files = files;
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    this.input.files = transfer.files;
    this.list.replaceChildren(...files.map((file) => this.#button(file)));
  }

  #button(file: File): HTMLButtonElement {
    const button = document.createElement("button");
    button.type = "button";
    button.title = `${this.list.dataset.remove} ${file.name}`;
    button.ariaLabel = button.title;
    button.appendChild(document.createElement("span")).textContent = file.name;
    button.addEventListener("click", () => {
      this.remove([file]);
      this.input.focus();
    });
    return button;
  }
}
