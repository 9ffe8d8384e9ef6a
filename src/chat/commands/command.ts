import type { Text } from "../../messages/index.ts";
import { splitId } from "../conversations.ts";
import type { WorkContext } from "../parts.ts";
import type { Brought } from "../work.ts";

/** A chat command. None needs a model. `Parts` is what it uses of the `WorkContext`. */
export interface Command<Parts> {
  name: string;
  /** How its arguments are written; those in brackets are optional. */
  usage?: string;
  description: Text;
  /** The command uses the conversation's tabs or history, so it waits for the turn before it. */
  waits?: boolean;
  /** A viewer may not use the command. */
  operator?: boolean;
  /** Runs the command, and returns its reply unless it has posted its own. */
  run: (context: Parts, args: string, brought: Brought) => Text | undefined | Promise<Text | undefined>;
}

/** Spells a command as it is typed in this conversation. Inside a catalogue's sentence, `spelling.ts` does. */
export function commandIn({ channels, caller }: Pick<WorkContext, "channels" | "caller">, command: string): string {
  const [name, address] = splitId(caller.conversation);
  return (channels.get(name)?.commandPrefix?.(address) ?? "/") + command;
}

/** The address in a command's arguments. A link behind words arrives as `words (address)`. */
export const addressIn = (args: string): string => /\s\((https?:\/\/\S+)\)$/.exec(args)?.[1] ?? args;
