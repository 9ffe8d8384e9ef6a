import { lt } from "drizzle-orm";
import { DAY } from "../clock.ts";
import { atomically, durably } from "../db/index.ts";
import { received } from "../db/schema/chat.ts";
import { PincerError } from "../errors.ts";
import { type Text, worded } from "../messages/index.ts";
import { editedValues } from "./assignments.ts";
import type { Inbox, Incoming, Receipt } from "./channel.ts";
import { commandMenu, waitsItsTurn } from "./commands/index.ts";
import { editableFields, isOpen, mayChange, withdraw } from "./edit.ts";
import type { ChatParts } from "./parts.ts";
import { isOwner, PAIRING_MINUTES } from "./people.ts";
import { submitForm, tap } from "./taps.ts";
import { TurnLimit } from "./turn-limit.ts";
import type { Work } from "./work.ts";

type Said = Incoming & { kind: "message" };

// Longer than any platform keeps trying to deliver.
const IDS_KEPT = 7 * DAY;

/** Where every channel's events come in: once each, and only from people who may speak. */
export class Door implements Inbox {
  readonly commands = commandMenu;
  readonly #limit: TurnLimit;

  constructor(private readonly parts: ChatParts) {
    this.#limit = new TurnLimit(parts.turnsPerMinute, parts.clock);
  }

  admits(channel: string, user: string): boolean {
    return this.parts.people.roleOf(`${channel}:${user}`) !== undefined;
  }

  introduce(channel: string, { id, name, language }: Incoming["user"]): void {
    if (language && this.admits(channel, id)) this.parts.locales.noteApp(`${channel}:${id}`, language);
    if (name !== id) this.parts.people.rename(`${channel}:${id}`, name);
  }

  receive(channel: string, event: Incoming): Receipt {
    const { db, clock, conversations, locales } = this.parts;
    const person = `${channel}:${event.user.id}`;
    const conversation = `${channel}:${event.address}`;
    if (event.kind === "message" && event.addressed === "thread" && !conversations.has(conversation)) return {};
    return durably(db, () => {
      const row = { channel, id: event.id, at: clock.now() };
      if (!db.insert(received).values(row).onConflictDoNothing().returning().get()) return {};
      try {
        this.introduce(channel, event.user);
        const { notice, ...receipt } = atomically(db, () => this.#handle(conversation, person, event));
        return notice ? { ...receipt, notice: worded(notice, locales.of(person).language) } : receipt;
      } catch (error) {
        if (!(error instanceof PincerError)) throw error;
        const text = worded(error.text, locales.of(person).language);
        if (event.kind === "tap") return { notice: text };
        this.parts.outbox.post(conversation, { kind: "text", text, failure: true });
        return {};
      }
    });
  }

  sweep(): void {
    const old = lt(received.at, this.parts.clock.now() - IDS_KEPT);
    this.parts.db.delete(received).where(old).run();
  }

  #handle(conversation: string, person: string, event: Incoming): Receipt<Text> {
    if (!this.parts.people.roleOf(person)) return this.#turnAway(conversation, person, event);
    if (event.kind === "message" && event.direct) this.parts.conversations.joinDirect(conversation, person);
    if (event.kind === "tap" && !event.button.startsWith("/")) return tap(this.parts, person, event.button);
    if (event.kind === "form") return submitForm(this.parts, person, event.form, event.values);
    this.#take(conversation, person, event.kind === "tap" ? { text: event.button, files: [] } : event);
    return {};
  }

  #turnAway(conversation: string, person: string, event: Incoming): Receipt {
    if (event.kind !== "message") return { notice: "You have no access to this bot." };
    const code = event.addressed === "yes" && this.parts.people.pairingCode(person, event.user.name, conversation);
    if (code) {
      const text = `Your pairing code is ${code}. It expires within ${PAIRING_MINUTES} minutes. To let you in, the owner of this bot runs:\npincer pair ${code}`;
      this.parts.outbox.say(conversation, text);
    }
    return {};
  }

  #take(conversation: string, person: string, { text, files }: Pick<Said, "text" | "files">): void {
    const { conversations, queue, outbox } = this.parts;
    const said = text.trim();
    if (!said && files.length === 0) return;
    conversations.join(conversation);
    this.parts.locales.noteSpeaker(conversation, person);
    const work = this.#workOf(conversation, person, said, files);
    const verdict = !isOwner(person) && waitsItsTurn(work) ? this.#limit.take(person) : "allowed";
    if (verdict === "allowed") queue.add(conversation, person, work);
    if (verdict === "tell")
      outbox.say(conversation, "Too many messages: that one was not read. Send it again in a minute.");
  }

  #workOf(conversation: string, person: string, text: string, files: Said["files"]): Work {
    const { parts } = this;
    const card = parts.cards.takeEdit(conversation, person);
    const [, name, args = ""] = /^\/([a-z_]+)(?:\s+(.*))?$/is.exec(text) ?? [];
    if (name) return { kind: "command", name: name.toLowerCase(), args, files };
    if (card && isOpen(parts, card) && mayChange(parts, person, card)) {
      const names = editableFields(parts, card).map((field) => field.name);
      const values = editedValues(text, names);
      if (values) return { kind: "edit", card: card.id, values };
      if (!parts.agent.available) throw new PincerError("Write the change as name=value.");
      withdraw(parts, card, person);
    }
    return { kind: "message", text, files };
  }
}
