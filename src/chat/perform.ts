import { answerMessage } from "./answer.ts";
import { runApproved } from "./approved.ts";
import { sendCsv } from "./cards/csv.ts";
import { planAnswered } from "./cell-answers.ts";
import { runCommand } from "./commands/index.ts";
import { endNow } from "./commands/timed.ts";
import { applyEdit } from "./edit.ts";
import { sendLoginLink, signInPage } from "./login.ts";
import type { WorkContext } from "./parts.ts";
import { goOnFrom, showNewPlan } from "./results.ts";
import { runTurn } from "./turn.ts";
import { type Work, workOf } from "./work.ts";

/** Routes a piece of work from the inbox to what does it. */
export async function perform(context: WorkContext, work: Work): Promise<void> {
  const { caller, signal, jobs, cards, dispatcher } = context;
  switch (work.kind) {
    case "message":
      return answerMessage(context, work);
    case "album":
      return work.addressed ? perform(context, workOf(work)) : undefined;
    case "prompt":
      // A sender's data follows a blank line, and must not name sites in the person's stead.
      context.marks.beginTask(caller, work.text.split("\n\n")[0] ?? "");
      await runTurn(context, { text: work.text });
      return;
    case "command":
      return runCommand(context, work);
    case "outcome":
      if (!context.agent.available) return;
      await runTurn(context, { text: work.text, screenshot: work.image });
      return;
    case "browse":
      return goOnFrom(context, "ai_browse ended", await context.browse(caller, work, dispatcher, signal));
    case "answered":
      return planAnswered(context, work.question);
    case "approved":
      return runApproved(context, work.approval);
    case "undo":
    case "retry":
      return showNewPlan(context, work);
    case "end":
      return endNow(context, work.job);
    case "edit": {
      const card = cards.get(work.card);
      return card && applyEdit(context, card, work.values);
    }
    case "csv":
      return sendCsv(context, work.job, work.name);
    case "login": {
      const job = jobs.get(work.job);
      return sendLoginLink(context, signInPage(job), job);
    }
  }
}
