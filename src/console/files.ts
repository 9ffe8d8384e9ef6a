import { create as disposition } from "content-disposition";
import type { Attachment } from "../config/files.ts";

/** Whether a file is a picture of a kind that can hold no script. Any other file is saved, never shown. */
export function isPicture({ kind, path }: Attachment): boolean {
  return kind !== "document" && /\.(png|jpe?g|webp|gif)$/i.test(path);
}

export function picture({ path }: Attachment): Response {
  const file = Bun.file(path);
  return new Response(file, { headers: { "content-type": file.type } });
}

export function download(name: string, content: BodyInit): Response {
  return new Response(content, {
    headers: { "content-type": "application/octet-stream", "content-disposition": disposition(name.toWellFormed()) },
  });
}
