import { type Attachment, saveFile } from "../config/files.ts";
import { MAX_FILE_BYTES, readSheet } from "../datastore/index.ts";
import { InputError, messageOf } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { IncomingFile } from "./channel.ts";
import { splitId } from "./conversations.ts";
import type { WorkContext } from "./parts.ts";

const MAY_BE_API = /\.(jsonc?|ya?ml|har|txt|sh|cmd|bat|curl)$/i;
const MEANT_AS_API =
  /"(api|skills|resources?|openapi|swagger|_postman_id)"\s*:|"(log|action)"\s*:\s*\{\s*"(version|creator|entries|skill)"|^(openapi|swagger):|^\s*curl\s/m;

const isSpreadsheet = (name: string): boolean => /\.(csv|tsv|xlsx?|xlsm|ods)$/i.test(name);

/** What it takes to download a file, keep it and tell what it is. */
export type FileParts = Pick<
  WorkContext,
  "caller" | "home" | "files" | "channels" | "signal" | "library" | "datastore"
>;

export type ReceivedFile = { file: Attachment } & (
  | { kind: "image" | "api" | "other" }
  | { kind: "table"; pointer: string }
);

/** Whether a file could be meant as a table: it is no picture, recording or description of an API. */
export async function mayBeTable(
  { library }: Pick<WorkContext, "library">,
  { name, path }: Pick<Attachment, "name" | "path">,
): Promise<boolean> {
  if (/^(image|audio|video)\//.test(Bun.file(name).type)) return false;
  if (!MAY_BE_API.test(name)) return true;
  return library.read(await Bun.file(path).bytes(), name).then(
    () => false,
    () => true,
  );
}

/** Downloads what came with a message, and tells what each file is. `sent` is false for a file of Pincer's own. */
export async function receiveFiles(
  context: FileParts,
  incoming: readonly IncomingFile[],
  { sent = true } = {},
): Promise<ReceivedFile[]> {
  const { caller, home, files } = context;
  const received: ReceivedFile[] = [];
  for (const one of incoming) {
    const bytes = await download(context, one);
    const file = saveFile(home, one.image ? "photo" : "document", one.name, bytes);
    files.add(caller.conversation, { ...file, sent });
    received.push(await classify(context, file, bytes));
  }
  return received;
}

export async function download(
  { channels, caller, signal }: Pick<WorkContext, "channels" | "caller" | "signal">,
  file: IncomingFile,
): Promise<Uint8Array> {
  const channel = channels.get(splitId(caller.conversation)[0]);
  const bytes = (file.size ?? 0) > MAX_FILE_BYTES ? undefined : await channel?.download(file, signal);
  if (bytes && bytes.length <= MAX_FILE_BYTES) return bytes;
  throw new InputError(message("chat.fileTooLarge", { file: file.name }));
}

async function classify(
  { library, datastore, caller }: Pick<WorkContext, "library" | "datastore" | "caller">,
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

export function describeFile(
  { datastore, caller }: Pick<WorkContext, "datastore" | "caller">,
  received: ReceivedFile,
): string {
  const name = JSON.stringify(received.file.name);
  if (received.kind !== "table") return `[Attached file ${name}]`;
  return `[Attached table ${name}]\n${datastore.describe(caller.conversation, received.pointer)}`;
}
