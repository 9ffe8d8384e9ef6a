import type { Command } from "commander";
import { type Environment, homeOf } from "../../../config/home.ts";
import type { CommandSpec } from "../../../gateway/browser/commands.ts";
import { findGateway } from "../../../gateway/connect.ts";
import { addActionCommands } from "./actions.ts";
import { expandAlias } from "./aliases.ts";
import { addProfileCommands } from "./profiles.ts";

/**
 * The commands' definitions, from a running gateway if possible: loading them takes longer than the rest of a command.
 */
async function specsFor(env: Environment): Promise<CommandSpec[]> {
  const known = await findGateway(homeOf(env))
    .then((gateway) => gateway?.call("browser.commands", {}))
    .catch(() => undefined);
  return known ?? (await import("../../../gateway/browser/commands.ts")).commandSpecs();
}

function startOfCommand(args: readonly string[]): number {
  let start = args.indexOf("browser") + 1;
  while (/^--(json|profile)\b/.test(args[start] ?? "")) start += args[start] === "--profile" ? 2 : 1;
  return start;
}

/** A command line that holds `browser`, with an alias after that replaced by its command. */
export function browserLine(args: readonly string[]): string[] {
  const start = startOfCommand(args);
  return [...args.slice(0, start), ...expandAlias(args.slice(start))];
}

/** Of the actions' commands, only the one that the line names is built; help and a wrong name need them all. */
export async function addBrowserCommands(browser: Command, line: readonly string[], env: Environment): Promise<void> {
  browser.configureHelp({
    ...browser.configureHelp(),
    subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "")}`.trim(),
  });
  addProfileCommands(browser);
  const name = line[0] === "help" ? undefined : line[startOfCommand(line)];
  if (browser.commands.some((command) => command.name() === name)) return;
  const specs = await specsFor(env);
  const named = specs.filter(({ words }) => words[0] === name);
  addActionCommands(browser, named.length > 0 ? named : specs);
}
