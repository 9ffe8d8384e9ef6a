import { readFile, stat } from "node:fs/promises";
import { DeliveryError, type IncomingFile } from "../chat/channel.ts";
import type { Attachment } from "../config/files.ts";
import { InputError } from "../errors.ts";
import { message } from "../messages/index.ts";

export const MB = 1024 * 1024;
const LARGEST_DOWNLOAD = 20 * MB;

export async function readAttachment({ path, name }: Attachment, mostBytes: number): Promise<Buffer> {
  const size = (await stat(path).catch(() => undefined))?.size;
  if (size === undefined) throw new DeliveryError(`${name} cannot be sent: it is no longer at ${path}.`, "never");
  if (size === 0) throw new DeliveryError(`${name} cannot be sent: it is empty.`, "never");
  if (size > mostBytes) {
    throw new DeliveryError(`${name} is over ${mostBytes / MB} MB, too large to send. It is at ${path}.`, "never");
  }
  return readFile(path);
}

export function checkDownloadSize({ name }: IncomingFile, size = 0): void {
  if (size > LARGEST_DOWNLOAD)
    throw new InputError(message("notice.downloadTooLarge", { name, megabytes: LARGEST_DOWNLOAD / MB }));
}

export async function readDownload(file: IncomingFile, response: Response): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    checkDownloadSize(file, size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
