import { type Attachment, saveFile } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";
import { csvHeader, csvLine } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Language } from "../../messages/index.ts";
import type { Table } from "../call.ts";
import { present, sayIn } from "../wording/index.ts";
import { type Answer, type AnswerRequest, type Column, type Line, nameOfSum } from "./answer.ts";
import type { Drawing, Point } from "./chart.ts";

const MOST_TABLE_LINES = 20;
const MOST_POINTS = { bar: 20, line: 1000 };
const MOST_CHARTS = 3;
const ISO_DATE = /^\d{4}-\d\d(-\d\d|$)/;

/** Bars start with the largest, so that those which do not fit are the smallest. Dates and numbers keep their order. */
export function usualOrder(
  { show, groupBy, sum = [], fields = [] }: AnswerRequest,
  rows: Record<string, unknown>[],
): string | undefined {
  if (!show) return undefined;
  if (!groupBy) {
    const field = show === "bar" && fields.find((name) => rows.some((row) => typeof row[name] === "number"));
    return field ? `-${field}` : undefined;
  }
  const isSeries = rows.every(({ group }) => group === null || placeOf(group) !== undefined);
  return isSeries || show === "line" ? "group" : `-${nameOfSum(sum[0] ?? "count")}`;
}

export async function showAnswer(
  kind: NonNullable<AnswerRequest["show"]>,
  answer: Answer,
  home: Home,
  language: Language,
): Promise<{ table?: Table; files: Attachment[] }> {
  if (kind === "table") return tableOf(answer, home, language);
  const drawings = drawingsOf(kind, answer, language);
  const { drawChart } = await import("./chart.ts");
  const draw = async (drawing: Drawing): Promise<Attachment> => ({
    ...saveFile(home, "photo", "chart.png", await drawChart(drawing)),
    caption: [drawing.title, ...drawing.notes].join("\n"),
  });
  return { files: await Promise.all(drawings.map(draw)) };
}

/** The first lines as a card, and all of them as a file where there are more. */
function tableOf(answer: Answer, home: Home, language: Language): { table: Table; files: Attachment[] } {
  const say = sayIn(language);
  const { columns, lines, total, source } = answer;
  const count = lines.length - MOST_TABLE_LINES;
  const table = {
    title: answer.title ?? (answer.isGrouped ? answer.heading(columns) : source),
    lines: present([
      (answer.title || answer.isGrouped) && source,
      lines.length < total && say("answer.first", { shown: lines.length, total }),
      !answer.whole && say("answer.shifting"),
    ]),
    table: lines
      .slice(0, MOST_TABLE_LINES)
      .map(({ name, texts }) => [name, texts.map((text, at) => `${columns[at]?.title} ${text}`).join(" · ")]),
    footer: present([count > 0 && say("answer.restInFile", { count })]),
  };
  if (count <= 0) return { table, files: [] };
  const header = csvHeader(["label", ...columns.map(({ title }) => title)]);
  const csv = header + lines.map(({ name, values }) => csvLine([name, ...values])).join("");
  return { table, files: [saveFile(home, "document", "table.csv", csv)] };
}

/** A chart for each column of numbers, since a price and a stock share no scale. */
export function drawingsOf(kind: Drawing["kind"], answer: Answer, language: Language): Drawing[] {
  const say = sayIn(language);
  const { columns, lines, isGrouped } = answer;
  const numeric = columns.filter((_, at) => lines.some(({ values }) => typeof values[at] === "number"));
  // A group's count is its last column, and is drawn only where nothing is summed.
  const drawn = (isGrouped && numeric.length > 1 ? numeric.slice(0, -1) : numeric).slice(0, MOST_CHARTS);
  if (drawn.length === 0) throw new InputError("show: a chart needs numbers. Give a number in fields, or a groupBy.");
  return drawn.map((column) => {
    const all = pointsOf(kind, answer, column);
    const points = all.slice(0, MOST_POINTS[kind]);
    const count = lines.length - all.length;
    const total = answer.total - count;
    const heading = answer.heading([column]);
    const notes = present([
      present([answer.title && heading, answer.source]).join(" · "),
      points.length < total && say("answer.first", { shown: points.length, total }),
      count > 0 && say("answer.withoutValue", { count }),
      !answer.whole && say("answer.shifting"),
    ]);
    const isWhole = points.every(({ value }) => Number.isInteger(value));
    const tick = (value: number): string =>
      isWhole && !Number.isInteger(value)
        ? ""
        : value.toLocaleString(language, { notation: "compact", maximumSignificantDigits: 4 });
    return { kind, title: answer.title ?? heading, notes, points, tick };
  });
}

/** On a line, dates and numbers take their true places, so that a gap between them shows. */
function pointsOf(kind: Drawing["kind"], { columns, lines }: Answer, column: Column): Point[] {
  const at = columns.indexOf(column);
  const dateAt = kind === "line" ? columns.findIndex(({ isDate }) => isDate) : -1;
  const along = (line: Line): unknown => (dateAt < 0 ? line.group : line.values[dateAt]);
  const points = lines.flatMap((line): Point[] => {
    const value = line.values[at];
    const label = dateAt < 0 ? line.name : (line.texts[dateAt] ?? "");
    const hasPlace = kind === "bar" || (along(line) !== null && (dateAt < 0 || along(line) !== undefined));
    if (typeof value !== "number" || !hasPlace) return [];
    return [{ label, value, text: line.texts[at] ?? "", x: placeOf(along(line)) }];
  });
  if (kind === "line" && points.every(({ x }) => x !== undefined)) {
    return points.sort((one, other) => (one.x ?? 0) - (other.x ?? 0));
  }
  return points.map((point) => ({ ...point, x: undefined }));
}

function placeOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  const time = typeof value === "string" && ISO_DATE.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}
