import { z } from "zod";
import type { Incoming, IncomingFile, Quote } from "../../chat/channel.ts";
import { addressOf } from "./address.ts";

export interface Identity {
  id: number;
  username: string;
}

const user = z.object({
  id: z.number(),
  is_bot: z.boolean().optional(),
  first_name: z.string().optional(),
  last_name: z.string().optional(),
  username: z.string().optional(),
  language_code: z.string().optional(),
});
const file = z.object({
  file_id: z.string(),
  file_name: z.string().optional(),
  file_size: z.number().optional(),
  mime_type: z.string().optional(),
});
const place = z.object({
  chat: z.object({ id: z.number(), type: z.string().optional() }),
  message_thread_id: z.number().optional(),
  is_topic_message: z.boolean().optional(),
});
const entities = z
  .array(z.object({ type: z.string(), offset: z.number(), length: z.number(), url: z.string().optional() }))
  .optional();
const content = z.object({
  text: z.string().optional(),
  entities,
  caption: z.string().optional(),
  caption_entities: entities,
  photo: z.array(file).optional(),
  document: file.optional(),
  voice: file.optional(),
  audio: file.optional(),
  video: file.optional(),
});
const message = place.extend({
  ...content.shape,
  from: user,
  media_group_id: z.string().optional(),
  reply_to_message: content.extend({ from: user.optional(), forum_topic_created: z.object({}).optional() }).optional(),
  /** A reply to a message of another chat or topic. */
  external_reply: content.optional(),
  /** The part of the other message that the person picked. */
  quote: content.optional(),
});
const migration = z.object({
  message: place.extend({ migrate_to_chat_id: z.number().optional(), migrate_from_chat_id: z.number().optional() }),
});
const update = z.object({
  update_id: z.number(),
  message: message.optional(),
  callback_query: z.object({ id: z.string(), from: user, message: place, data: z.string() }).optional(),
});

/** A group that becomes a supergroup gets a new id. Telegram says so in both chats. */
export function migrationIn(value: unknown): { from: string; to: string } | undefined {
  const said = migration.safeParse(value).data?.message;
  if (!said) return undefined;
  const { chat, migrate_from_chat_id: from = chat.id, migrate_to_chat_id: to = chat.id } = said;
  return from === to ? undefined : { from: addressOf(from), to: addressOf(to) };
}

/** Translates an update into an event, if it is meant for the bot. `query` is a tap's id, which must be answered. */
export function translate(value: unknown, bot: Identity): { event: Incoming; query?: string } | undefined {
  const { data } = update.safeParse(value);
  if (!data) return undefined;
  // Each bot counts its updates by itself.
  const id = `${bot.id}:${data.update_id}`;
  const { callback_query: tap, message: said } = data;
  if (tap) return { event: { id, ...originOf(tap.message, tap.from), kind: "tap", button: tap.data }, query: tap.id };
  if (!said || said.from.is_bot) return undefined;

  const written = textOf(said);
  const recipient = /^\/\w+@(\w+)/.exec(written)?.[1];
  if (recipient && recipient.toLowerCase() !== bot.username.toLowerCase()) return undefined;
  const mention = new RegExp(`(?<=^/\\w+)@${bot.username}\\b|(?<!\\w)@${bot.username}\\b[,:]? ?`, "gi");
  const text = written.replace(mention, "").trim();
  const files = filesOf(said);
  if (!written && files.length === 0) return undefined;

  const direct = said.chat.type === "private";
  // In a forum, every message is also a reply to the one that opened its topic.
  const replies = said.reply_to_message?.from?.id === bot.id && !said.reply_to_message.forum_topic_created;
  const addressed = direct || replies || text !== written || /^\/\w/.test(text);
  const album = said.media_group_id;
  // The caption of an album is on one of its messages, and may be on any.
  if (!addressed && !album) return undefined;
  const quotes = quotesOf(said, bot);
  const words = text || (files.length > 0 || quotes ? "" : "/help");
  const heard = { text: words, files, quotes, album, direct, addressed: addressed ? "yes" : "album" } as const;
  return { event: { id, ...originOf(said, said.from), kind: "message", ...heard } };
}

/** A message's text or caption. A link behind words is written out after them. */
function textOf({ text, entities, caption, caption_entities }: z.output<typeof content>): string {
  let written = text ?? caption ?? "";
  const links = (entities ?? caption_entities ?? []).filter(({ type }) => type === "text_link");
  for (const { offset, length, url } of links.toSorted((a, b) => b.offset - a.offset)) {
    const end = offset + written.slice(offset, offset + length).trimEnd().length;
    if (written.slice(offset, end) !== url) written = `${written.slice(0, end)} (${url})${written.slice(end)}`;
  }
  return written.trim();
}

function quotesOf(
  { reply_to_message: reply, external_reply, quote }: z.output<typeof message>,
  bot: Identity,
): Quote[] | undefined {
  const other = external_reply ?? (reply?.forum_topic_created ? undefined : reply);
  if (!other) return undefined;
  const fromBot = other === reply && reply.from?.id === bot.id;
  // The model has seen the screenshots that the bot sent.
  const files = filesOf(other).filter(({ image }) => !(fromBot && image));
  const text = textOf(quote ?? other);
  return text || files.length > 0 ? [{ text, files, fromBot }] : undefined;
}

function originOf(where: z.output<typeof place>, from: z.output<typeof user>): Pick<Incoming, "address" | "user"> {
  const name = [from.first_name, from.last_name].filter(Boolean).join(" ") || from.username || String(from.id);
  return {
    // Outside forums, a chain of replies has a thread id too, to which nothing can be sent.
    address: addressOf(where.chat.id, where.is_topic_message ? where.message_thread_id : undefined),
    user: { id: String(from.id), name, language: from.language_code },
  };
}

function filesOf({ photo, document, voice, audio, video }: z.output<typeof content>): IncomingFile[] {
  const largest = photo?.at(-1);
  if (largest) return [{ id: largest.file_id, name: "photo.jpg", size: largest.file_size, image: true }];
  const sent = document ?? voice ?? audio ?? video;
  if (!sent) return [];
  const image = /^image\/(png|jpeg|webp|gif)$/.test(sent.mime_type ?? "");
  return [
    {
      id: sent.file_id,
      name: sent.file_name ?? (document ? "file" : video ? "recording.mp4" : "recording.ogg"),
      size: sent.file_size,
      image,
      ...(sent === voice && { voice: true }),
    },
  ];
}
