import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError, messageOf, PincerError } from "../errors.ts";
import { addAccessCommands } from "./commands/access.ts";
import { addChatCommand } from "./commands/chat.ts";
import { addExtensionCommand } from "./commands/extension.ts";
import { addGatewayCommands } from "./commands/gateway.ts";
import { addHistoryCommand } from "./commands/history.ts";
import { addJobCommands } from "./commands/jobs.ts";
import { addLibraryCommands } from "./commands/library.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addSpreadsheetCommands } from "./commands/spreadsheets.ts";
import { addUnattendedCommands } from "./commands/unattended.ts";
import { Output } from "./output.ts";

export function createProgram(): Command {
  const program = new Command("pincer")
    .description("Previewed, approved and undoable bulk changes in your own logged-in browser.")
    .version(version)
    .option("--json", "print one JSON value")
    .option("--profile <name>", "the browser profile to use")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  addSetupCommands(program);
  addGatewayCommands(program);
  addChatCommand(program);
  addJobCommands(program);
  addSpreadsheetCommands(program);
  addHistoryCommand(program);
  addLibraryCommands(program);
  addUnattendedCommands(program);
  addAccessCommands(program);
  addExtensionCommand(program);
  return program;
}

/** Sets the exit status: 1 for a failure, 2 for bad usage, a bad argument or a bad file. */
export async function runProgram(program: Command, args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => {});
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const output = new Output(args.includes("--json"));
    const known = error instanceof PincerError || !(error instanceof Error);
    if (!(error instanceof CommanderError)) output.warn(known ? messageOf(error) : String(error.stack));
    const lacksCommand = error instanceof CommanderError && error.code === "commander.help";
    if (output.json) output.result({ error: lacksCommand ? "Name a command: see --help." : messageOf(error) });
    process.exitCode = error instanceof InputError || error instanceof CommanderError ? 2 : 1;
  }
}
