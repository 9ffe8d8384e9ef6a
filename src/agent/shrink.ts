import { type Exchange, recent } from "./exchange.ts";

/** What a request to the model holds: the exchanges of earlier turns, and those of this one. */
export interface Transcript {
  earlier: Exchange[];
  current: Exchange[];
}

/** Ways to make a request smaller after an overflow, mildest first. Each adds to those before it. */
export const SHRINKS: ((transcript: Transcript) => Transcript)[] = [
  ({ earlier, current }) => ({ earlier: recent(earlier, 6), current }),
  ({ earlier, current }) => ({
    earlier: earlier.map((exchange) => shorten(exchange, 300)),
    current: current.map((exchange) => (exchange === current.at(-1) ? exchange : shorten(exchange, 300))),
  }),
  ({ current }) => ({ earlier: [], current }),
  ({ earlier, current }) => ({
    earlier,
    current: current.map((exchange) => ({ ...shorten(exchange, 2000), screenshot: undefined })),
  }),
];

function shorten(exchange: Exchange, length: number): Exchange {
  return exchange.kind === "said"
    ? exchange
    : { ...exchange, results: exchange.results.map((text) => clip(text, length)) };
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}… [${text.length - length} more characters left out]`;
}
