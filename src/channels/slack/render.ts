import type { types } from "@slack/bolt";
import type { Button, Message } from "../../chat/message.ts";
import type { Attachment } from "../../config/files.ts";
import { type Span, spansOf, textOf } from "../spans.ts";
import { type Limits, orPlaceholder, shortened, split } from "../split.ts";
import { escaped } from "./text.ts";

interface SlackText {
  /** The same words as the blocks, for notifications, search and screen readers. */
  text: string;
  blocks: types.KnownBlock[];
}

export type SlackPart = SlackText | { file: Attachment };

// Within both a section's 3,000 characters and an edit's 4,000, however Slack counts them.
const LIMITS: Limits = { size: 3000, sizeOf: (character) => Buffer.byteLength(escaped(character)), styles: 100 };
const LONGEST_LABEL = 75;
const BUTTONS_IN_BLOCK = 25;
const WEB_ADDRESS = /(https?:\/\/[^\s<>"|]*[\w/=#-])/;

/** Rich text blocks hold text as it is. Slack's other formats read markup and mentions, and cannot escape them all. */
export function render(message: Message): SlackPart[] {
  const pieces = split(spansOf(message), LIMITS);
  // A caption is a message of its own: a file's comment would be read as markup, and its links unfurled.
  if (message.kind === "file") return [...pieces.map((spans) => partOf(spans, [])), { file: message.file }];
  const buttons = (message.kind === "card" && message.card.buttons) || [];
  return orPlaceholder(pieces).map((spans, index, all) => partOf(spans, index === all.length - 1 ? buttons : []));
}

function partOf(spans: Span[], buttons: Button[]): SlackText {
  const blocks: types.KnownBlock[] = [{ type: "rich_text", elements: sectionsOf(spans) }];
  for (let at = 0; at < buttons.length; at += BUTTONS_IN_BLOCK) {
    blocks.push({ type: "actions", elements: buttons.slice(at, at + BUTTONS_IN_BLOCK).map(buttonOf) });
  }
  return { text: escaped(textOf(spans)), blocks };
}

function sectionsOf(spans: Span[]): types.RichTextBlockElement[] {
  const sections: types.RichTextBlockElement[] = [];
  for (const span of spans) {
    const last = sections.at(-1);
    if (span.code === "block") {
      const { text, language } = span;
      sections.push({ type: "rich_text_preformatted", elements: [{ type: "text", text }], language });
    } else if (last?.type === "rich_text_section") last.elements.push(...elementsOf(span));
    else sections.push({ type: "rich_text_section", elements: elementsOf(span) });
  }
  return sections;
}

function elementsOf({ text, bold, italic, strike, code, link }: Span): types.RichTextElement[] {
  const styled = bold || italic || strike || code ? { style: { bold, italic, strike, code: code && true } } : {};
  if (link) return [{ type: "link", url: link, text, ...styled }];
  // In rich text, Slack does not look for addresses by itself.
  return (code ? [text] : text.split(WEB_ADDRESS)).flatMap((piece, index): types.RichTextElement[] => {
    if (index % 2 === 1 && URL.canParse(piece)) return [{ type: "link", url: piece, text: piece, ...styled }];
    return piece ? [{ type: "text", text: piece, ...styled }] : [];
  });
}

function buttonOf({ id, label, style }: Button): types.Button {
  return { type: "button", action_id: id, value: id, text: plainText(label, LONGEST_LABEL), style };
}

export function plainText(text: string, most: number): types.PlainTextElement {
  return { type: "plain_text", text: shortened(text, most), emoji: false };
}
