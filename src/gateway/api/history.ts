import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import { historyJson } from "../../jobs/history/index.ts";
import { HistoryWords } from "../../tools/wording/history.ts";
import { jobLine } from "../../tools/wording/index.ts";
import type { Parts } from "../parts.ts";
import { CLI, id } from "./shared.ts";

function historyWords({ locales, people }: Pick<Parts, "locales" | "people">): HistoryWords {
  const locale = locales.of(CLI.person);
  return new HistoryWords(locale, (person) => people.nameOf(person, locale.language));
}

export function historyProcedures(parts: Pick<Parts, "history" | "jobs" | "locales" | "people">) {
  const { history, jobs, locales } = parts;
  return {
    "history.find": procedure(z.object({ text: z.string(), limit: z.int().min(1) }), ({ text, limit }) => {
      const words = historyWords(parts);
      const past = history.of(text, limit);
      const hint = past.rows.some(({ undoable }) => undoable) ? `\n${words.say("history.undoCommand")}` : "";
      return { json: historyJson(past), text: words.text(past, text) + hint, more: past.more };
    }),
    "jobs.facts": procedure(id, ({ id }) => historyWords(parts).jobFacts(history, jobs.get(id))),
    "jobs.search": procedure(z.object({ text: z.string() }), ({ text }) => {
      const words = historyWords(parts);
      const { language } = locales.of(CLI.person);
      return history.jobsWith(text).map((id) => ({
        json: jobs.json(id, { rows: false }),
        line: `${jobLine(jobs.get(id), language)}\n  ${words.jobFacts(history, jobs.get(id))}`,
      }));
    }),
  };
}
