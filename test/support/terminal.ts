import { readFileSync } from "node:fs";
import { cardText, type Message, stepsText } from "../../src/chat/message.ts";
import { Client } from "../../src/gateway/client.ts";
import { Reader } from "./person.ts";
import type { Person, Platform, Shown } from "./platform.ts";

interface TerminalMessage extends Shown {
  /** The id of every button that it has had, by label. */
  ids: Map<string, string>;
}

/** The terminal as a platform. It makes the calls that `pincer chat` makes, which lets it play several people. */
export class TerminalDriver implements Platform {
  readonly name = "terminal";
  readonly users = { owner: "owner", colleague: "owner#2", stranger: "stranger" };
  readonly refused = [];
  readonly mentioned = [];
  readonly notices: { user: string; text: string }[] = [];
  readonly #chats = new Map<string, Map<number, TerminalMessage>>();
  readonly #stopping = new AbortController();
  #client!: Client;
  #last!: () => Promise<void>;

  env(url = "") {
    const token = "a-token-only-for-the-driver";
    this.#client = new Client({ url, token, pid: 0, passive: false, settings: {} });
    return { PINCER_TOKEN: token };
  }

  person(id = this.users.owner) {
    return new TerminalPerson(this, id, id.replace("#", "-"));
  }

  member(id = this.users.owner) {
    return new TerminalPerson(this, id, "shared");
  }

  deliver(name: "terminal.say" | "terminal.tap", fields: any) {
    const event = { id: crypto.randomUUID(), ...fields };
    this.#last = async () => {
      const { notice } = await this.#client.call(name, event);
      if (notice) this.notices.push({ user: event.user, text: notice });
    };
    return this.#last();
  }

  redeliver() {
    return this.#last();
  }

  shownIn(chat: string) {
    if (!this.#chats.has(chat)) void this.#follow(chat);
    return [...this.#chats.get(chat)!.values()];
  }

  async stop() {
    this.#stopping.abort();
  }

  async #follow(chat: string) {
    const shown = new Map<number, TerminalMessage>();
    this.#chats.set(chat, shown);
    const { signal } = this.#stopping;
    for (let known = { after: 0, working: false }; !signal.aborted; ) {
      // The gateway may be restarting.
      const read = await this.#client.call("terminal.read", { chat, ...known }, signal).catch(() => Bun.sleep(50));
      if (!read) continue;
      for (const { id, message } of read.messages) shown.set(id, seen(id, chat, message, shown.get(id)));
      known = { after: read.revision, working: read.working };
    }
  }
}

function seen(id: number, address: string, message: Message, earlier?: TerminalMessage): TerminalMessage {
  const text = textOf(message);
  const buttons = (message.kind === "card" && message.card.buttons) || [];
  return {
    ...{ id: String(id), address, text, versions: [...(earlier?.versions ?? []), text] },
    buttons: buttons.map(({ label }) => label),
    ids: new Map([...(earlier?.ids ?? []), ...buttons.map(({ label, id }) => [label, id] as const)]),
    file: message.kind === "file" ? { ...message.file, bytes: readFileSync(message.file.path) } : undefined,
  };
}

function textOf(message: Message) {
  if (message.kind === "card") return cardText(message.card);
  if (message.kind === "steps") return stepsText(message.steps);
  return message.kind === "file" ? (message.file.caption ?? "") : message.text;
}

class TerminalPerson extends Reader implements Person {
  constructor(
    private readonly terminal: TerminalDriver,
    readonly id: string,
    readonly address: string,
  ) {
    super();
  }

  say(text: string, files: object[] = []) {
    return this.terminal.deliver("terminal.say", { chat: this.address, user: this.id, text, files });
  }

  sendFile(name: string, content: string | Uint8Array, caption = "") {
    return this.say(caption, [{ name, content: Buffer.from(content).toString("base64") }]);
  }

  messages() {
    return this.terminal.shownIn(this.address);
  }

  notices() {
    return this.terminal.notices.filter(({ user }) => user === this.id).map(({ text }) => text);
  }

  protected press({ id }: Shown, label: string) {
    const { ids } = this.messages().find((message) => message.id === id)!;
    const button = [...ids].findLast(([text]) => text.includes(label))?.[1];
    return this.terminal.deliver("terminal.tap", { chat: this.address, user: this.id, button });
  }
}
