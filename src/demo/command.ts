import type { Command } from "commander";
import { handler, YES } from "../cli/session.ts";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("try a bulk change on a sample shop; needs no key, and leaves your data alone")
    .option(...YES)
    .action(handler(async (session) => (await import("./run.ts")).runDemo(session)));
}
