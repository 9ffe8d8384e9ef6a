import { z } from "zod";
import { historyJson } from "../../jobs/history/index.ts";
import type { ToolParts } from "../parts.ts";
import { riskOfPlan } from "../planning.ts";
import { defineTool, type Tool } from "../tool.ts";
import { HistoryWords } from "../wording/history.ts";

const ROWS_TOLD = 20;

export function recordHistory({
  history,
  jobs,
  locales,
  marks,
  nameOf,
}: Pick<ToolParts, "history" | "jobs" | "locales" | "marks" | "nameOf">): Tool {
  return defineTool({
    name: "record_history",
    description:
      "Past changes to a record (text: name, SKU or key), and by whom. undo: a job, for that key or field only.",
    input: z.strictObject({ text: z.coerce.string(), undo: z.string().optional(), field: z.string().optional() }),
    prepare: (call) => call,
    risk: ({ undo }, { caller }) =>
      undo ? riskOfPlan(jobs, { kind: "undo", job: undo }, locales.in(caller.conversation).language) : { kind: "none" },
    async run({ text, undo, field }, { caller }) {
      const { conversation, person } = caller;
      if (undo) {
        const part = { keys: [text], fields: field ? [field] : undefined };
        return { job: await jobs.undo(undo, { asker: person, conversation, ...part }) };
      }
      const past = history.of(text, ROWS_TOLD);
      for (const { job } of past.rows) marks.mark(caller, "read", job.site);
      const words = new HistoryWords({ ...locales.of(person), language: "en" }, nameOf);
      return { text: words.text(past, text), data: historyJson(past) };
    },
  });
}
