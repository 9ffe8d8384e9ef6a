import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Environment } from "../config/home.ts";
import { InputError } from "../errors.ts";
import type { Client, InputOf, Procedure, ResultOf } from "../gateway/client.ts";
import { connect } from "../gateway/connect.ts";
import { Output } from "./output.ts";

const LARGEST_FILE = 20 * 2 ** 20;

interface CommonOptions {
  json?: boolean;
  yes?: boolean;
  profile?: string;
}

/** One run of a command: its gateway, its output, and the person at the terminal, if there is one. */
export class Session {
  readonly output: Output;
  #client?: Promise<Client>;

  constructor(
    readonly options: CommonOptions,
    readonly env: Environment = process.env,
  ) {
    this.output = new Output(options.json === true);
  }

  client(): Promise<Client> {
    this.#client ??= connect(this.env);
    return this.#client;
  }

  async call<Name extends Procedure>(name: Name, input: InputOf<Name>, signal?: AbortSignal): Promise<ResultOf<Name>> {
    return (await this.client()).call(name, input, signal);
  }

  get hasTerminal(): boolean {
    return process.stdin.isTTY === true;
  }

  /** Asks at the terminal. Anything but a clear yes is a no. */
  async confirm(question: string): Promise<boolean> {
    const { createInterface } = await import("node:readline/promises");
    const lines = createInterface({ input: process.stdin, output: process.stderr });
    try {
      return /^y(es)?$/i.test((await lines.question(`${question} [y/N] `)).trim());
    } catch {
      // Ctrl-C and Ctrl-D leave the cursor behind the question.
      process.stderr.write("\n");
      return false;
    } finally {
      lines.close();
    }
  }

  /** Ends with status 1, once the output is out. */
  fail(): void {
    process.exitCode = 1;
  }
}

/** Gives a command's handler its session, followed by commander's arguments and options. */
export function handler<Args extends unknown[]>(
  run: (session: Session, ...args: Args) => unknown,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    await run(new Session(this.optsWithGlobals()), ...args);
  };
}

export const YES = ["-y, --yes", "approve every card of this command"] as const;

export function collectPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
}

export function numberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+(\.\d+)?$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a number of at least ${least}.`);
  };
}

/** Reads a file for the gateway. */
export function upload(path: string): { name: string; content: string } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new InputError(`There is no file ${path}. Check the path.`);
  if (stats.size > LARGEST_FILE) throw new InputError(`${path} is over the limit of 20 MB. Split it.`);
  try {
    return { name: basename(path), content: readFileSync(path, "base64") };
  } catch {
    throw new InputError(`${path} cannot be read. Check its permissions.`);
  }
}
