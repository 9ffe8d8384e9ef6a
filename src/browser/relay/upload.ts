import { basename } from "node:path";
import { z } from "zod";
import type { Params } from "./protocol.ts";

const request = z.looseObject({ files: z.array(z.string()), objectId: z.string().optional() });
const resolved = z.object({ object: z.object({ objectId: z.string() }) });

interface Upload {
  name: string;
  type: string;
  base64: string;
}

/**
 * `DOM.setFileInputFiles` names files on the browser's disk, which may be another machine's and is not Pincer's to
 * read. So the files' contents are sent instead.
 */
export async function setFiles(
  params: Params,
  send: (method: string, params: Params) => Promise<Params>,
): Promise<Params> {
  const { files, objectId, ...node } = request.parse(params);
  const uploads = await Promise.all(files.map(read));
  const { exceptionDetails } = await send("Runtime.callFunctionOn", {
    objectId: objectId ?? resolved.parse(await send("DOM.resolveNode", node)).object.objectId,
    functionDeclaration: choose.toString(),
    arguments: [{ value: uploads }],
  });
  if (exceptionDetails) throw new Error("The page did not take the files.");
  return {};
}

async function read(path: string): Promise<Upload> {
  const file = Bun.file(path);
  return { name: basename(path), type: file.type.replace(/;.*/, ""), base64: (await file.bytes()).toBase64() };
}

/** Puts files into a file input. This function runs in the page. */
function choose(this: HTMLInputElement, uploads: Upload[]): void {
  const chosen = new DataTransfer();
  for (const { name, type, base64 } of uploads) {
    chosen.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  this.files = chosen.files;
  for (const event of ["input", "change"]) this.dispatchEvent(new Event(event, { bubbles: true, composed: true }));
}
