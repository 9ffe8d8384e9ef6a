import { SECOND } from "../../clock.ts";
import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Provider } from "./providers.ts";

/** What went wrong with one request. With no status, the network or the stream failed. */
export interface Failure {
  status?: number;
  words: string;
  retryAfterMs?: number;
}

type Kind = "key" | "credit" | "overflow" | "blind" | "tools" | "missing" | "busy" | "down" | "refused";

/** The request does not fit the model's context. */
export class OverflowError extends PincerError {}

// Servers disagree on statuses (a 500 for a picture, a 400 for a key), so their words come first.
const WORDS: [Kind, RegExp][] = [
  ["key", /(incorrect|invalid|valid) api.?key|api.?key (not valid|expired)/i],
  ["credit", /insufficient.(quota|balance|credits)/i],
  ["overflow", /context.(length|size|window)|input token count.*exceeds|prompt (is )?too long/i],
  ["blind", /image.input|image_url.*(supported|expected)|support (image|vision|multimodal)|not a multimodal/i],
  ["tools", /not support tools|support tool use|--jinja|tool.call.parser/i],
];

const STATUSES: Record<number, Kind> = {
  401: "key",
  402: "credit",
  404: "missing",
  408: "down",
  413: "overflow",
  429: "busy",
};

export function kindOf({ status, words }: Failure): Kind {
  const named = WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  return named ?? (status === undefined || status >= 500 ? "down" : (STATUSES[status] ?? "refused"));
}

export function retryAfterOf(headers: Headers | undefined, now: number): number | undefined {
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - now : Number(value) * SECOND;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

const MOST_WORDS_SHOWN = 240;

/** One line: what failed, the server's own words, and what to do. */
export function errorOf(failure: Failure, server: { host: string; model: string; provider: Provider }): PincerError {
  const { host, model, provider } = server;
  const words = failure.words.replace(/\s+/g, " ").trim().slice(0, MOST_WORDS_SHOWN);
  switch (kindOf(failure)) {
    case "key":
      return new PincerError(`The model server at ${host} refused the key. Set OPENAI_API_KEY to a valid one.`);
    case "credit":
      return new PincerError(
        `The account at ${host} is out of credit (${words}). Top it up, or change OPENAI_API_KEY.`,
      );
    case "overflow":
      return new OverflowError(
        `The request is too long for ${model} (${words}). Ask for less, or give the model a larger context.`,
      );
    case "tools":
      return new PincerError(`${model} cannot call tools (${words}). ${toolsRemedy(provider)}`);
    case "missing":
      return new PincerError(
        `${host} does not serve ${model} at this address (${words}). Check OPENAI_MODEL and OPENAI_BASE_URL, which often ends in /v1.`,
      );
    case "busy":
      return new PincerError(`The model server at ${host} is limiting requests (${words}). Try again later.`);
    case "down":
      return new PincerError(
        `The model server at ${host} gave no whole answer (${words}). Try again, or check that it runs and that OPENAI_BASE_URL is right.`,
      );
    case "blind":
    case "refused":
      return new PincerError(message("chat.modelRefused", { host, words }));
  }
}

export function toolsRemedy(provider: Provider): string {
  return provider.toolsRemedy ?? "Set OPENAI_MODEL to a model that supports tools.";
}
