import { type Card, type Message, type Span, stepsText } from "../chat/message.ts";
import { markdownSpans } from "./markdown.ts";

export type { Span };

export function spansOf(message: Message): Span[] {
  switch (message.kind) {
    case "text":
      return [{ text: message.text }];
    case "markdown":
      return markdownSpans(message.text);
    case "card":
      return cardSpans(message.card);
    case "steps":
      return [{ text: stepsText(message.steps) }];
    case "file":
      return [{ text: message.file.caption ?? "" }];
  }
}

export function textOf(spans: readonly Span[]): string {
  return spans.map(({ text }) => text).join("");
}

function cardSpans(card: Card): Span[] {
  const plain = (text: string): Span[] => [{ text }];
  const labelled = (label: string, text: string): Span[] => [{ text: label, bold: true }, { text }];
  const rows = (card.table ?? []).map(([label = "", ...cells]) => labelled(label, ["", ...cells].join("  ")));
  // Rows wrap on a phone, and blank lines set them off from the summary and the footer.
  const gap = rows.length > 1 ? [[]] : [];
  const lines = [
    labelled(`${card.danger ? "⚠️ " : ""}${card.title}`, ""),
    ...(card.lines ?? []).map(plain),
    ...(card.fields ?? []).map(({ name, value }) => labelled(`${name}:`, ` ${value}`)),
    ...gap,
    ...rows,
    ...(card.footer?.length ? gap : []),
    ...(card.footer ?? []).map(plain),
  ];
  return lines.flatMap((line, index) => (index === 0 ? line : [{ text: "\n" }, ...line]));
}
