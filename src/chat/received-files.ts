import { type Attachment, saveFile } from "../config/files.ts";
import { MAX_FILE_BYTES, readSheet } from "../datastore/index.ts";
import { InputError, messageOf } from "../errors.ts";
import type { IncomingFile } from "./channel.ts";
import { splitId } from "./conversations.ts";
import type { Context } from "./parts.ts";

const MAY_BE_API = /\.(jsonc?|ya?ml|har|txt|sh|cmd|bat|curl)$/i;
const MEANT_AS_API =
  /"(api|skills|resources?|openapi|swagger|_postman_id)"\s*:|"(log|action)"\s*:\s*\{\s*"(version|creator|entries|skill)"|^(openapi|swagger):|^\s*curl\s/m;

export const isSpreadsheet = (name: string): boolean => /\.(csv|tsv|xlsx?|xlsm|ods)$/i.test(name);

export type ReceivedFile = { file: Attachment } & (
  | { kind: "image" | "api" | "other" }
  | { kind: "table"; pointer: string }
);

/** Downloads what came with a message, and tells what each file is. */
export async function receiveFiles(context: Context, incoming: readonly IncomingFile[]): Promise<ReceivedFile[]> {
  const { channels, caller, signal, home, files } = context;
  const channel = channels.get(splitId(caller.conversation)[0]);
  const received: ReceivedFile[] = [];
  for (const sent of incoming) {
    const bytes = (sent.size ?? 0) > MAX_FILE_BYTES ? undefined : await channel?.download(sent, signal);
    if (!bytes || bytes.length > MAX_FILE_BYTES) {
      throw new InputError(`${sent.name} is over the limit of 20 MB. Send it in smaller parts.`);
    }
    const file = saveFile(home, sent.image ? "photo" : "document", sent.name, bytes);
    files.add(caller.conversation, { ...file, sent: true });
    received.push(await classify(context, file, bytes));
  }
  return received;
}

async function classify(
  { library, datastore, caller }: Context,
  file: Attachment,
  bytes: Uint8Array,
): Promise<ReceivedFile> {
  const asTable = async (): Promise<ReceivedFile> => {
    const pointer = datastore.put(caller.conversation, "file", await readSheet(bytes, file.name));
    return { kind: "table", file, pointer };
  };
  if (file.kind === "photo") return { kind: "image", file };
  if (isSpreadsheet(file.name)) return asTable();
  if (!MAY_BE_API.test(file.name)) return { kind: "other", file };
  try {
    await library.read(bytes, file.name);
    return { kind: "api", file };
  } catch (error) {
    // A broken skill file would pass for a table of skills, and its fault would never be told.
    if (MEANT_AS_API.test(new TextDecoder().decode(bytes))) {
      throw new InputError(messageOf(error));
    }
    return asTable().catch(() => ({ kind: "other", file }));
  }
}

export function describeFile({ datastore, caller }: Context, received: ReceivedFile): string {
  const name = JSON.stringify(received.file.name);
  if (received.kind !== "table") return `[Attached file ${name}]`;
  return `[Attached table ${name}]\n${datastore.describe(caller.conversation, received.pointer)}`;
}
