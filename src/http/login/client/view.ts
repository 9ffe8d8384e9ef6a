import type { Field, FromViewer, ToViewer } from "../../../browser/live/index.ts";
import { ChoiceList } from "./choices.ts";
import { Keyboard } from "./keyboard.ts";
import { element, showCard, showNotice } from "./page.ts";
import { followPointer, type Point } from "./pointer.ts";
import { words } from "./words.ts";

const RECONNECT_MS = 1000;

/** Shows the tab until the gateway ends the view, and connects again whenever the line drops. */
export class View {
  readonly #keyboard = new Keyboard((message) => this.#send(message));
  readonly #choices = new ChoiceList((message) => this.#send(message));
  readonly #dialog = element<HTMLDialogElement>("dialog");
  #socket: WebSocket | undefined;
  #fields: Field[] = [];
  #ended = false;

  constructor(private readonly key: string) {
    element("card").hidden = true;
    element("view").hidden = false;
    followPointer(
      (message) => this.#send(message),
      (point, byTouch) => this.#onTap(point, byTouch),
    );
    for (const type of ["back", "reload", "done"] as const)
      element(type).addEventListener("click", () => this.#send({ type }));
    document.getElementById("leave")?.addEventListener("click", () => this.#send({ type: "leave" }));
    for (const event of ["load", "error"])
      element("picture").addEventListener(event, () => this.#send({ type: "seen" }));
    this.#dialog.addEventListener("close", () => {
      const text = element<HTMLInputElement>("reply").value;
      this.#send({ type: "answer", accept: this.#dialog.returnValue === "ok", text });
    });
    new ResizeObserver(() => this.#sendSize()).observe(element("stage"));
    // Safari lays its keyboard over the page, and does not make the page smaller.
    visualViewport?.addEventListener("resize", () => {
      if (visualViewport?.scale === 1) element("view").style.height = `${visualViewport.height}px`;
    });
  }

  connect(): void {
    const address = `${location.origin.replace(/^http/, "ws")}${location.pathname}/view`;
    this.#socket = new WebSocket(address, ["pincer-live", this.key]);
    this.#socket.onopen = () => {
      showNotice("");
      this.#sendSize();
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      if (this.#ended) return;
      showNotice(words.reconnecting);
      setTimeout(() => this.#reconnect(), RECONNECT_MS);
    };
  }

  async #reconnect(): Promise<void> {
    const request = { method: "POST", headers: { authorization: `Bearer ${this.key}` } };
    const response = await fetch(`${location.pathname}/check`, request).catch(() => undefined);
    if (response?.status === 401) showCard(words.closed, words.askAgain);
    else this.connect();
  }

  #send(message: FromViewer): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #sendSize(): void {
    const { clientWidth: width, clientHeight: height } = element("stage");
    this.#send({ type: "size", width, height, touch: matchMedia("(pointer: coarse)").matches });
  }

  #onTap({ x, y }: Point, byTouch: boolean): void {
    const field = this.#fields.find(
      (box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height,
    );
    if (field || !byTouch) this.#keyboard.show(field);
    else this.#keyboard.hide();
  }

  #receive(message: ToViewer): void {
    switch (message.type) {
      case "frame":
        element<HTMLImageElement>("picture").src = `data:image/jpeg;base64,${message.jpeg}`;
        element("picture").hidden = false;
        break;
      case "page": {
        const remarks = [message.popup && words.popup, message.host && !message.secure && words.notHttps];
        element("host").textContent = message.host || words.noPage;
        element("remark").textContent = remarks.filter(Boolean).join(" · ");
        this.#fields = message.fields;
        break;
      }
      case "dialog":
        element("question").textContent = message.message || words.leavePage;
        element<HTMLInputElement>("reply").value = "";
        element("reply").hidden = message.kind !== "prompt";
        element("dismiss").hidden = message.kind === "alert";
        this.#dialog.returnValue = "";
        this.#dialog.showModal();
        break;
      case "choices":
        this.#keyboard.hide();
        this.#choices.show(message);
        break;
      case "notice":
        showNotice(message.text);
        break;
      case "end":
        this.#ended = true;
        showCard(message.done ? words.allDone : words.closed, message.text);
    }
  }
}
