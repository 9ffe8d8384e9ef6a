import { readSheet, type Sheet } from "../../datastore/index.ts";
import { message } from "../../messages/index.ts";
import { DeliveryError, type Quote } from "../channel.ts";
import type { WorkContext } from "../parts.ts";
import { markRead, quotesOf } from "../quotes.ts";
import { type FileParts, mayBeTable, receiveFiles } from "../received-files.ts";
import type { Brought } from "../work.ts";

/** What it takes to find the table that a command means. */
export type TableParts = FileParts & Pick<WorkContext, "seen" | "outbox">;

interface NamedFile {
  name: string;
  path: string;
}

/** The files that are attached to a command, or else those of the latest message that it refers to. */
export async function filesWith(context: TableParts, words: Brought): Promise<NamedFile[]> {
  const withoutThread = (error: unknown): Quote[] => {
    if (!(error instanceof DeliveryError)) throw error;
    context.outbox.say(context.caller.conversation, message("chat.threadUnread", { why: error.text }));
    return words.quotes ?? [];
  };
  const quotes = words.files.length > 0 ? [] : await quotesOf(context, words).catch(withoutThread);
  const quote = quotes.findLast(({ files }) => files.some(({ image }) => !image));
  const received = await receiveFiles(context, quote?.files ?? words.files, { sent: !quote?.fromBot });
  if (quote) markRead(context, [quote]);
  const files = received.map(({ file }) => file);
  const tables = received.filter(({ kind }) => kind === "table").map(({ file }) => file);
  // With no table among them, reading the first says what is wrong with it.
  return tables.length > 0 ? tables : files.slice(0, 1);
}

/** The file that was sent last as a table. If it is broken, reading it says so: an older one never stands in. */
export async function newestTable(
  context: Pick<WorkContext, "files" | "caller" | "library">,
): Promise<NamedFile | undefined> {
  for (const file of context.files.list(context.caller.conversation)) {
    if (file.sent && (await mayBeTable(context, file))) return file;
  }
  return undefined;
}

export async function sheetOf({ name, path }: NamedFile): Promise<Sheet> {
  return readSheet(await Bun.file(path).bytes(), name);
}
