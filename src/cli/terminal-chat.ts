import { createInterface } from "node:readline";
import type { Button } from "../chat/message.ts";
import { type Session, upload } from "./session.ts";
import { Transcript } from "./transcript.ts";

const isYes = ({ id }: Button): boolean => id.endsWith(":approve");

/** A conversation with the bot from the terminal. Typing a button's label taps it. */
export class TerminalChat {
  readonly #transcript: Transcript;
  readonly #speaker: { chat: string; user: string };
  /** The Approve buttons of the cards that this command asked for. */
  readonly #open = new Map<number, Button>();
  #opened = { revision: 0, at: 0 };
  #revision = 0;
  #working = false;
  #failed = false;

  constructor(
    private readonly session: Session,
    chat = "main",
  ) {
    this.#transcript = new Transcript(session.output);
    // Under a name of its own, --yes cannot approve what another command asked for.
    this.#speaker = { chat, user: session.options.yes ? `owner#${process.pid}` : "owner" };
  }

  /** Sends one message, and waits for all that it starts. */
  async once(text: string, files: readonly string[]): Promise<void> {
    const { session } = this;
    await this.#begin();
    const earlier = new Set(this.#transcript.messages.keys());
    await this.#send(text, files);
    await this.#untilIdle();
    for (const [id, button] of this.#open) {
      if (!session.hasTerminal || !(await session.confirm("Approve?"))) break;
      this.#open.delete(id);
      await this.#tap(button);
      await this.#untilIdle();
    }
    if (this.#open.size > 0) session.output.warn("Nothing was sent for that card. To go ahead: pincer chat -m approve");
    const wentWell = await session.call("terminal.wentWell", { ...this.#speaker, since: this.#opened.at });
    if (this.#failed || this.#open.size > 0 || !wentWell) session.fail();
    const messages = [...this.#transcript.messages].filter(([id]) => !earlier.has(id)).map(([, message]) => message);
    if (session.output.json) session.output.result({ messages });
  }

  /** Until the input ends. Piped lines are sent one after another; a person can also type during a turn. */
  async converse(): Promise<void> {
    await this.#begin();
    const { hasTerminal, output } = this.session;
    if (hasTerminal) output.say("Type a message, /help, or a button's label. /file PATH sends a file. Ctrl-D ends.");
    const lines = createInterface({
      input: process.stdin,
      output: hasTerminal ? process.stderr : undefined,
      prompt: "> ",
    });
    const ended = new AbortController();
    const listening = hasTerminal && this.#listen(ended.signal, () => lines.prompt(true)).finally(() => lines.close());
    for await (const line of lines) {
      const [, path, caption = ""] = /^\/file\s+(\S+)\s*(.*)/.exec(line) ?? [];
      await this.#send(path ? caption : line, path ? [path] : []).catch((error: Error) => output.warn(error.message));
      if (!hasTerminal) await this.#untilIdle();
    }
    ended.abort();
    await listening;
  }

  async #listen(signal: AbortSignal, prompt: () => void): Promise<void> {
    try {
      for (prompt(); ; ) if ((await this.#read(this.#working, signal)) && !this.#working) prompt();
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async #begin(): Promise<void> {
    this.#opened = await this.session.call("terminal.open", {
      ...this.#speaker,
      profile: this.session.options.profile,
    });
    const { messages, revision } = await this.session.call("terminal.read", { ...this.#speaker, after: 0 });
    for (const { id, message } of messages) this.#transcript.remember(id, message);
    this.#revision = revision;
  }

  async #send(text: string, files: readonly string[]): Promise<void> {
    const typed = text.trim().toLowerCase();
    const button = this.#transcript
      .buttons()
      .find(({ label }) => [label, label.split(" ")[0]].some((word) => word?.toLowerCase() === typed));
    if (button && files.length === 0) return this.#tap(button);
    await this.session.call("terminal.say", { ...this.#speaker, text, files: files.map(upload) });
  }

  async #tap({ id }: Button): Promise<void> {
    const before = this.#revision;
    const { notice } = await this.session.call("terminal.tap", { ...this.#speaker, button: id });
    // A tap that was taken changes its card; one that was refused has only its notice.
    const { messages } = await this.session.call("terminal.read", { ...this.#speaker, after: before });
    if (!notice || messages.length > 0) return;
    this.session.output.warn(notice);
    this.#failed = true;
  }

  async #untilIdle(): Promise<void> {
    await this.#read(undefined);
    while (this.#working) await this.#read(true);
  }

  /** Reads the conversation from the gateway, and returns whether anything changed. */
  async #read(known: boolean | undefined, signal?: AbortSignal): Promise<boolean> {
    const asked = { ...this.#speaker, after: this.#revision, working: known };
    const { messages, working, revision } = await this.session.call("terminal.read", asked, signal);
    this.#revision = revision;
    this.#working = working;
    this.#transcript.show(messages, working);
    for (const { id, message, own } of messages) {
      if (message.kind === "text" && message.failure) this.#failed = true;
      const yes = own && message.kind === "card" ? message.card.buttons?.find(isYes) : undefined;
      if (yes && !this.session.options.yes) this.#open.set(id, yes);
      else this.#open.delete(id);
      if (!yes || !this.session.options.yes) continue;
      await this.#tap(yes);
      this.#working = true;
    }
    return messages.length > 0 || working !== known;
  }
}
