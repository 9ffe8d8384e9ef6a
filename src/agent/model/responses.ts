/** OpenAI's Responses API, as a translation from and to Chat Completions, which the rest of the agent speaks. */
import { z } from "zod";
import { isRecord } from "../../expressions/index.ts";
import type { JsonObject } from "./json.ts";

export interface ChatRequest {
  model: string;
  messages: JsonObject[];
  tools?: { type: "function"; function: JsonObject }[];
  max_tokens?: number;
}

/** The field of a stored assistant message that holds the response's own items. Chat Completions never gets it. */
export const OUTPUT_ITEMS = "output_items";

const recordsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The server is asked to keep nothing, so reasoning comes back encrypted and is sent again with the history. */
export function responsesBody({ model, messages, tools, max_tokens }: ChatRequest): JsonObject {
  return {
    model,
    input: messages.flatMap(inputItems),
    // This API makes a schema strict by default, and the model would have to fill every optional field.
    tools: tools?.map((tool) => ({ type: "function", ...tool.function, strict: false })),
    max_output_tokens: max_tokens,
    store: false,
    include: ["reasoning.encrypted_content"],
    stream: true,
  };
}

function inputItems(message: JsonObject): JsonObject[] {
  const { role, content } = message;
  if (role === "tool") return [{ type: "function_call_output", call_id: message.tool_call_id, output: content }];
  if (role === "assistant") return assistantItems(message);
  return [{ role, content: Array.isArray(content) ? recordsIn(content).map(inputPart) : content }];
}

function inputPart({ text, image_url: image }: JsonObject): JsonObject {
  return isRecord(image) ? { type: "input_image", image_url: image.url, detail: "auto" } : { type: "input_text", text };
}

/** The server takes reasoning only with the items that followed it, and an item's id only after its reasoning. */
function assistantItems(message: JsonObject): JsonObject[] {
  const calls = recordsIn(message.tool_calls).map(({ id, function: called }) => ({
    type: "function_call",
    call_id: id,
    ...Object(called),
  }));
  const items = recordsIn(message[OUTPUT_ITEMS]);
  const ofType = (type: string): JsonObject[] => items.filter((item) => item.type === type);
  const [reasoning, sentCalls] = [ofType("reasoning"), ofType("function_call")];
  const isWhole =
    reasoning.length > 0 &&
    reasoning.every((item) => item.encrypted_content) &&
    items.at(-1)?.type !== "reasoning" &&
    sentCalls.length === calls.length;
  if (isWhole) return items.map((item) => ({ ...item, ...calls[sentCalls.indexOf(item)] }));
  const text = { role: "assistant", content: message.content, phase: ofType("message").at(-1)?.phase };
  return message.content ? [text, ...calls] : calls;
}

const problem = z.object({ message: z.string(), code: z.unknown().optional() });
const eventSchema = z.object({
  type: z.string(),
  delta: z.unknown().optional(),
  output_index: z.number().optional(),
  item: z.looseObject({ type: z.string() }).optional(),
  response: z
    .object({
      error: problem.nullish(),
      usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
    })
    .optional(),
});

/** The Chat Completions chunk that says what one event of a response says. It throws for a failure. */
export function chunkOfEvent(event: unknown): JsonObject {
  const { type, delta, output_index: index, item, response } = eventSchema.parse(event);
  const chunk = (fields: JsonObject): JsonObject => ({ choices: [{ delta: fields }] });
  switch (type) {
    case "response.output_text.delta":
      return chunk({ content: delta });
    case "response.refusal.delta":
      return chunk({ refusal: delta });
    case "response.output_item.done": {
      const call = { index, id: item?.call_id, function: { name: item?.name, arguments: item?.arguments } };
      return chunk({ [OUTPUT_ITEMS]: [item], tool_calls: item?.type === "function_call" ? [call] : [] });
    }
    case "response.completed":
    case "response.incomplete":
      return {
        choices: [{ finish_reason: type === "response.completed" ? "stop" : "length" }],
        usage: { prompt_tokens: response?.usage?.input_tokens, completion_tokens: response?.usage?.output_tokens },
      };
    case "response.failed":
    case "error": {
      const { message = "the response failed", code } = response?.error ?? problem.safeParse(event).data ?? {};
      throw new Error([message, code].filter(Boolean).join(" "));
    }
    default:
      return {};
  }
}
