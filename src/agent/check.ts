import { systemClock } from "../clock.ts";
import { createLog } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { messageOf } from "../errors.ts";
import type { ToolSpec } from "../tools/call.ts";
import { Model, toolsRemedy } from "./model/index.ts";

export interface Finding {
  subject: "model" | "tools" | "vision";
  /** A warning is something that Pincer can work without. */
  state: "ok" | "warning" | "failed";
  /** What was found and, unless it is ok, how to mend it. */
  text: string;
}

const PING: ToolSpec = {
  name: "ping",
  description: "Confirms that tools work.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};

/** Whether the model answers, can call a tool and can see, in two small requests. It throws only for an abort. */
export async function checkModel(settings: Settings["model"], signal: AbortSignal): Promise<Finding[]> {
  const model = new Model(settings, systemClock, createLog("silent", []));
  try {
    const { calls } = await model.ask(
      [{ role: "user", content: 'Call the tool ping with the word "hello".' }],
      [PING],
      { signal },
    );
    const tools: Finding = calls.some(({ name, problem }) => name === PING.name && !problem)
      ? { subject: "tools", state: "ok", text: "It can call tools." }
      : {
          subject: "tools",
          state: "failed",
          text: `It did not call a tool when asked to. ${toolsRemedy(model.provider)}`,
        };
    const answers: Finding = { subject: "model", state: "ok", text: `${model.name} answers at ${model.host}.` };
    return [answers, tools, await checkVision(model, signal)];
  } catch (error) {
    signal.throwIfAborted();
    return [{ subject: "model", state: "failed", text: messageOf(error) }];
  }
}

async function checkVision(model: Model, signal: AbortSignal): Promise<Finding> {
  const { default: sharp } = await import("sharp");
  const square = await sharp({ create: { width: 64, height: 64, channels: 3, background: "#00b000" } })
    .png()
    .toBuffer();
  const content = "What colour is this picture? Answer in one English word.";
  const { text } = await model.ask([{ role: "user", content, pictures: [square] }], [], { signal });
  if (/green/i.test(text)) return { subject: "vision", state: "ok", text: "It can see pictures." };
  return {
    subject: "vision",
    state: "warning",
    text: "It cannot see pictures, and works from the text of pages. For pictures, set OPENAI_MODEL to a model with vision.",
  };
}
