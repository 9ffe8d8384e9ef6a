import { messageOf, PincerError } from "../../errors.ts";
import type { ActionCall, ActionContext, ActionResult } from "./action.ts";

async function resultOf({ action, input }: ActionCall, context: ActionContext): Promise<ActionResult> {
  context.signal.throwIfAborted();
  try {
    const result = await action.run(input, context);
    return typeof result === "string" ? { text: result } : result;
  } catch (error) {
    if (error instanceof PincerError || context.signal.aborted) throw error;
    throw new PincerError(`${action.name} failed in the browser: ${messageOf(error)}`, { cause: error });
  }
}

/** Runs a call without asking anyone: approval is the dispatcher's. */
export function runAction(call: ActionCall, context: ActionContext): Promise<ActionResult> {
  const { tabs, signal } = context;
  if (call.action.composite) return resultOf(call, context);
  return tabs.exclusively(async () => {
    const result = await resultOf(call, context);
    const { notes, files } = await tabs.news();
    const pictured = context.screenshot && call.action.pictured ? tabs.peek() : undefined;
    // The action has happened. A screenshot that fails, as under a dialog, must not make it look otherwise.
    const image = result.image ?? (await pictured?.screenshot({}, signal).catch(() => undefined));
    const allFiles = [...(result.files ?? []), ...files];
    return {
      ...result,
      text: [result.text, ...notes].join("\n"),
      image,
      files: allFiles.length > 0 ? allFiles : undefined,
    };
  });
}
