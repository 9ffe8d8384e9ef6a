import { InputError, PincerError } from "../../errors.ts";
import { message, worded } from "../../messages/index.ts";
import { sayIn } from "../../tools/wording/index.ts";
import type { Inbox } from "../channel.ts";
import type { WorkContext } from "../parts.ts";
import type { Work } from "../work.ts";
import { browserCommands } from "./browser.ts";
import { type Command, commandIn } from "./command.ts";
import { conversationCommands } from "./conversation.ts";
import { historyCommand } from "./history.ts";
import { jobCommands } from "./jobs.ts";
import { learnCommand } from "./learn.ts";
import { libraryCommands } from "./library.ts";
import { localeCommands } from "./locale.ts";
import { runRecipe } from "./run.ts";
import { spreadsheetCommands } from "./spreadsheets.ts";
import { timedCommands } from "./timed.ts";

type HelpParts = Pick<WorkContext, "locales" | "caller" | "channels">;

function usageIn(context: HelpParts, { name, usage }: Command<WorkContext>): string {
  const say = sayIn(context.locales.of(context.caller.person).language);
  const placeholders = usage?.replace(/\b[A-Z]+\b|name=value/g, (word) =>
    say("usage.word", { word: word.replace("=", "_"), written: word }),
  );
  return commandIn(context, placeholders ? `${name} ${placeholders}` : name);
}

function help(context: HelpParts): string {
  const { language } = context.locales.of(context.caller.person);
  const line = (command: Command<WorkContext>): string =>
    `${usageIn(context, command)} – ${worded(command.description, language)}`;
  return [
    worded(message("chat.introduction"), language),
    "",
    ...commands.filter(({ run }) => run !== help).map(line),
  ].join("\n");
}

const commands: Command<WorkContext>[] = [
  { name: "start", description: message("command.start"), run: help },
  { name: "help", description: message("command.help"), run: help },
  runRecipe,
  ...spreadsheetCommands,
  ...jobCommands,
  ...timedCommands,
  historyCommand,
  ...libraryCommands,
  learnCommand,
  ...browserCommands,
  ...conversationCommands,
  ...localeCommands,
];

const find = (name: string): Command<WorkContext> | undefined => commands.find((command) => command.name === name);

export const commandMenu: Inbox["commands"] = commands.map(({ name, description, waits }) => ({
  name,
  description,
  opensThread: waits === true,
}));

/** Whether work waits for the conversation's turn before it. Taps, and commands such as /stop, never do. */
export function waitsItsTurn(work: Work): boolean {
  if (work.kind === "command") return find(work.name)?.waits === true;
  return ["message", "album", "prompt", "outcome", "browse"].includes(work.kind);
}

export async function runCommand(context: WorkContext, work: Work & { kind: "command" }): Promise<void> {
  const { name, args } = work;
  const command = find(name);
  const named = { command: commandIn(context, name.slice(0, 40)) };
  if (!command) throw new InputError(message("chat.noSuchCommand", named));
  if (command.operator && context.caller.role !== "operator")
    throw new PincerError(message("chat.operatorsCommand", named));
  if (!args && /^\w/.test(command.usage ?? "")) {
    throw new InputError(message("chat.usage", { usage: usageIn(context, command) }));
  }
  const reply = await command.run(context, args, work);
  const { conversation, person } = context.caller;
  if (reply) context.outbox.say(conversation, worded(reply, context.locales.of(person).language));
}
