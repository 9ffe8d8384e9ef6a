import type { Command } from "commander";
import { handler, numberFrom, type Session } from "../session.ts";

const USUAL_LIMIT = 200;

async function history(session: Session, words: string[], { limit }: { limit: number }): Promise<void> {
  const { json, text, more } = await session.call("history.find", { text: words.join(" "), limit });
  session.output.result(json, text);
  if (more) session.output.warn(`Only the latest ${limit} rows are listed. For older ones, raise --limit.`);
}

export function addHistoryCommand(program: Command): void {
  program
    .command("history")
    .description("list what jobs did to a record, newest first")
    .argument("<text...>", "its key, its label or part of that, or a unique value such as its SKU")
    .option("--limit <n>", "the most rows of jobs to list", numberFrom(1), USUAL_LIMIT)
    .action(handler(history));
}
