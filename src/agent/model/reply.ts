import { isRecord } from "../../expressions/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import type { Draft, DraftCall } from "./draft.ts";
import { type JsonObject, parseJson } from "./json.ts";
import { reviveArguments, withOwnNames } from "./schemas.ts";

export interface AssistantMessage extends JsonObject {
  role: "assistant";
  content: string | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
}

export interface Call {
  id: string;
  name: string;
  args: unknown;
  /** Why the call must not run, in words for the model. */
  problem?: string;
}

export interface Reply {
  text: string;
  calls: Call[];
  /** What goes back to the server: the message as it came, mended only where a server would refuse it. */
  message: AssistantMessage;
  /** The model was stopped by a length limit or a filter. */
  truncated: boolean;
  usage: { input: number; output: number };
}

const SHOWN_OF_BAD_JSON = 300;

export function replyOf(draft: Draft, tools: ToolSpec[]): Reply {
  const truncated = draft.finish === "length" || draft.finish === "content_filter";
  const drafts = draft.calls.map((call, at, all) => ({
    ...call,
    id: call.id && all.findIndex(({ id }) => id === call.id) === at ? call.id : newCallId(),
    json: call.json.trim() ? call.json : "{}",
  }));
  const calls = drafts.map((call) => {
    const schema = tools.find(({ name }) => name === call.name)?.parameters;
    const args = reviveArguments(withOwnNames(parseJson(call.json), schema), schema);
    return { id: call.id, name: call.name, args, problem: problemOf(call, args, truncated) };
  });
  // Anthropic refuses a text that is only white space.
  const content = draft.text.trim() ? draft.text : null;
  const message: AssistantMessage = { ...draft.fields, role: "assistant", content };
  if (drafts.length > 0) message.tool_calls = drafts.map(wireCall);
  return { text: draft.text, calls, message, truncated, usage: draft.usage };
}

function newCallId(): string {
  return `call_${crypto.randomUUID().slice(-12)}`;
}

function problemOf({ json }: DraftCall, args: unknown, truncated: boolean): string | undefined {
  if (truncated) return "Not run: your reply was cut off. Send a shorter call, with pointers in place of long values.";
  if (isRecord(args)) return undefined;
  return `Not run: the arguments are not a valid JSON object. Send the call again. You sent: ${json.slice(0, SHOWN_OF_BAD_JSON)}`;
}

function wireCall({ id, name, json, extra }: DraftCall): NonNullable<AssistantMessage["tool_calls"]>[number] {
  return {
    ...extra,
    id,
    type: "function",
    function: {
      name: name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
      arguments: isRecord(parseJson(json)) ? json : "{}",
    },
  };
}
