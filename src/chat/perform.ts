import { PincerError } from "../errors.ts";
import { goOnFrom, runApproved } from "./approved.ts";
import { sendCsv } from "./cards/csv.ts";
import { runCommand } from "./commands/index.ts";
import { applyEdit } from "./edit.ts";
import { sendLoginLink, signInPage } from "./login.ts";
import type { Context } from "./parts.ts";
import { describeFile, receiveFiles } from "./received-files.ts";
import { runTurn, showResult } from "./turn.ts";
import type { Work } from "./work.ts";

export async function perform(context: Context, work: Work): Promise<void> {
  const { caller, signal, jobs, cards, dispatcher } = context;
  const by = { asker: caller.person, conversation: caller.conversation };
  switch (work.kind) {
    case "message":
      return answerMessage(context, work);
    case "prompt":
      // A sender's data follows a blank line, and must not name sites in the person's stead.
      context.marks.beginTask(caller, work.text.split("\n\n")[0] ?? "");
      return runTurn(context, { text: work.text });
    case "command":
      return runCommand(context, work);
    case "outcome":
      if (!context.agent.available) return;
      return runTurn(context, { text: work.text, screenshot: work.image });
    case "browse":
      return goOnFrom(context, "ai_browse ended", await context.browse(caller, work, dispatcher, signal));
    case "approved":
      return runApproved(context, work.approval);
    case "undo":
    case "retry": {
      const job = await (work.kind === "undo" ? jobs.undo(work.job, by) : jobs.retry(work.job, by, signal));
      return job.state === "planned" ? cards.showJob(caller.conversation, job) : undefined;
    }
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

async function answerMessage(context: Context, { text, files }: Work & { kind: "message" }): Promise<void> {
  const { caller, agent, dispatcher, outbox, signal } = context;
  context.marks.beginTask(caller, text);
  const received = await receiveFiles(context, files);
  const apis = received.filter(({ kind }) => kind === "api");
  for (const { file } of apis) {
    const args = { file: file.path, baseUrl: /https?:\/\/\S*[\w/]/.exec(text)?.[0] };
    showResult(context, await dispatcher.attempt(caller, "save_to_library", args, { signal }), false);
  }
  if (apis.length > 0) return;
  const table = received.find(({ kind }) => kind === "table");
  if (table && !agent.available) {
    return outbox.say(caller.conversation, `Got ${table.file.name}. Send /run RECIPE to use it; /recipes lists them.`);
  }
  if (!agent.available) {
    throw new PincerError("No model is set up, so only commands work: see /help. To add one, set OPENAI_API_KEY.");
  }
  const images = received.filter(({ kind }) => kind === "image").map(({ file }) => file);
  await runTurn(context, { text: [text, ...received.map((file) => describeFile(context, file))].join("\n"), images });
}
