import { AmbiguousCell } from "../datastore/index.ts";
import { showCellQuestion } from "./cell-questions.ts";
import type { WorkContext } from "./parts.ts";
import { type CallParts, goOnFrom, showNewPlan, showResult } from "./results.ts";

/** Makes the plan that waited for the reading of an ambiguous cell. It may raise the next question. */
export async function planAnswered(context: CallParts & Pick<WorkContext, "queue">, id: string): Promise<void> {
  const { dispatcher, questions, signal } = context;
  const asked = questions.get(id);
  const { again, continues = false } = asked;
  const caller = { ...context.caller, profile: asked.caller.profile };
  if ("tool" in again) {
    const options = { signal, original: again.given };
    if (!continues)
      return showResult(context, await dispatcher.attempt(caller, again.tool, again.args, options), false);
    const result = await dispatcher.call(caller, again.tool, again.args, options);
    return goOnFrom({ ...context, caller }, `The person chose ${asked.input}.${asked.option}=${asked.answer}.`, result);
  }
  try {
    await showNewPlan({ ...context, caller }, again.planning);
  } catch (error) {
    if (!(error instanceof AmbiguousCell)) throw error;
    showCellQuestion(context, questions.add({ ...asked, ...error.question }));
  }
}
