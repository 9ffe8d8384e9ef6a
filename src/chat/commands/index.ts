import { InputError, PincerError } from "../../errors.ts";
import { worded } from "../../messages/index.ts";
import type { Inbox } from "../channel.ts";
import type { Context } from "../parts.ts";
import type { Work } from "../work.ts";
import { browserCommands } from "./browser.ts";
import type { Command } from "./command.ts";
import { conversationCommands } from "./conversation.ts";
import { jobCommands } from "./jobs.ts";
import { learnCommand } from "./learn.ts";
import { libraryCommands } from "./library.ts";
import { localeCommands } from "./locale.ts";

const INTRODUCTION =
  'Say what to change, such as "add 10 to the stock of every product tagged backpack". I show the change for each row, and make it only after you approve.';

const spelling = ({ name, usage }: Command): string => (usage ? `/${name} ${usage}` : `/${name}`);

function help(): string {
  const lines = commands.slice(2).map((command) => `${spelling(command)} – ${command.description}`);
  return [INTRODUCTION, "", ...lines].join("\n");
}

const commands: Command[] = [
  { name: "start", description: "What this bot does", run: help },
  { name: "help", description: "List the commands", run: help },
  ...jobCommands,
  ...libraryCommands,
  learnCommand,
  ...browserCommands,
  ...conversationCommands,
  ...localeCommands,
];

const find = (name: string): Command | undefined => commands.find((command) => command.name === name);

export const commandMenu: Inbox["commands"] = commands.map(({ name, description, waits }) => ({
  name,
  description,
  opensThread: waits === true,
}));

/** Turns run one at a time. Taps, and commands such as /stop, never wait for one. */
export function waitsItsTurn(work: Work): boolean {
  if (work.kind === "command") return find(work.name)?.waits === true;
  return ["message", "prompt", "outcome", "browse"].includes(work.kind);
}

export async function runCommand(context: Context, { name, args, files }: Work & { kind: "command" }): Promise<void> {
  const command = find(name);
  if (!command) throw new InputError(`There is no command /${name.slice(0, 40)}. /help lists them.`);
  if (command.operator && context.caller.role !== "operator")
    throw new PincerError(`Only an operator can use /${name}.`);
  if (!args && /^\w/.test(command.usage ?? "")) throw new InputError(`Write it as ${spelling(command)}`);
  const reply = await command.run(context, args, files);
  const { conversation, person } = context.caller;
  if (reply) context.outbox.say(conversation, worded(reply, context.locales.of(person).language));
}
