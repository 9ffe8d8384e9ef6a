import { type Command, Option } from "commander";
import { InputError } from "../../../errors.ts";
import type { CommandSpec, Parameter } from "../../../gateway/browser/commands.ts";
import { handler, type Session } from "../../session.ts";
import { type Given, normalizeArguments, OPTION_SYNONYMS } from "./aliases.ts";

/** As a last argument, these take all the words that are left, so that they need no quotes. */
const SENTENCES = new Set(["text", "goal", "script", "device"]);

const dashed = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replace("_", "-");

/** "Click an element." as commander's own help would put it. */
const lowered = (text: string): string =>
  text.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()).replace(/\.$/, "");

function usageOf({ positionals, file }: CommandSpec): string {
  const terms = positionals.map(({ key, kind, required }) => {
    const name = dashed(key) + (kind === "list" ? "..." : "");
    return required ? `<${name}>` : `[${name}]`;
  });
  return [...terms, ...(file ? ["[file]"] : [])].join(" ");
}

/** The action's arguments, and the file for its result. The gateway checks the values. */
export function argumentsOf(spec: CommandSpec, given: Given): { args: Record<string, unknown>; file?: string } {
  const { words, named } = normalizeArguments(spec.action, given);
  const left = [...words];
  const args: Record<string, unknown> = { ...named, action: spec.action };
  const wrong = (what: string): InputError =>
    new InputError(`${what} Write it as: pincer browser ${[...spec.words, usageOf(spec)].join(" ").trim()}`);
  for (const { key, kind, required } of spec.positionals) {
    if (args[key] !== undefined) continue;
    if (left.length === 0 && required) throw wrong(`The ${dashed(key)} is missing.`);
    if (left.length === 0) continue;
    args[key] = kind === "list" ? left.splice(0) : SENTENCES.has(key) ? left.splice(0).join(" ") : left.shift();
  }
  const file = spec.file ? left.shift() : undefined;
  if (left.length > 0) throw wrong(`${JSON.stringify(left[0])} is one argument too many.`);
  return { args, file };
}

/** A positional argument can be given as an option too, and an option by its other names; help shows neither. */
function optionsOf({ positionals, options }: CommandSpec): { key: string; option: Option }[] {
  const all = [...options, ...positionals];
  const create = (name: string, { kind, description }: Parameter): Option => {
    const option = new Option(`--${dashed(name)}${kind === "flag" ? "" : " <value>"}`, lowered(description));
    return kind === "list" ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option;
  };
  return all.flatMap((parameter) => {
    const { key } = parameter;
    const synonyms = (OPTION_SYNONYMS[key] ?? []).filter((name) => !all.some((other) => other.key === name));
    return [key, ...synonyms].map((name) => ({
      key,
      option: create(name, parameter).hideHelp(name !== key || positionals.includes(parameter)),
    }));
  });
}

function describe(command: Command, spec: CommandSpec): void {
  command.description(lowered(spec.description)).usage(usageOf(spec)).allowExcessArguments();
  for (const { key, description } of spec.positionals) command.argument(`[${dashed(key)}]`, lowered(description));
  if (spec.file) command.argument("[file]", "where to save it; in Pincer's home if absent");
  const options = optionsOf(spec);
  for (const { option } of options) command.addOption(option);
  const run = async (session: Session): Promise<void> => {
    // An option that `cookies` has too is taken by that, and not by `cookies set`.
    const given = command.optsWithGlobals();
    const values = options.map(({ key, option }) => [key, given[option.attributeName()]]);
    const named = Object.fromEntries(values.filter(([, value]) => value !== undefined));
    const call = argumentsOf(spec, { words: command.args, named });
    const where = { profile: session.options.profile, folder: process.cwd() };
    const { text, json } = await session.call("browser.command", { ...call, ...where });
    session.output.result(json, text);
  };
  command.action(handler(run));
}

export function addActionCommands(browser: Command, specs: readonly CommandSpec[]): void {
  const child = (parent: Command, name: string): Command =>
    parent.commands.find((known) => known.name() === name) ?? parent.command(name);
  for (const spec of specs) describe(spec.words.reduce(child, browser), spec);
  for (const group of browser.commands.filter(({ commands }) => commands.length > 0)) {
    const names = group.commands.map((command) => command.name());
    group.usage(group.description() ? `[${names.join("|")}]` : "<command>");
    if (!group.description()) group.description(names.join(", "));
  }
}
