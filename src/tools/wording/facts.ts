import { maskField } from "../../config/mask.ts";
import type { Job, Preview, Row } from "../../jobs/index.ts";
import type { FieldWords } from "./fields.ts";
import { rowName } from "./names.ts";
import { briefly, present } from "./values.ts";

const LOSSES_SHOWN = 3;

export function argumentsText(values: Record<string, unknown>): string {
  return Object.entries(values)
    .map(([name, value]) => `${briefly(name)} ${briefly(maskField(name, value), 120)}`)
    .join(" · ");
}

/** The arguments that every row's request has beside its new values. */
export function fixedLine({ also }: Preview, { say }: FieldWords): string | undefined {
  const fixed = also.flatMap(({ name, same }) => (same === undefined ? [] : [[name, same]]));
  return fixed.length > 0 ? say("plan.alsoSends", { values: argumentsText(Object.fromEntries(fixed)) }) : undefined;
}

/** What one row's request has that neither its new values nor the fixed arguments show, such as a price in cents. */
export function ownArguments({ also = {} }: Row, preview: Preview, { say }: FieldWords): string | undefined {
  const isFixed = (name: string): boolean => preview.also.some((one) => one.name === name && one.same !== undefined);
  const own = Object.entries(also).filter(([name]) => !isFixed(name));
  return own.length > 0 ? say("row.sends", { values: argumentsText(Object.fromEntries(own)) }) : undefined;
}

export function undoLine({ undoable, notUndone, effects }: Preview, words: FieldWords): string {
  const { say } = words;
  if (!undoable) return say("plan.undo", { undoable });
  const fields = notUndone.map((name) => words.title(name)).join(say("list.comma"));
  if (effects?.delete) return fields ? say("plan.undoDeleteWithout", { fields }) : say("plan.undoDelete");
  return fields ? say("plan.undoExcept", { fields }) : say("plan.undo", { undoable });
}

/** How Pincer knows that the writes worked, and what else they did to the records. */
export function evidenceLines(
  { counts }: Job,
  preview: Preview,
  words: FieldWords,
): { lines: string[]; losses: string[] } {
  const { say } = words;
  const { endpoint, checked, changedBySite, emptied, rows } = preview;
  const titles = (names: string[]): string => names.map((name) => words.title(name)).join(say("list.comma"));
  const oldValues = rows.flatMap(({ lost = {}, ...row }) => {
    const values = Object.entries(lost).map(
      ([name, value]) => `${words.title(name)} ${words.value(name, value, row.currency)}`,
    );
    return values.length > 0 ? say("report.had", { name: rowName(row), values: values.join(" · ") }) : [];
  });
  return {
    lines: present([
      endpoint && counts.done > 0 && say(checked ? "report.checked" : "report.accepted"),
      changedBySite.length > 0 && say("report.changedBySite", { fields: titles(changedBySite) }),
    ]),
    losses:
      emptied.length > 0
        ? [say("report.emptied", { fields: titles(emptied) }), ...oldValues.slice(0, LOSSES_SHOWN)]
        : [],
  };
}
