import { systemClock } from "../clock.ts";
import { createLog } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { messageOf } from "../errors.ts";
import { worded } from "../messages/index.ts";
import type { ToolSpec } from "../tools/call.ts";
import { Model, type ModelMessage, toolsRemedy } from "./model/index.ts";

export interface Finding {
  subject: "model" | "tools" | "vision" | "context";
  /** A warning is something that Pincer can work without. */
  state: "ok" | "warning" | "failed";
  /** What was found and, unless it is ok, how to mend it. */
  text: string;
}

/** What every request of a turn carries. */
export interface Preamble {
  prompt: string;
  tools: ToolSpec[];
}

const PING: ToolSpec = {
  name: "ping",
  description: "Confirms that tools work.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};
/** The tokens that a turn needs beside its first request: for reasoning, a recipe and a few results. */
const ROOM_FOR_A_TURN = 4000;

/**
 * Plays a turn of two steps with the real prompt and tools, and runs none of them: the model must call a tool, then take
 * its result and a picture. It throws only for an abort.
 */
export async function checkModel(
  settings: Settings["model"],
  preamble: Preamble,
  signal: AbortSignal,
): Promise<Finding[]> {
  const model = new Model(settings, systemClock, createLog("silent", []));
  const tools = [PING, ...preamble.tools];
  const messages: ModelMessage[] = [
    { role: "system", content: preamble.prompt },
    { role: "user", content: 'Call the tool ping with the word "hello".' },
  ];
  try {
    const { calls, message, text, usage } = await model.ask(messages, tools, { signal });
    if (calls.length > 0 || text.trim()) messages.push(message);
    for (const { id } of calls) messages.push({ role: "tool", tool_call_id: id, content: "Tools work." });
    const seen = await model.ask([...messages, await colourQuestion()], tools, { signal });
    const called = calls.some(({ name, problem }) => !problem && tools.some((tool) => tool.name === name));
    return [
      { subject: "model", state: "ok", text: `${model.name} answers at ${model.host}.` },
      toolsFinding(model, called),
      visionFinding(seen.text),
      ...contextFindings(usage.input, await model.contextSize(signal)),
    ];
  } catch (error) {
    signal.throwIfAborted();
    return [{ subject: "model", state: "failed", text: messageOf(error) }];
  }
}

async function colourQuestion(): Promise<ModelMessage> {
  const { default: sharp } = await import("sharp");
  const square = await sharp({ create: { width: 64, height: 64, channels: 3, background: "#00b000" } })
    .png()
    .toBuffer();
  const content = "What colour is this picture? Answer in one English word, and call no tool.";
  return { role: "user", content, pictures: [square] };
}

function toolsFinding({ provider }: Model, called: boolean): Finding {
  if (called) return { subject: "tools", state: "ok", text: "It can call tools." };
  const text = `It did not call a tool when asked to. ${worded(toolsRemedy(provider))}`;
  return { subject: "tools", state: "failed", text };
}

function visionFinding(colour: string): Finding {
  if (/green/i.test(colour)) return { subject: "vision", state: "ok", text: "It can see pictures." };
  return {
    subject: "vision",
    state: "warning",
    text: "It cannot see pictures, and works from the text of pages. For pictures, set OPENAI_MODEL to a model with vision.",
  };
}

function contextFindings(used: number, context: number | undefined): Finding[] {
  if (context === undefined || context - used >= ROOM_FOR_A_TURN) return [];
  const text = `The prompt and tools take ${used} of its ${context} tokens, so many requests will not fit. Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more.`;
  return [{ subject: "context", state: "warning", text }];
}
