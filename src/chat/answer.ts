import { PincerError } from "../errors.ts";
import { message } from "../messages/index.ts";
import { isOpen, type OpenCardParts, withdraw } from "./edit.ts";
import { importExports } from "./imports.ts";
import type { WorkContext } from "./parts.ts";
import { type QuoteParts, readQuotes } from "./quotes.ts";
import { describeFile, type ReceivedFile, receiveFiles } from "./received-files.ts";
import { type CallParts, callTool } from "./results.ts";
import { runTurn, type TurnParts } from "./turn.ts";
import { withVoiceAsText } from "./voice.ts";
import type { Work } from "./work.ts";

type MessageWork = Work & { kind: "message" };

type AnswerParts = TurnParts & CallParts & QuoteParts & OpenCardParts & Pick<WorkContext, "marks">;

/** Answers a message that is no command: an API file is imported, and the rest goes to the model. */
export async function answerMessage(context: AnswerParts, said: MessageWork): Promise<void> {
  const { caller, agent, cards } = context;
  const work = await withVoiceAsText(context, said);
  // Only the person's own words name a site for them.
  context.marks.beginTask(caller, work.text);
  // Quoted files come first, so that an attached one is the conversation's newest.
  const quoted = await readQuotes(context, work);
  const attached = await receiveFiles(context, work.files);
  if (await importExports(context, work.text, attached)) return;
  if (!agent.available) return answerWithoutModel(context, work, attached.length > 0 ? attached : quoted.files);
  if (await importApis(context, work.text, attached)) return;

  const edited = work.afterEdit ? cards.get(work.afterEdit) : undefined;
  const editing = edited
    ? [`[The person tapped Edit on ${edited.subject}. If this changes it, make the call anew, or leave rows out.]`]
    : [];
  const lines = [work.text, ...editing, ...quoted.lines, ...attached.map((file) => describeFile(context, file))];
  const images = [...quoted.files, ...attached].filter(({ kind }) => kind === "image").map(({ file }) => file);
  const madeCard = await runTurn(context, { text: lines.join("\n"), images });
  // The message may be about something else, so the old card stands until there is a new one.
  if (edited && madeCard && isOpen(context, edited)) withdraw(context, edited, caller.person);
}

async function answerWithoutModel(context: CallParts, work: MessageWork, received: ReceivedFile[]): Promise<void> {
  const { caller, cards, outbox } = context;
  if (await importApis(context, work.text, received)) return;
  const tables = received.filter(({ kind }) => kind === "table").map(({ file }) => file.name);
  if (tables.length > 0) return outbox.say(caller.conversation, message("chat.gotTable", { files: tables.join(", ") }));
  const edited = work.afterEdit ? cards.get(work.afterEdit) : undefined;
  if (edited) cards.expectEdit(edited, caller.person);
  throw new PincerError(message("chat.noModel", { editing: edited !== undefined }));
}

/** Imports the API descriptions among a message's files, and returns whether there was one. */
async function importApis(context: CallParts, text: string, received: ReceivedFile[]): Promise<boolean> {
  const apis = received.filter(({ kind }) => kind === "api");
  for (const { file } of apis) {
    await callTool(context, "save_to_library", { file: file.path, baseUrl: /https?:\/\/\S*[\w/]/.exec(text)?.[0] });
  }
  return apis.length > 0;
}
