import { InputError } from "../../errors.ts";
import type { FollowUpRequest } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { HistoryWords } from "../../tools/wording/history.ts";
import { oneLine } from "../../tools/wording/index.ts";
import { rowName } from "../../tools/wording/names.ts";
import { parseAssignments } from "../assignments.ts";
import type { Button } from "../message.ts";
import type { WorkContext } from "../parts.ts";
import type { Command } from "./command.ts";

type HistoryParts = Pick<WorkContext, "history" | "outbox" | "caller" | "locales" | "people">;

const ROWS_SHOWN = 8;
const MOST_BUTTONS = 9;

export function historyWords({
  locales,
  people,
  caller,
}: Pick<WorkContext, "locales" | "people" | "caller">): HistoryWords {
  const locale = locales.of(caller.person);
  return new HistoryWords(locale, (person) => people.nameOf(person, locale.language));
}

/** What follows the job in an undo: `key=14 field=price` from a person, or `#ROW.FIELD` from a button. */
export function partToUndo(
  { history }: Pick<WorkContext, "history">,
  job: string,
  args: string,
): Pick<FollowUpRequest, "keys" | "fields"> {
  const [, position, index] = /^#(\d+)(?:\.(\d+))?$/.exec(args) ?? [];
  if (position) return history.rowAt(job, Number(position), index ? Number(index) : undefined);
  const { key, field, ...others } = args.includes("=") ? parseAssignments(args) : { others: args };
  // Anything that was not understood would widen the undo to the whole job.
  if (args && (Object.keys(others).length > 0 || key === "" || field === "")) {
    throw new InputError(message("history.undoUsage"));
  }
  return { keys: key ? [key] : undefined, fields: field ? [field] : undefined };
}

function show(context: HistoryParts, text: string): string | undefined {
  const { history, outbox, caller } = context;
  const words = historyWords(context);
  const { say } = words;
  const past = history.of(text, ROWS_SHOWN);
  if (past.rows.length === 0) return words.text(past, text);
  const lines: string[] = [];
  const buttons: Button[] = [];
  let count = 0;
  for (const [at, row] of past.rows.entries()) {
    const offer = (part: string, numbers: string): void => {
      const id = `/undo ${row.job.id} #${row.position}${part}`;
      if (row.undoable) buttons.push({ id, label: say("history.undoNumber", { numbers }) });
    };
    const earlier = past.rows[at - 1];
    if (earlier) lines.push("");
    if (!earlier || earlier.key !== row.key || rowName(earlier) !== rowName(row)) lines.push(rowName(row));
    const changes = words.changes(row);
    for (const { text, field } of changes) {
      lines.push(`${++count}. ${text}`);
      if (!field?.undoneBy) offer(field && changes.length > 1 ? `.${field.index}` : "", `${count}`);
    }
    if (changes.length > 1) offer("", `${count - changes.length + 1}–${count}`);
    lines.push(`${words.stamp(row)} · ${row.job.id}`);
  }
  const card = {
    title: say("history.of", { text: oneLine(text, 80) }),
    lines,
    footer: past.more ? [say("history.more", { count: past.rows.length })] : [],
    buttons: buttons.slice(0, MOST_BUTTONS),
  };
  outbox.post(caller.conversation, { kind: "card", card });
  return undefined;
}

export const historyCommand: Command<HistoryParts> = {
  name: "history",
  usage: "TEXT",
  description: message("command.history"),
  run: show,
};
