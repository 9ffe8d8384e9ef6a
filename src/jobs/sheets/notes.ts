import { excerpt } from "../../expressions/index.ts";
import { type Language, message, type Text, worded } from "../../messages/index.ts";
import type { Change } from "../recipe/change.ts";
import type { Edits } from "./edits.ts";

const CELLS_NAMED = 5;

/** What a card says of how a sheet was read: how its lines found their records, and its columns their fields. */
export function matchingNotes(change: Change, sheet: Edits, usable: string[], timezone: string): Text[] {
  const { exports, by, columns } = sheet;
  const inEach = (say: (language: Language) => string): Text => ({ en: say("en"), zh: say("zh") });
  const [from] = exports;
  const isUsed = (column: (typeof columns.fields)[number]): boolean =>
    from !== undefined || column === by || usable.includes(column.field.name);
  const unused = [...columns.unknown, ...columns.fields.filter((one) => !isUsed(one)).map(({ title }) => title)];
  const ignored = unused.length > 0 ? [message("import.unusedColumns", { columns: excerpt(unused.join(", ")) })] : [];
  if (from) {
    const style = { dateStyle: "medium", timeStyle: "short", timeZone: timezone } as const;
    const time = inEach((language) => new Date(from.at).toLocaleString(language, style));
    return [message("import.sinceExport", { time, guessed: columns.tie === undefined }), ...ignored];
  }
  const paired = (list: typeof columns.fields): Text =>
    inEach((language) =>
      list.map(({ title, field }) => `“${title}” → ${worded(change.title(field.name), language)}`).join(", "),
    );
  const others = columns.fields.filter((column) => column !== by && isUsed(column));
  return [
    ...(by || columns.key ? [message("import.matchedBy", { column: by ? paired([by]) : `“${columns.key}”` })] : []),
    ...(others.length > 0 ? [message("import.columns", { columns: paired(others) })] : []),
    ...ignored,
  ];
}

export function spoiltWarnings({ spoilt }: Edits): Text[] {
  if (spoilt.length === 0) return [];
  const first = spoilt.slice(0, CELLS_NAMED).map(({ line, column }) => `${column} ${line}`);
  return [
    message("import.spoilt", {
      count: spoilt.length,
      cells: first.join(", ") + (spoilt.length > first.length ? ", …" : ""),
    }),
  ];
}
