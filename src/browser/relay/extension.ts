import { fromExtension, type Order, type Params, type TabEvent, type TabInfo, type ToExtension } from "./protocol.ts";
import { TabBlockedError } from "./shared.ts";

export interface Socket {
  send(text: string): void;
  close(): void;
}

/** The gateway's end of one connection from the extension. */
export class Extension {
  /** The tabs that Pincer may use. */
  readonly tabs = new Map<string, TabInfo>();
  onTabEvent = (_event: TabEvent): void => {};
  onClose = (): void => {};
  readonly #asked = new Map<number, PromiseWithResolvers<Params>>();
  #lastId = 0;
  #greeted = false;
  #closed = false;

  constructor(
    private readonly socket: Socket,
    private readonly onHello: () => void,
  ) {}

  get ready(): boolean {
    return this.#greeted && !this.#closed;
  }

  ask(order: Order): Promise<Params> {
    if (this.#closed) return Promise.reject(new Error("Connection closed."));
    const id = ++this.#lastId;
    const answer = Promise.withResolvers<Params>();
    this.#asked.set(id, answer);
    this.#send({ ...order, id });
    return answer.promise;
  }

  /** Handles a message from the extension. Throws if it is not of the relay's protocol. */
  receive(text: string): void {
    if (this.#closed) return;
    const message = fromExtension.parse(JSON.parse(text));
    switch (message.type) {
      case "hello":
        for (const tab of message.tabs) this.tabs.set(tab.id, tab);
        this.#greeted = true;
        this.onHello();
        break;
      case "ping":
        this.#send({ type: "pong" });
        break;
      case "reply":
        if (message.error === undefined) this.#asked.get(message.id)?.resolve(message.result);
        else this.#asked.get(message.id)?.reject(new (message.keptOut ? TabBlockedError : Error)(message.error));
        this.#asked.delete(message.id);
        break;
      default:
        if (message.type === "tab") this.tabs.set(message.info.id, message.info);
        if (message.type === "gone") this.tabs.delete(message.tab);
        this.onTabEvent(message);
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.socket.close();
    this.onClose();
    for (const answer of this.#asked.values()) answer.reject(new Error("Connection closed."));
    this.#asked.clear();
  }

  #send(message: ToExtension): void {
    this.socket.send(JSON.stringify(message));
  }
}
