import type { Command } from "commander";
import { cell, code, glossary, table } from "./markdown.ts";

function optionsOf(command: Command): [string, string][] {
  const help = command.createHelp();
  return command.options
    .filter(({ hidden }) => !hidden)
    .map((option) => [option.flags, help.optionDescription(option)]);
}

function rowsOf(command: Command, path: string[]): string[][] {
  const words = [...path, command.name()];
  const children = command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => command.commands.includes(child));
  const below = children.flatMap((child) => rowsOf(child, words));
  // A group that does nothing itself is not a command.
  if (children.length > 0 && !Reflect.get(command, "_actionHandler")) return below;
  const usage = children.length > 0 ? "" : command.usage().replace("[options]", "").trim();
  const described = command.registeredArguments.filter(({ description }) => description);
  const details = [...described.map((one): [string, string] => [one.name(), one.description]), ...optionsOf(command)];
  return [[cell(code([...words, usage].join(" ").trim())), cell(command.description()), glossary(details)], ...below];
}

export function commandSections(program: Command): string[] {
  const header = ["Command", "What it does", "Arguments and options"];
  const rows = (wanted: boolean): string[][] =>
    program.commands
      .filter((command) => (command.name() === "browser") === wanted)
      .flatMap((command) => rowsOf(command, []));
  return [
    "## Commands",
    "Each follows `pincer`, and takes `--help` and these options:",
    table(
      ["Option", "What it does"],
      optionsOf(program).map(([flags, meaning]) => [code(flags), cell(meaning)]),
    ),
    'The exit status is 0 for success; 1 for a failure, a job with rows not done, or a gateway that died meanwhile; and 2 for bad usage, a bad argument or a bad file. With `--json`, a failure prints `{ "error" }`.',
    table(header, rows(false)),
    "## Browser commands",
    'They share one set of tabs for each profile, and never ask for approval. An element is a ref (`e12`, `@e12`), a mark\'s number (`12`) or a CSS selector. Files are relative to the current folder. Put `--` before a text that begins with a dash. With `--json`, a command prints its data; one that has none, or that makes a file, prints `{ "text", "path", "data" }`.',
    table(header, rows(true)),
  ];
}
