import { type Button, type Card, cardText, type Message, stepsText } from "../chat/message.ts";
import type { Output } from "./output.ts";

/** Prints a conversation on a terminal, which cannot edit: of a message that changes, only what is new. */
export class Transcript {
  readonly messages = new Map<number, Message>();
  readonly #printed = new Map<number, string[]>();

  constructor(private readonly output: Output) {}

  /** Takes in a message without printing it. */
  remember(id: number, message: Message): void {
    this.messages.set(id, message);
    this.#printed.set(id, linesOf(message));
  }

  /** While the conversation is `working`, the last line of a reply may still grow, so it waits. */
  show(changed: readonly { id: number; message: Message }[], working: boolean): void {
    for (const { id, message } of changed) this.messages.set(id, message);
    const newest = Math.max(...this.messages.keys());
    for (const [id, message] of this.messages) {
      const growing = working && id === newest && message.kind === "markdown";
      const lines = linesOf(message).slice(0, growing ? -1 : undefined);
      const printed = this.#printed.get(id) ?? [];
      const fresh =
        message.kind === "card" ? lines.filter((line) => !printed.includes(line)) : lines.slice(printed.length);
      const bar = fresh.find(isProgress);
      if (bar && working) this.output.progress(bar);
      const rest = fresh.filter((line) => !isProgress(line));
      if (rest.length > 0) this.output.say(rest.join("\n"));
      this.#printed.set(id, message.kind === "card" ? lines : [...printed, ...fresh]);
    }
  }

  /** The buttons of the cards, newest first. */
  buttons(): Button[] {
    return [...this.messages.values()]
      .reverse()
      .flatMap((message) => (message.kind === "card" && message.card.buttons) || []);
  }
}

const isProgress = (line: string): boolean => /^[█░]+ \d+\/\d+ · /.test(line);

function linesOf(message: Message): string[] {
  switch (message.kind) {
    case "text":
    case "markdown":
      return message.text.split("\n");
    case "steps":
      return message.steps.filter(({ state }) => state !== "running").map((step) => stepsText([step]));
    case "file":
      return [`${message.file.name}: ${message.file.path}`];
    case "card":
      return [...cardText(message.card).split("\n"), ...buttonLines(message.card)];
  }
}

function buttonLines({ buttons = [] }: Card): string[] {
  return buttons.length > 0 ? [buttons.map(({ label }) => `[${label}]`).join(" ")] : [];
}
