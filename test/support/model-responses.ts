import type { ChatBody } from "./model-rules.ts";
import type { WireCall } from "./model-stream.ts";

const PARAMETERS = ["model", "input", "instructions", "tools", "max_output_tokens", "store", "include", "stream"];

/** Why the Responses API would refuse this body, beyond what Chat Completions would refuse in its translation. */
export function responsesRefusal(body: any): string | undefined {
  const unknown = Object.keys(body).find((name) => !PARAMETERS.includes(name));
  if (unknown) return `Unknown parameter: '${unknown}'.`;
  if (body.tools?.some((tool: any) => !tool.name)) return "Missing required parameter: 'tools[0].name'.";
  for (const [at, item] of body.input.entries()) {
    const parts = item.role === "user" && Array.isArray(item.content) ? item.content : [];
    if (parts.some(({ type }: any) => !type.startsWith("input_"))) return "Invalid value: use 'input_text'.";
    if (item.role === "tool" || item.tool_calls) return "Invalid value: 'tool'.";
    if (item.type === "reasoning" && !item.encrypted_content) return `Item with id '${item.id}' not found.`;
    if (item.type === "reasoning" && !body.input[at + 1]?.id) {
      return `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
    }
    if (item.id && item.type !== "reasoning" && !body.input[at - 1]?.id) {
      return `Item '${item.id}' was provided without its required 'reasoning' item.`;
    }
  }
}

/** The same request in the shape of Chat Completions, so that scripts and rules serve both. */
export function chatBodyOf({ model, input, tools, stream }: any): ChatBody {
  const messages: any[] = [];
  const partOf = ({ text, image_url: url }: any) =>
    url ? { type: "image_url", image_url: { url } } : { type: "text", text };
  for (const { type, role, content, call_id: id, name, arguments: json, output } of input) {
    if (type === "function_call_output") messages.push({ role: "tool", tool_call_id: id, content: output });
    else if (role) messages.push({ role, content: Array.isArray(content) ? content.map(partOf) : content });
    if (type !== "function_call") continue;
    if (messages.at(-1).role !== "assistant") messages.push({ role: "assistant", content: null });
    const message = messages.at(-1);
    message.tool_calls = [...(message.tool_calls ?? []), { id, type: "function", function: { name, arguments: json } }];
  }
  return { model, stream, messages, tools: tools?.map(({ type, ...rest }: any) => ({ type, function: rest })) };
}

interface Answer {
  text: string;
  calls: WireCall[];
  finish?: string;
  fault?: string;
  usage: object;
}

/** The stream of one response of a reasoning model. */
export function responsesEvents({ include }: any, { text, calls, finish, fault, usage }: Answer): string[] {
  const id = (kind: string) => `${kind}_${crypto.randomUUID()}`;
  const sealed = include?.includes("reasoning.encrypted_content") ? "sealed" : null;
  const said = { type: "message", id: id("msg"), role: "assistant", content: [{ type: "output_text", text }] };
  const output: any[] = [
    { type: "reasoning", id: id("rs"), summary: [], encrypted_content: sealed },
    ...(text ? [said] : []),
    ...calls.map((call) => ({ ...call, type: "function_call", id: id("fc"), call_id: call.id })),
  ];
  const deltas = ({ type, arguments: json }: any) => {
    if (type === "function_call") return [{ type: "response.function_call_arguments.delta", delta: json }];
    const pieces = type === "message" ? text.match(/.{1,12}/gsu)! : [];
    return pieces.map((delta) => ({ type: "response.output_text.delta", delta }));
  };
  const events: any[] = [
    { type: "response.created", response: { output: [], usage: null, error: null } },
    ...output.flatMap((item, output_index) =>
      [
        { type: "response.output_item.added", item: { type: item.type, id: item.id } },
        ...deltas(item),
        { type: "response.output_item.done", item },
      ].map((event) => ({ ...event, output_index })),
    ),
  ];
  const error = { code: "server_error", message: "An error occurred." };
  if (fault === "error") events.push({ type: "response.failed", response: { error } });
  if (!fault) events.push({ type: finish ? "response.incomplete" : "response.completed", response: { output, usage } });
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}
