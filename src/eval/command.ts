import type { Command } from "commander";
import { handler, numberFrom } from "../cli/session.ts";
import type { EvalOptions } from "./run.ts";

export function addEvalCommand(program: Command): void {
  program
    .command("eval")
    .description("score your model on ordinary requests at the sample shop; uses tokens, and leaves your data alone")
    .option("--only <names...>", "only these requests or groups")
    .option("--concurrency <n>", "requests at a time", numberFrom(1), 1)
    .action(handler(async (session, options: EvalOptions) => (await import("./run.ts")).runEval(session, options)));
}
