import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { newFilePath } from "../../config/files.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { WorkContext } from "../parts.ts";

const LINES_IN_SLICE = 250;

/** Writes a large job's CSV in slices, so that no acknowledgement waits for it. */
export async function sendCsv(
  { home, jobs, outbox, caller }: Pick<WorkContext, "home" | "jobs" | "outbox" | "caller">,
  job: string,
  name: string,
): Promise<void> {
  try {
    const path = newFilePath(home, name);
    await pipeline(slicesOf(jobs.csv(job)), createWriteStream(path));
    outbox.post(caller.conversation, { kind: "file", file: { kind: "document", name, path } });
  } catch (error) {
    throw new PincerError(message("chat.csvNotWritten", { name, why: messageOf(error), job }));
  }
}

async function* slicesOf(lines: Iterable<string>): AsyncGenerator<string> {
  const slice: string[] = [];
  for (const line of lines) {
    if (slice.push(line) < LINES_IN_SLICE) continue;
    yield slice.splice(0).join("");
    await nextTurn();
  }
  yield slice.join("");
}
