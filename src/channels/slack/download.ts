import type { IncomingFile } from "../../chat/channel.ts";
import { MINUTE } from "../../clock.ts";
import { InputError, PincerError } from "../../errors.ts";
import { readDownload } from "../files.ts";

const MOST_REDIRECTS = 5;

/** Whether an address may be sent the token. Slack's content networks sign their addresses, and need none. */
export function isSlack({ protocol, host, origin }: URL, apiOrigin: string): boolean {
  return origin === apiOrigin || (protocol === "https:" && /(^|\.)slack(-gov)?\.com$/.test(host));
}

export async function downloadFile(
  file: IncomingFile,
  address: string,
  { apiOrigin, token }: { apiOrigin: string; token?: string },
  signal: AbortSignal,
): Promise<Uint8Array> {
  let url = URL.parse(address);
  // A shared file can be a link to anywhere.
  if (!url || !isSlack(url, apiOrigin)) {
    throw new InputError(`${file.name} is not stored in Slack. Upload the file itself.`);
  }
  const patience = AbortSignal.any([signal, AbortSignal.timeout(MINUTE)]);
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const headers = isSlack(url, apiOrigin) ? { Authorization: `Bearer ${token}` } : undefined;
      const response: Response = await fetch(url, { headers, redirect: "manual", signal: patience });
      if (response.ok && !isSignInPage(response, file, redirects)) return await readDownload(file, response);
      await response.body?.cancel();
      const location = response.status >= 300 && response.status < 400 && response.headers.get("Location");
      const next: URL | null = location ? URL.parse(location, url) : null;
      if (!next || ![url.protocol, "https:"].includes(next.protocol)) break;
      url = next;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof InputError) throw error;
  }
  throw new PincerError(`Slack did not hand over ${file.name}. Check the app's files:read scope, and send it again.`);
}

/** Slack answers a token that may not read a file with its sign-in page, and a 200. */
function isSignInPage({ headers }: Response, { name }: IncomingFile, redirects: number): boolean {
  if (!headers.get("Content-Type")?.startsWith("text/html")) return false;
  const isDownload = headers.get("Content-Disposition")?.startsWith("attachment");
  return !isDownload && (redirects > 0 || !/\.html?$/i.test(name));
}
