import type { InlineKeyboardButton, MessageEntity } from "grammy/types";
import type { Button, Message } from "../../chat/message.ts";
import type { Attachment } from "../../config/files.ts";
import { type Span, spansOf, textOf } from "../spans.ts";
import { type Limits, orPlaceholder, split } from "../split.ts";

export interface TelegramPart {
  /** The message's text or, with a file, its caption. */
  text: string;
  entities: MessageEntity[];
  keyboard?: InlineKeyboardButton[][];
  file?: Attachment;
}

const LIMITS: Limits = { size: 4096, sizeOf: (character) => character.length, styles: 100 };
const LONGEST_CAPTION = 1024;
// Telegram cuts labels short rather than wrap a row of buttons.
const WIDEST_ROW = 30;

export function render(message: Message): TelegramPart[] {
  const pieces = split(spansOf(message).flatMap(withoutMentions), LIMITS);
  if (message.kind === "file") return withFile(pieces.map(partOf), message.file);
  const buttons = (message.kind === "card" && message.card.buttons) || [];
  return orPlaceholder(pieces).map((spans, index, all) =>
    index === all.length - 1 && buttons.length > 0
      ? { ...partOf(spans), keyboard: keyboardOf(buttons) }
      : partOf(spans),
  );
}

/** Telegram makes a mention of every @name, except in code. */
function withoutMentions(span: Span): Span[] {
  if (span.code || !span.text.includes("@")) return [span];
  const words = span.text.split(/(?<=\s)(?=\S)|(?<=\S)(?=\s)/);
  return words.map((text) => (/@(\w|$)/.test(text) ? { text, code: "inline" } : { ...span, text }));
}

function partOf(spans: Span[]): TelegramPart {
  const entities: MessageEntity[] = [];
  let offset = 0;
  for (const { text, bold, italic, strike, code, language, link } of spans) {
    const range = { offset, length: text.length };
    if (bold) entities.push({ type: "bold", ...range });
    if (italic) entities.push({ type: "italic", ...range });
    if (strike) entities.push({ type: "strikethrough", ...range });
    if (code === "inline") entities.push({ type: "code", ...range });
    if (code === "block") entities.push({ type: "pre", ...range, ...(language && { language }) });
    if (link) entities.push({ type: "text_link", ...range, url: link });
    offset += text.length;
  }
  return { text: textOf(spans), entities };
}

function withFile(captions: TelegramPart[], file: Attachment): TelegramPart[] {
  const [only] = captions;
  if (only && captions.length === 1 && only.text.length <= LONGEST_CAPTION) return [{ ...only, file }];
  return [...captions, { text: "", entities: [], file }];
}

function keyboardOf(buttons: Button[]): InlineKeyboardButton[][] {
  const rows: InlineKeyboardButton[][] = [];
  for (const { id, label } of buttons) {
    const button = { text: label.toWellFormed(), callback_data: id };
    const row = rows.at(-1) ?? [];
    const widest = Math.max(label.length, ...row.map(({ text }) => text.length));
    if (row.length > 0 && widest * (row.length + 1) <= WIDEST_ROW) row.push(button);
    else rows.push([button]);
  }
  return rows;
}
