import { z } from "zod";
import { isRecord } from "../../expressions/index.ts";
import { type JsonObject, parseJson } from "./json.ts";

const callDelta = z.looseObject({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: z.looseObject({ tool_calls: z.array(callDelta).nullish() }).nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  system_fingerprint: z.unknown().optional(),
  usage: z.object({ prompt_tokens: z.number().catch(0), completion_tokens: z.number().catch(0) }).nullish(),
});

export interface DraftCall {
  index?: number | null;
  id: string;
  name: string;
  json: string;
  /** The server's own fields, such as a signature. */
  extra: JsonObject;
}

const OBJECT_SIZE = 100;
const STREAMED_TEXT = /^(content|text|summary|refusal|thinking|reasoning(_content|_text)?)$/;

/** A reply, as it is put together from the chunks of a stream. */
export class Draft {
  readonly calls: DraftCall[] = [];
  /** `content`, and whatever else the server sent, such as reasoning. */
  fields: JsonObject = {};
  /** Why the model stopped. Undefined means that the stream was cut. */
  finish: string | undefined;
  usage = { input: 0, output: 0 };
  /** How the server names its own build. */
  fingerprint: unknown;

  get text(): string {
    const text = this.fields.content || this.fields.refusal;
    return typeof text === "string" ? text : "";
  }

  /** How much the reply holds, in characters: its text, reasoning and calls. */
  get size(): number {
    return sizeOf(this.fields) + sizeOf(this.calls);
  }

  add(chunk: unknown): void {
    const { choices, usage, system_fingerprint } = chunkSchema.parse(chunk);
    this.fingerprint ??= system_fingerprint;
    if (usage) this.usage = { input: usage.prompt_tokens, output: usage.completion_tokens };
    const { tool_calls: calls, ...fields } = choices?.[0]?.delta ?? {};
    this.fields = merge(this.fields, fields);
    for (const call of calls ?? []) this.#addCall(call);
    this.finish = choices?.[0]?.finish_reason || this.finish;
  }

  #addCall({ index, id, function: part, ...extra }: z.output<typeof callDelta>): void {
    const piece = part?.arguments ?? "";
    const json = typeof piece === "string" ? piece : JSON.stringify(piece);
    const next = { index, id: id ?? "", name: part?.name ?? "", json, extra };
    const candidates = this.calls.filter((call) => typeof index !== "number" || call.index === index);
    const open = candidates.findLast((call) => id && call.id === id) ?? candidates.at(-1);
    if (!open || startsAnother(next, open)) {
      this.calls.push(next);
      return;
    }
    open.id ||= next.id;
    open.name ||= next.name;
    open.json += json;
    open.extra = merge(open.extra, extra);
  }
}

/** An object counts as a line of text, so that a stream of empty calls or blocks ends too. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), OBJECT_SIZE);
}

/** Some servers give calls no index, or all the same one; some repeat the name in every piece. */
function startsAnother(next: DraftCall, open: DraftCall): boolean {
  if (!next.name || !open.name) return false;
  if (next.name !== open.name) return true;
  if (next.id && open.id) return next.id !== open.id;
  return next.json.trim() !== "" && isRecord(parseJson(open.json));
}

function merge(whole: JsonObject, part: JsonObject): JsonObject {
  const merged = { ...whole };
  for (const [key, next] of Object.entries(part)) {
    const old = merged[key];
    if (next === null || next === undefined) continue;
    if (typeof old === "string" && typeof next === "string")
      merged[key] = STREAMED_TEXT.test(key) ? old + next : next || old;
    else if (Array.isArray(next)) merged[key] = next.reduce(appendBlock, Array.isArray(old) ? old : []);
    else merged[key] = isRecord(old) && isRecord(next) ? merge(old, next) : next;
  }
  return merged;
}

/** A block of reasoning comes in pieces, and its signature holds only for the whole. */
function appendBlock(blocks: unknown[], next: unknown): unknown[] {
  const last = blocks.at(-1);
  const continues =
    isRecord(last) &&
    isRecord(next) &&
    /^reasoning\.(text|summary)$/.test(String(next.type)) &&
    last.type === next.type &&
    last.index === next.index &&
    !last.signature;
  return continues ? blocks.with(-1, merge(last, next)) : [...blocks, next];
}
