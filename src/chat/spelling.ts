import { CATALOGUE } from "../messages/catalogues/index.ts";
import type { Channel } from "./channel.ts";
import { commandMenu } from "./commands/index.ts";
import type { Message } from "./message.ts";

const MOST_CONTEXT = 24;

/** A command in one of Pincer's own sentences, with the fixed words on each side of its slash. */
export interface Hint {
  before: string;
  after: string;
}

export function commandHints(): Hint[] {
  const slash = new RegExp(`(?<![\\w/.])/(?=(?:${commandMenu.map(({ name }) => name).join("|")})(?![\\w/]))`, "g");
  const sentences = Object.values(CATALOGUE).flatMap((languages) => Object.values<string>(languages));
  // These characters are ICU's syntax, so what lies between them is shown as it stands.
  const phrases = sentences.flatMap((sentence) => sentence.split(/[{}#']/));
  return phrases.flatMap((phrase) =>
    [...phrase.matchAll(slash)].map(({ index }) => ({
      before: phrase.slice(0, index).slice(-MOST_CONTEXT),
      after: phrase.slice(index + 1, index + 1 + MOST_CONTEXT),
    })),
  );
}

let hints: Hint[] | undefined;

/**
 * Writes the commands that Pincer names in a channel's spelling. A sentence is joined with people's and sites' words
 * long before it gets here, so a command is known by the catalogue's words around it: `/login` in a title is left alone.
 */
export function respell(text: string, channel: Channel | undefined, address: string): string {
  const prefix = channel?.commandPrefix?.(address);
  if (!prefix) return text;
  hints ??= commandHints();
  const isHint = (at: number): boolean =>
    (hints ?? []).some(({ before, after }) => text.startsWith(after, at + 1) && text.endsWith(before, at));
  return text.replace(/\//g, (slash, at: number) => (isHint(at) ? prefix : slash));
}

export function respellMessage(message: Message, channel: Channel, address: string): Message {
  const spell = (text: string): string => respell(text, channel, address);
  if (message.kind === "text" || message.kind === "markdown") return { ...message, text: spell(message.text) };
  if (message.kind !== "card") return message;
  const { title, lines, fields, table, footer } = message.card;
  const card = {
    ...message.card,
    title: spell(title),
    lines: lines?.map(spell),
    fields: fields?.map(({ name, value }) => ({ name, value: spell(value) })),
    table: table?.map((row) => row.map(spell)),
    footer: footer?.map(spell),
  };
  return { ...message, card };
}
