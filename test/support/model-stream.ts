import type { Provider } from "./model-rules.ts";

export interface WireCall {
  id: string;
  name: string;
  arguments: string;
}

const pieces = (text: string, size: number) => text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];

function thinking(provider: Provider): object[] {
  const detail = { type: "reasoning.text", format: "unknown", index: 0 };
  switch (provider) {
    case "deepseek":
    case "llamacpp":
      return ["Let me ", "think."].map((part) => ({ content: null, reasoning_content: part }));
    case "ollama":
      return ["Let me ", "think."].map((part) => ({ content: "", reasoning: part }));
    case "openrouter":
      return [
        ...["Let me ", "think."].map((text) => ({ reasoning: text, reasoning_details: [{ ...detail, text }] })),
        { reasoning: null, reasoning_details: [{ ...detail, signature: "signed" }] },
      ];
    default:
      return [];
  }
}

function callDeltas({ id, name, arguments: json }: WireCall, index: number, provider: Provider): object[] {
  const whole = { id, type: "function", function: { name, arguments: json } };
  if (provider === "ollama") return [{ ...whole, index: 0 }];
  if (provider === "gemini") {
    return [{ ...whole, ...(index === 0 && { extra_content: { google: { thought_signature: "signed" } } }) }];
  }
  return [
    { ...whole, index, function: { name, arguments: "" } },
    ...pieces(json, 24).map((part) => ({ index, function: { arguments: part } })),
  ];
}

/** The deltas of one reply, in the shape that the provider streams them. */
export function deltasOf(text: string, calls: WireCall[], provider: Provider): object[] {
  return [
    { role: "assistant", content: "" },
    ...thinking(provider),
    ...pieces(text, 12).map((content) => ({ content })),
    ...calls.flatMap((call, index) => callDeltas(call, index, provider)).map((call) => ({ tool_calls: [call] })),
  ];
}
