import type { Attachment } from "../config/files.ts";
import type { Language } from "../messages/index.ts";

export interface Button {
  /** At most 40 ASCII characters. It comes back in the tap. One that starts with `/` is that command. */
  id: string;
  label: string;
  style?: "primary" | "danger";
}

/** Plain data that each channel renders, in this order. Every string is text, never markup. */
export interface Card {
  title: string;
  danger?: boolean;
  lines?: string[];
  fields?: { name: string; value: string }[];
  /** Each row starts with its label. A narrow screen shows a row as one line. */
  table?: string[][];
  footer?: string[];
  buttons?: Button[];
  /** The job that the card is about, for channels that can show more of it. */
  job?: string;
}

/** One tool call of a turn. */
export interface Step {
  title: string;
  state: "running" | "done" | "waiting" | "error";
  input: string;
  output?: string;
}

export type Message =
  | { kind: "text"; text: string; failure?: boolean }
  /** Written by the model. */
  | { kind: "markdown"; text: string }
  | { kind: "card"; card: Card }
  | { kind: "steps"; steps: Step[] }
  | { kind: "file"; file: Attachment };

/** A run of text in one style. Styles travel beside the text, so no text is ever read as markup. */
export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: "inline" | "block";
  language?: string;
  link?: string;
}

/** What Edit asks for. */
export interface Form {
  id: string;
  title: string;
  fields: { name: string; value: string }[];
  /** Of its button and notes. Absent: English. */
  language?: Language;
}

const STEP_MARKS = { running: "…", done: "✓", waiting: "⏸", error: "✗" } as const;
const MOST_STEPS_SHOWN = 12;

export function stepsText(steps: readonly Step[]): string {
  const lines = steps.slice(-MOST_STEPS_SHOWN).map((step) => `${STEP_MARKS[step.state]} ${step.title}`);
  const earlier = steps.length - lines.length;
  return (earlier > 0 ? [`… +${earlier}`, ...lines] : lines).join("\n");
}

export function cardText(card: Card): string {
  return [
    `${card.danger ? "⚠️ " : ""}${card.title}`,
    ...(card.lines ?? []),
    ...(card.fields ?? []).map(({ name, value }) => `${name}: ${value}`),
    ...(card.table ?? []).map((row) => row.join("  ")),
    ...(card.footer ?? []),
  ].join("\n");
}
