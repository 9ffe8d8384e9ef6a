import type { Command } from "commander";
import { handler, YES } from "../session.ts";

interface ChatOptions {
  message?: string;
  file?: string[];
  conversation: string;
}

export function addChatCommand(program: Command): void {
  program
    .command("chat")
    .description("talk to the bot in the terminal")
    .option("-m, --message <text>", "send this, wait for all that it starts, and end")
    .option("--file <path...>", "send files with the message")
    .option("--conversation <name>", "each name has its own history and tabs", "main")
    .option(...YES)
    .action(
      handler(async (session, { message, file, conversation }: ChatOptions) => {
        const { TerminalChat } = await import("../terminal-chat.ts");
        const chat = new TerminalChat(session, conversation);
        await (message === undefined && !file ? chat.converse() : chat.once(message ?? "", file ?? []));
      }),
    );
}
