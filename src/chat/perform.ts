import { answerMessage } from "./answer.ts";
import { goOnFrom, runApproved } from "./approved.ts";
import { sendCsv } from "./cards/csv.ts";
import { planAnswered } from "./cell-questions.ts";
import { runCommand } from "./commands/index.ts";
import { endNow } from "./commands/timed.ts";
import { applyEdit } from "./edit.ts";
import { sendLoginLink, signInPage } from "./login.ts";
import type { Context } from "./parts.ts";
import { runTurn } from "./turn.ts";
import { type Work, workOf } from "./work.ts";

export async function perform(context: Context, work: Work): Promise<void> {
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
    case "retry": {
      const planned = await dispatcher.plan(caller, work, signal);
      if ("approval" in planned) return cards.showApproval(caller.conversation, planned.approval, false);
      return planned.job.state === "planned" ? cards.showJob(caller.conversation, planned.job) : undefined;
    }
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
