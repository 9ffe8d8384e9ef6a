import type { Text } from "../../messages/index.ts";
import type { IncomingFile } from "../channel.ts";
import type { Context } from "../parts.ts";

/** A chat command. None needs a model. */
export interface Command {
  name: string;
  /** How its arguments are written; those in brackets are optional. */
  usage?: string;
  description: string;
  /** It uses the conversation's tabs or history, so it waits for the turn before it. */
  waits?: boolean;
  operator?: boolean;
  /** Returns the reply, unless it has posted its own. */
  run(context: Context, args: string, files: IncomingFile[]): Text | undefined | Promise<Text | undefined>;
}
