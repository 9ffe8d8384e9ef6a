import { message, type Text } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import type { Answer, Entry } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { landedFields, stepOf, stepsOf } from "../recipe/steps.ts";
import { described } from "../recipe/values.ts";
import type { LaterWrite } from "./overtaking.ts";
import type { Holds, Verdict } from "./verdict.ts";

/** Joins the clauses of one sentence, and leaves out those that are missing. */
export function clauses(...parts: (Text | undefined)[]): Text | undefined {
  const present = parts.filter((part) => part !== undefined);
  return present.length === 0
    ? undefined
    : present.reduce((first, second) => message("row.clauses", { first, second }));
}

export function listed(items: Text[]): Text {
  return items.length === 0 ? "" : items.reduce((first, second) => message("row.items", { first, second }));
}

/** Why a call ended as it did, for a person. */
export function explain(
  change: Change,
  row: Entry,
  { verdict, answer, holds, found = {} }: { verdict: Verdict; answer: Answer; holds: Holds; found?: Values },
): Text | undefined {
  if (verdict === "done")
    return answer.kind === "ok" ? undefined : message("row.doneAlthough", { said: answer.message });
  if (verdict !== "unknown") return answer.message;
  return clauses(said(answer), sight(change, row, holds, found), row.doubts ? message("row.earlierDoubt") : undefined);
}

export function explainOvertaken(change: Change, answer: Answer, { job, saw }: LaterWrite): Text {
  if (!saw) return message("row.perhapsOvertaken", { said: said(answer), job });
  const from = Object.entries(saw.values).map(([name, value]) =>
    message("row.fieldValue", { field: change.title(name), value: described(value) }),
  );
  return message("row.overtaken", { said: said(answer), job, from: listed(from) });
}

export function explainLost(lost: Values): Text {
  const fields = Object.entries(lost).map(([field, value]) =>
    message("row.wasValue", { field, value: described(value) }),
  );
  return message("row.emptied", { fields: listed(fields) });
}

/** Says which of its calls landed, in a row that ends before its last. */
export function explainHalf(change: Change, row: Entry, why: Text): Text {
  const { recipe } = change;
  const titles = (names: string[]): Text => listed(names.map((name) => change.title(name)));
  const landed = titles(landedFields(recipe, row));
  const rest = titles(
    stepsOf(recipe, row)
      .slice(row.step)
      .flatMap(({ fields }) => fields),
  );
  const sure = row.state === "failed";
  if (row.op !== "create") return message("row.half", { landed, rest, why, sure });
  const isBegun = stepOf(recipe, row).effect === "create";
  return isBegun ? message("row.halfBegun", { landed, why, sure }) : message("row.halfCreated", { rest, why, sure });
}

function said({ kind, message: words }: Answer): Text {
  if (kind === "ok") return message("row.accepted");
  return typeof words === "string" ? words.replace(/\.$/, "") : words;
}

function sight(change: Change, { op, before, after }: Entry, holds: Holds, found: Values): Text | undefined {
  if (holds === "unseen") return message("row.unseen");
  if (holds === "gone") return message("row.vanished");
  if (holds === "twice") return message("row.createdTwice");
  const wrong = Object.keys(found).filter((name) => !change.holds(name, found[name], after[name], before[name]));
  if (wrong.length === 0) return message(op === "create" ? "row.notCreated" : "row.unchanged");
  const values = (name: string): Record<string, Text> => ({
    field: change.title(name),
    found: described(found[name]),
    wanted: described(after[name]),
  });
  return clauses(...wrong.map((name) => message(holds === "old" ? "row.still" : "row.holdsOther", values(name))));
}
