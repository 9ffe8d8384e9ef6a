import { PincerError } from "../errors.ts";
import type { ToolResult } from "../tools/call.ts";
import { sendCsv } from "./cards/csv.ts";
import { runCommand } from "./commands/index.ts";
import { applyEdit } from "./edit.ts";
import { sendLoginLink, sendPrivately, signInPage } from "./login.ts";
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

async function runApproved(context: Context, id: string): Promise<void> {
  const { approvals, dispatcher, cards, queue, outbox, agent, caller, signal } = context;
  const approval = approvals.get(id);
  const { title } = approval.risk.question;
  const { profile } = approval.caller;
  const result = await dispatcher.runApproved(approval, signal);
  approvals.recordResult(id, result);
  const { secret } = result;
  const person = approval.answeredBy ?? caller.person;
  if (secret) await sendPrivately({ ...context, caller: { ...caller, person, role: "operator" } }, async () => secret);
  const [card] = cards.about(id);
  if (!card) return;
  const words = `${result.status === "error" ? "Approved, but it failed" : "Approved and done"}: ${title}`;
  if (approval.resume) {
    const { goal, log } = approval.resume;
    showResult(context, result, true);
    const step = `${words}. ${result.text.slice(0, 600)}`;
    return queue.add(caller.conversation, caller.person, { kind: "browse", goal, log: [...log, step], profile });
  }
  // The person hears of a failure from code, whatever the model makes of it.
  if (result.status === "error" || !card.continues) outbox.say(caller.conversation, result.text.slice(0, 1500));
  if (card.continues) return goOnFrom({ ...context, caller: { ...caller, profile } }, words, result);
  showResult(context, result, false);
  agent.note(caller.conversation, `${words}\n${result.text}`);
}

function goOnFrom(context: Context, words: string, result: ToolResult): void {
  const { conversation, person, profile } = context.caller;
  showResult(context, result, true);
  if (result.status === "waiting") return;
  context.queue.add(conversation, person, {
    kind: "outcome",
    text: `${words}\n${result.text}`,
    image: result.image,
    profile,
  });
}
