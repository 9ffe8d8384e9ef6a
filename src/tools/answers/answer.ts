import { maskField } from "../../config/mask.ts";
import { dependenciesIn, isExpression, render, sourceOf } from "../../expressions/index.ts";
import type { Bundle } from "../../jobs/index.ts";
import { moneyIn } from "../../messages/formats.ts";
import type { Language } from "../../messages/index.ts";
import { fieldsOf, type Resource } from "../../resources/index.ts";
import type { Selected } from "../../resources/query.ts";
import { FieldWords, hostOf, oneLine } from "../wording/index.ts";
import { rowName } from "../wording/names.ts";

type Values = Record<string, unknown>;

export interface AnswerRequest {
  fields?: string[];
  groupBy?: string;
  sum?: string[];
  title?: string;
  show?: "table" | "bar" | "line";
}

export interface Column {
  title: string;
  isDate: boolean;
}

export interface Line {
  name: string;
  /** What a group is of. */
  group?: unknown;
  /** The row's value in each column. */
  values: unknown[];
  texts: string[];
}

/** A query's result in a person's words, from which a table or a chart is made. */
export interface Answer {
  title?: string;
  /** Names a set of columns, where the model gave no title. */
  heading(columns: Column[]): string;
  /** How many records it covers, and on which site. */
  source: string;
  isGrouped: boolean;
  columns: Column[];
  lines: Line[];
  /** How many lines there would be with no limit. */
  total: number;
  whole: boolean;
}

export interface QueryResult {
  bundle: Bundle & { resource: Resource };
  site: string;
  selected: Selected[];
  /** False where the list kept changing while it was read. */
  whole: boolean;
  /** The records or groups to show, in order. */
  items: Values[];
  total: number;
  /** The fields that the query read. */
  used: string[];
}

const MOST_USUAL_COLUMNS = 4;

export const nameOfSum = (sum: string): string => sourceOf(sum)?.trim() ?? sum;

export async function answerOf(asked: AnswerRequest, result: QueryResult, language: Language): Promise<Answer> {
  const words = new FieldWords(result, language);
  const { groupBy, sum = [], title } = asked;
  const isSummary = Boolean(groupBy) || sum.length > 0;
  const known = await knownRecords(result);
  const { columns, lines } = (isSummary ? groupLines : recordLines)(asked, result, known, words);
  const group = groupBy && titleOf(groupBy, words);
  const heading = (some: Column[]): string => {
    const values = some.map((column) => column.title).join(words.say("list.comma"));
    return group ? words.say("answer.by", { values, group }) : values;
  };
  const site = hostOf(result.site);
  const source = words.say("answer.source", { records: words.records(result.selected.length), site });
  const { total, whole } = result;
  return { title: title && oneLine(title, 100), heading, source, isGrouped: isSummary, columns, lines, total, whole };
}

/** By key: a record's name, and the currency of each of its money fields. */
type KnownRecords = Map<string, { name: string; currencies: Map<string, string | undefined> }>;

async function knownRecords({ bundle: { resource }, selected }: QueryResult): Promise<KnownRecords> {
  const fields = fieldsOf(resource);
  const known: KnownRecords = new Map();
  for (const { key, record } of selected) {
    const label = await render(resource.label, record, {}).catch(() => undefined);
    const code = fields.find(({ definition }) => definition.unique)?.read(record);
    const currencies = new Map<string, string | undefined>();
    for (const field of fields.filter(({ definition }) => definition.type === "money")) {
      currencies.set(field.name, await field.currency(record).catch(() => undefined));
    }
    const name = rowName({ key, label: `${label ?? code ?? ""}`, code: code ? `${code}` : undefined });
    known.set(key, { name: maskField("label", name), currencies });
  }
  return known;
}

function recordLines(
  asked: AnswerRequest,
  { bundle: { resource }, items, used }: QueryResult,
  known: KnownRecords,
  words: FieldWords,
): Pick<Answer, "columns" | "lines"> {
  const inName = (name: string): boolean =>
    sourceOf(resource.label)?.trim() === (resource.fields[name]?.path ?? name) ||
    name === Object.keys(resource.fields).find((one) => resource.fields[one]?.unique);
  const others = (names: string[] = []): string[] => names.filter((name) => name !== "key" && !inName(name));
  const usual = others(Object.keys(resource.fields)).slice(0, MOST_USUAL_COLUMNS);
  const names = asked.fields?.length ? others(asked.fields) : others(used).length > 0 ? others(used) : usual;
  const columns = names.map((name) => {
    const type = resource.fields[name]?.type;
    return { title: words.title(name), isDate: type === "date" || type === "datetime" };
  });
  const lines = items.map((item) => {
    const record = known.get(`${item.key}`);
    const texts = names.map((name) => words.value(name, item[name], record?.currencies.get(name)));
    return { name: record?.name ?? `${item.key}`, values: names.map((name) => maskField(name, item[name])), texts };
  });
  return { columns, lines };
}

function groupLines(
  { groupBy, sum = [] }: AnswerRequest,
  { bundle: { resource }, items }: QueryResult,
  known: KnownRecords,
  words: FieldWords,
): Pick<Answer, "columns" | "lines"> {
  const sums = sum.map((one) => {
    // Only a product with one amount in it, such as price * stock, is sure to be money.
    const factors = nameOfSum(one).split(/\s*\*\s*/);
    const [money, second] = factors.filter((name) => resource.fields[name]?.type === "money");
    const [currency, other] = new Set(known.values().map(({ currencies }) => currencies.get(money ?? "")));
    const isMoney = money !== undefined && !second;
    const text = (value: number): string =>
      isMoney ? moneyIn(words.language, value, other ? undefined : currency) : value.toLocaleString(words.language);
    return { name: nameOfSum(one), title: words.say("answer.sum", { field: titleOf(one, words) }), text };
  });
  const text = (value: number): string => value.toLocaleString(words.language);
  const all = [...sums, { name: "count", title: words.say("answer.count"), text }];
  const lines = items.map((item) => ({
    name: groupBy ? words.value(nameOfSum(groupBy), item.group) : words.say("answer.total"),
    group: item.group,
    values: all.map(({ name }) => item[name]),
    texts: all.map(({ name, text }) => text(Number(item[name]))),
  }));
  return { columns: all.map(({ title }) => ({ title, isDate: false })), lines };
}

/** A field's title. An expression is named by its arithmetic where it is only that, and else by the fields it reads. */
function titleOf(fieldOrExpression: string, words: FieldWords): string {
  if (!isExpression(fieldOrExpression)) return words.title(fieldOrExpression);
  const source = nameOfSum(fieldOrExpression);
  if (/^[\w\s.*/+()-]+$/.test(source)) return source.replace(/\w+/g, (name) => words.title(name)).replaceAll("*", "×");
  const names = dependenciesIn(fieldOrExpression).flatMap(({ names: [name], variable }) =>
    variable || !name ? [] : words.title(name),
  );
  return [...new Set(names)].join(words.say("list.comma"));
}
