import { atomically, durably } from "../db/index.ts";
import { PincerError } from "../errors.ts";
import { type Language, message, type Text, worded } from "../messages/index.ts";
import { languageOfTag } from "../tools/locales.ts";
import { collectAlbum } from "./albums.ts";
import { editedValues } from "./assignments.ts";
import type { Inbox, Incoming, Receipt, Said } from "./channel.ts";
import { commandMenu, waitsItsTurn } from "./commands/index.ts";
import { editableFields, isOpen, mayChange } from "./edit.ts";
import type { ChatParts } from "./parts.ts";
import { isOwner, PAIRING_MINUTES } from "./people.ts";
import { respell } from "./spelling.ts";
import { submitForm, type TapParts, tap } from "./taps.ts";
import { TurnLimit } from "./turn-limit.ts";
import { type Words, type Work, workOf } from "./work.ts";

type DoorParts = TapParts & Pick<ChatParts, "db" | "clock" | "seen" | "conversations" | "turnsPerMinute">;

/** Where every channel's events come in: once each, and only from people who may speak. */
export class Door implements Inbox {
  readonly commands = commandMenu;
  readonly #limit: TurnLimit;

  constructor(private readonly parts: DoorParts) {
    this.#limit = new TurnLimit(parts.turnsPerMinute, parts.clock);
  }

  get language(): Language | undefined {
    return this.parts.locales.forAll;
  }

  admits(channel: string, user: string): boolean {
    return this.parts.people.roleOf(`${channel}:${user}`) !== undefined;
  }

  languageOf(channel: string, user: string): Language {
    return this.parts.locales.of(`${channel}:${user}`).language;
  }

  introduce(channel: string, { id, name, language }: Incoming["user"]): void {
    if (language && this.admits(channel, id)) this.parts.locales.noteApp(`${channel}:${id}`, language);
    if (name !== id) this.parts.people.rename(`${channel}:${id}`, name);
  }

  move(channel: string, from: string, to: string): void {
    const { db, conversations } = this.parts;
    const conversation = `${channel}:${from}`;
    if (conversations.has(conversation)) durably(db, () => conversations.move(conversation, to));
  }

  receive(channel: string, event: Incoming): Receipt {
    const { db, seen, conversations, locales, channels } = this.parts;
    const person = `${channel}:${event.user.id}`;
    const conversation = conversations.at(channel, event.address);
    if (event.kind === "message" && event.addressed === "thread" && !conversations.has(conversation)) return {};
    const noticeOf = (text: Text): string =>
      respell(worded(text, locales.of(person).language), channels.get(channel), event.address);
    return durably(db, () => {
      if (!seen.add(channel, event.id)) return {};
      try {
        this.introduce(channel, event.user);
        const { notice, ...receipt } = atomically(db, () => this.#handle(conversation, person, event));
        return notice ? { ...receipt, notice: noticeOf(notice) } : receipt;
      } catch (error) {
        if (!(error instanceof PincerError)) throw error;
        if (event.kind === "tap") return { notice: noticeOf(error.text) };
        const text = worded(error.text, locales.of(person).language);
        this.parts.outbox.post(conversation, { kind: "text", text, failure: true });
        return {};
      }
    });
  }

  #handle(conversation: string, person: string, event: Incoming): Receipt<Text> {
    if (!this.parts.people.roleOf(person)) return this.#turnAway(conversation, person, event);
    if (event.kind === "message" && event.direct) this.parts.conversations.joinDirect(conversation, person);
    if (event.kind === "tap" && !event.button.startsWith("/")) return tap(this.parts, person, event.button);
    if (event.kind === "form") return submitForm(this.parts, person, event.form, event.values);
    if (event.kind === "tap") this.#take(conversation, person, { text: event.button, files: [] });
    else this.#hear(conversation, person, event);
    return {};
  }

  #turnAway(conversation: string, person: string, event: Incoming): Receipt {
    // Nothing is stored about a stranger, so their app's language is taken from the event.
    const language = event.user.language ? languageOfTag(event.user.language) : this.parts.locales.of(person).language;
    if (event.kind !== "message") return { notice: worded(message("notice.noAccess"), language) };
    const code = event.addressed === "yes" && this.parts.people.pairingCode(person, event.user.name, conversation);
    if (code) {
      const text = message("notice.pairingCode", { code, minutes: PAIRING_MINUTES });
      this.parts.outbox.say(conversation, worded(text, language));
    }
    return {};
  }

  #hear(conversation: string, person: string, said: Said): void {
    const { album } = said;
    if (album) {
      return collectAlbum(this.parts, { conversation, person }, { ...said, album }, () => {
        this.parts.cards.takeEdit(conversation, person);
        return this.#admit(conversation, person, true);
      });
    }
    const taken = this.#take(conversation, person, { ...said, text: said.text.trim() });
    // What the conversation has read is not quoted to it from its thread.
    if (taken) this.parts.seen.add(conversation, said.id);
  }

  #take(conversation: string, person: string, words: Words): boolean {
    if (!words.text && words.files.length === 0 && !words.quotes?.length) return false;
    const work = this.#workOf(conversation, person, words);
    const admitted = this.#admit(conversation, person, waitsItsTurn(work));
    if (admitted) this.parts.queue.add(conversation, person, work);
    return admitted;
  }

  /** Joins the conversation, and tells whether the person may start this work now. */
  #admit(conversation: string, person: string, isTurn: boolean): boolean {
    const { conversations, locales, outbox } = this.parts;
    conversations.join(conversation);
    locales.noteSpeaker(conversation, person);
    const verdict = !isOwner(person) && isTurn ? this.#limit.take(person) : "allowed";
    if (verdict === "tell") outbox.say(conversation, message("chat.tooMany"));
    return verdict === "allowed";
  }

  /** Turns a message into work. After Edit, only a text that reads as new values is taken as the edit. */
  #workOf(conversation: string, person: string, words: Words): Work {
    const { parts } = this;
    const card = parts.cards.takeEdit(conversation, person);
    const work = workOf(words);
    if (work.kind === "command" || !card || !isOpen(parts, card) || !mayChange(parts, person, card)) return work;
    const values = words.files.length > 0 ? undefined : editedValues(words.text, editableFields(parts, card));
    return values ? { kind: "edit", card: card.id, values } : { ...work, afterEdit: card.id };
  }
}
