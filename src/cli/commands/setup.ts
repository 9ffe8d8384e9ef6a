import type { Command } from "commander";
import { handler } from "../session.ts";

export function addSetupCommands(program: Command): void {
  program
    .command("init")
    .description("set up a model, Telegram or Slack, the time zone and the public address")
    .action(handler(async (session) => (await import("../setup/init.ts")).init(session)));
  program
    .command("doctor")
    .description("check the browser, model, channels and database, and say how to mend each")
    .action(handler(async (session) => (await import("../setup/doctor.ts")).doctor(session)));
}
