import { deserialize, serialize } from "bun:jsc";
import { join } from "node:path";
import { InputError, PincerError, textOfError } from "../errors.ts";
import { message, type Text, worded } from "../messages/index.ts";

export const MOST_SECONDS = 15;
/** A workbook of 200,000 rows and 5 columns takes two thirds of this. */
export const MOST_MEGABYTES = 1000;

type Answer<Result> = { result: Result } | { error: Text; ofInput: boolean };

/**
 * Runs a script that reads a file, in a subprocess that ends itself past the limits on time and memory.
 * A small file can describe a huge value, in more ways than its reader can count, and that must neither stall the
 * gateway nor take its memory.
 */
export async function readInSubprocess<Read extends (...args: never[]) => Promise<unknown>>(
  script: string,
  name: string,
  ...args: Parameters<Read>
): Promise<Awaited<ReturnType<Read>>> {
  const root = join(import.meta.dir, "../..");
  const child = Bun.spawn([process.execPath, "--smol", `--config=${join(root, "bunfig.toml")}`, script], {
    cwd: root,
    // Told of little memory, Bun collects garbage before that alone takes the process past its limit.
    env: { HOME: process.env.HOME, BUN_JSC_forceRAMSize: String((MOST_MEGABYTES / 4) * 1e6) },
    stdin: serialize(args, { binaryType: "nodebuffer" }),
    stderr: "pipe",
  });
  const [bytes, complaint] = await Promise.all([
    new Response(child.stdout).bytes(),
    new Response(child.stderr).text(),
    child.exited,
  ]);
  if (child.signalCode === "SIGKILL") {
    throw new InputError(message("file.tooCostly", { file: name, seconds: MOST_SECONDS, megabytes: MOST_MEGABYTES }));
  }
  if (child.exitCode !== 0)
    throw new PincerError(`Reading ${name} was cut short. Try again. ${complaint.slice(0, 300)}`);
  const answer: Answer<Awaited<ReturnType<Read>>> = deserialize(bytes);
  if ("result" in answer) return answer.result;
  throw answer.ofInput ? new InputError(answer.error) : new Error(worded(answer.error));
}

/** The body of a script for `readInSubprocess`: calls `read` with the parent's arguments, sends back the result, and exits. */
export async function answerWith<Args extends unknown[]>(read: (...args: Args) => Promise<unknown>): Promise<never> {
  new Worker(new URL("./limits.worker.ts", import.meta.url));
  const answer: Answer<unknown> = await read(...(deserialize(await Bun.stdin.bytes()) as Args)).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: textOfError(error), ofInput: error instanceof InputError }),
  );
  await Bun.write(Bun.stdout, serialize(answer, { binaryType: "nodebuffer" }));
  process.exit(0);
}
