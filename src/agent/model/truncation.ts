/**
 * Ollama fits a long prompt by dropping its oldest messages, and then by cutting tokens, and says nothing. The only sign
 * is its count of the prompt's tokens. Pincer lacks the model's tokenizer, so a doubtful count is put to a test.
 */
import { z } from "zod";
import { SECOND } from "../../clock.ts";
import type { JsonObject } from "./json.ts";
import type { ChatRequest } from "./responses.ts";

const MOST_BYTES_PER_TOKEN = 8;
const FEWEST_BYTES_PER_TOKEN = 2;
const PICTURE_TOKENS = 2000;
/** A template's marks around one message, and the few tokens that a cut keeps. */
const SLACK_TOKENS = 16;

const loadedModels = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

/** The context that Ollama has given a loaded model. A proxy may not pass the question on. */
export async function loadedContext(url: string, model: string, signal: AbortSignal): Promise<number | undefined> {
  const options = { signal: AbortSignal.any([signal, AbortSignal.timeout(2 * SECOND)]) };
  const answer = await fetch(`${url.replace(/\/v1\/?$/, "")}/api/ps`, options)
    .then((response) => response.json())
    .catch(() => undefined);
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  return loadedModels.safeParse(answer).data?.models.find(({ name }) => names.includes(name.toLowerCase()))
    ?.context_length;
}

function sizeOf(value: unknown): { bytes: number; pictures: number } {
  let pictures = 0;
  const json = JSON.stringify(value, (key, part) => (key === "image_url" ? void pictures++ : part));
  return { bytes: Buffer.byteLength(json), pictures };
}

/** Whether a request is so far under the context that its reply may be shown as it comes. */
export function fitsEasily(request: ChatRequest, context: number | undefined): boolean {
  const { bytes, pictures } = sizeOf(request);
  return bytes / FEWEST_BYTES_PER_TOKEN + pictures * PICTURE_TOKENS < (context ?? 0);
}

/** Whether a cut could have left this count. An unknown context is taken for the smallest usual one that holds it. */
export function mayBeCut(request: ChatRequest, counted: number, knownContext: number | undefined): boolean {
  if (counted < sizeOf(request).bytes / MOST_BYTES_PER_TOKEN) return true;
  const context = knownContext ?? 2 ** Math.ceil(Math.log2(counted));
  // Newer versions cut to half of the context.
  const isHalf = counted >= context / 2 && counted <= context / 2 + SLACK_TOKENS;
  // The system prompt and the last message are never dropped. No token is shorter than a byte.
  const droppable = request.messages.slice(0, -1).filter(({ role }) => role !== "system");
  const largest = Math.max(0, ...droppable.map(sizeOf).map(({ bytes, pictures }) => bytes + pictures * PICTURE_TOKENS));
  return isHalf || counted + largest + SLACK_TOKENS > context;
}

/** The request with more words in its oldest message. Its count is higher only if the server reads that far back. */
export function probeOf(request: ChatRequest): ChatRequest {
  const oldest = request.messages.findIndex(({ role }) => role !== "system");
  const padding = " one two three four";
  const lengthen = ({ content, ...message }: JsonObject): JsonObject => ({
    ...message,
    content: Array.isArray(content) ? [...content, { type: "text", text: padding }] : `${content ?? ""}${padding}`,
  });
  const messages = request.messages.map((message, at) => (at === oldest ? lengthen(message) : message));
  return { ...request, messages, max_tokens: 1 };
}
