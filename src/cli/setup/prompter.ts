import { createInterface } from "node:readline";
import { PincerError } from "../../errors.ts";
import type { Finding } from "../../gateway/checks.ts";
import { type Output, plain } from "../output.ts";
import { MARKS } from "./doctor.ts";

export type Choice = "again" | "save" | "skip";

/** Asks a person at a terminal, or takes each answer from a line of the input. */
export interface Prompter extends Disposable {
  /** No more answers can come. */
  readonly ended: boolean;
  ask(question: string, secret?: boolean): Promise<string>;
  /** What to do with answers that failed their check. Ones that are not `valid` settings cannot be saved. */
  afterFailure(valid: boolean): Promise<Choice>;
  during<T>(note: string, work: Promise<T>): Promise<T>;
  tell(text: string, state?: Finding["state"]): void;
}

export async function terminalPrompter(): Promise<Prompter> {
  const { isCancel, log, password, select, text } = await import("@clack/prompts");
  const output = process.stderr;
  const answer = async <T>(asked: Promise<T | symbol>): Promise<T> => {
    const given = await asked;
    if (isCancel(given) || typeof given === "symbol") throw new PincerError("Stopped. The earlier steps are saved.");
    return given;
  };
  const speakers = { ok: log.success, warning: log.warn, failed: log.error, unset: log.info };
  return {
    ended: false,
    ask: async (message, secret) =>
      ((await answer<string>((secret ? password : text)({ message, output }))) ?? "").trim(),
    afterFailure(valid) {
      const options: { value: Choice; label: string }[] = [
        { value: "again", label: "Answer again" },
        { value: "skip", label: "Leave this as it was" },
      ];
      if (valid) options.push({ value: "save", label: "Save it anyway" });
      return answer<Choice>(select({ message: "What now?", options, output }));
    },
    during(note, work) {
      output.write(`│  ${note}`);
      return work.finally(() => output.write("\r\x1b[K"));
    },
    tell: (words, state = "unset") => speakers[state](plain(words), { output }),
    [Symbol.dispose]() {},
  };
}

/** Takes each answer from a line of the input. Past its end every answer is empty, which keeps what is set. */
export function linePrompter(output: Output): Prompter {
  const input = createInterface({ input: process.stdin });
  const lines = input[Symbol.asyncIterator]();
  let ended = false;
  return {
    get ended() {
      return ended;
    },
    async ask(question) {
      if (ended) return "";
      output.warn(`? ${question}`);
      const line = await lines.next();
      ended = line.done === true;
      return line.done ? "" : line.value.trim();
    },
    afterFailure: async () => "skip",
    during: (_note, work) => work,
    tell: (text, state) => output.warn(state ? `${MARKS[state]} ${text}` : text),
    [Symbol.dispose]() {
      input.close();
      process.stdin.destroy();
    },
  };
}
