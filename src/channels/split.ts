import { type Span, textOf } from "./spans.ts";

export interface Limits {
  /** The greatest size of one message, as `sizeOf` counts it. */
  size: number;
  sizeOf(character: string): number;
  /** How many styles one message can hold. */
  styles: number;
}

const BOUNDARIES = ["\n\n", "\n", " "];
const graphemes = new Intl.Segmenter();

/** Cuts text into messages that fit, at the best boundary near each end. Only blank messages are left out. */
export function split(spans: readonly Span[], limits: Limits): Span[][] {
  const messages: Span[][] = [];
  let rest = merged(spans);
  while (rest.length > 0) {
    const [message, after] = cut(rest, endOfFirst(rest, limits));
    if (textOf(message).trim()) messages.push(message);
    rest = after;
  }
  return messages;
}

/** No platform takes a message without text. */
export function orPlaceholder(messages: Span[][]): Span[][] {
  return messages.length > 0 ? messages : [[{ text: "(empty)" }]];
}

function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    const text = span.text.toWellFormed();
    if (last && Bun.deepEquals({ ...last, text }, { ...span, text })) last.text += text;
    else if (text) result.push({ ...span, text });
  }
  return result;
}

function endOfFirst(spans: readonly Span[], limits: Limits): number {
  let fitting = "";
  let size = 0;
  let styles = 0;
  for (const { text, bold, italic, strike, code, link } of spans) {
    styles += [bold, italic, strike, code, link].filter(Boolean).length;
    for (const character of text) {
      size += limits.sizeOf(character);
      if (size > limits.size || styles > limits.styles) return lastBoundary(fitting, character);
      fitting += character;
    }
  }
  return fitting.length;
}

function lastBoundary(text: string, next: string): number {
  for (const boundary of BOUNDARIES) {
    const at = text.lastIndexOf(boundary);
    if (at >= text.length / 2) return at + boundary.length;
  }
  return graphemes.segment(text + next).containing(text.length)?.index || text.length;
}

function cut(spans: readonly Span[], at: number): [Span[], Span[]] {
  let left = at;
  for (const [index, span] of spans.entries()) {
    if (left < span.text.length) {
      const head = left > 0 ? [{ ...span, text: span.text.slice(0, left) }] : [];
      return [
        [...spans.slice(0, index), ...head],
        [{ ...span, text: span.text.slice(left) }, ...spans.slice(index + 1)],
      ];
    }
    left -= span.text.length;
  }
  return [[...spans], []];
}

/** Cuts a text to a length, for labels and notices, which cannot be split over messages. */
export function shortened(text: string, most: number): string {
  const fitting = text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/u, "")}…`;
  return fitting.toWellFormed();
}
