import { SECOND } from "../../clock.ts";
import { PincerError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { PROVIDERS, type Provider } from "./providers.ts";

/** What went wrong with one request. With no status, the network or the stream failed. */
export interface Failure {
  status?: number;
  words: string;
  retryAfterMs?: number;
}

type Kind = "key" | "credit" | "overflow" | "blind" | "api" | "tools" | "missing" | "busy" | "down" | "refused";
export type ErrorPattern = [Kind, RegExp];

/** The request does not fit the model's context. */
export class OverflowError extends PincerError {}

export const NEEDS_RESPONSES =
  /(use|only supported in) \/?v1\/responses|reasoning_effort.*(not support|supported values)/i;

// Servers disagree on statuses (a 500 for a picture, a 400 for a key), so their words come first.
const COMMON_WORDINGS: ErrorPattern[] = [
  ["key", /(incorrect|invalid|valid) api.?key|api.?key (not valid|expired)/i],
  ["credit", /insufficient.(quota|balance|credits)/i],
  ["overflow", /context.(length|size|window)|input token count.*exceeds|prompt (is )?too long/i],
  ["blind", /image.input|image_url.*(supported|expected)|support (image|vision|multimodal)|not a multimodal/i],
  ["api", NEEDS_RESPONSES],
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

/** Classifies a failure. The provider's own wordings come first. Others' count too, as a proxy passes them on. */
export function kindOf({ status, words }: Failure, provider: Provider): Kind {
  const others = Object.values(PROVIDERS).flatMap(({ wordings = [] }) => wordings);
  const named = [...(provider.wordings ?? []), ...COMMON_WORDINGS, ...others].find(([, one]) => one.test(words))?.[0];
  return named ?? (status === undefined || status >= 500 ? "down" : (STATUSES[status] ?? "refused"));
}

/** How long the server asks to be left alone. Gemini says so only in the body. */
export function retryAfterOf(headers: Headers | undefined, body: string, now: number): number | undefined {
  // Gemini names a wait of seconds even where the quota is for the day.
  if (/"quotaId":"\w*PerDay/.test(body)) return Infinity;
  const value = headers?.get("retry-after");
  const ms = value ? (Number.isNaN(Number(value)) ? Date.parse(value) - now : Number(value) * SECOND) : Number.NaN;
  if (!Number.isNaN(ms)) return Math.max(0, ms);
  const [, amount, unit] = /(?:(?:retry|try again) (?:in|after) |"retryDelay":")([\d.]+) ?(ms|s)/i.exec(body) ?? [];
  return amount ? Math.ceil(Number(amount) * (unit === "ms" ? 1 : SECOND)) : undefined;
}

/** How many tokens of reply the balance still covers, where OpenRouter's refusal says so. */
export function affordableTokens({ words }: Failure): number {
  return Number(/can only afford (\d+)/.exec(words)?.[1] ?? 0);
}

const MOST_WORDS_SHOWN = 240;

export function briefWords({ words }: Failure): string {
  return words.replace(/\s+/g, " ").trim().slice(0, MOST_WORDS_SHOWN);
}

/** Words a model's failure in one line: what failed, the server's own words, and what to do. */
export function errorOf(failure: Failure, server: { host: string; name: string; provider: Provider }): PincerError {
  const { host, name: model, provider } = server;
  const words = briefWords(failure);
  switch (kindOf(failure, provider)) {
    case "key":
      return new PincerError(message("model.key", { host }));
    case "credit":
      return new PincerError(message("model.credit", { host, words }));
    case "overflow":
      return new OverflowError(message("model.overflow", { model, words }));
    case "api":
      return new PincerError(message("model.needsResponses", { model, words }));
    case "tools":
      return new PincerError(message("model.noTools", { model, words, remedy: toolsRemedy(provider) }));
    case "missing":
      return new PincerError(message("model.missing", { host, model, words }));
    case "busy":
      return new PincerError(message("model.busy", { host, words }));
    case "down":
      return new PincerError(message("model.down", { host, words }));
    case "blind":
    case "refused":
      return new PincerError(message("chat.modelRefused", { host, words }));
  }
}

export function toolsRemedy(provider: Provider): Text {
  return provider.toolsRemedy ?? message("model.toolsElsewhere");
}
