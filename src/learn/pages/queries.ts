import { plain, wordsOf } from "../../skills/names.ts";

export type Query = [name: string, value: string][];

const OPERATOR = /^(o|ops?|operators?|type|cond(ition)?|compar\w+|match|mode|predicate|p)$/;
const COLUMN = /^(col(umn)?|field|attr(ibute)?|key|by|in)$/;

export function withQuery(path: string, query: Query): string {
  return query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path;
}

export function isAmong(pair: Query[number], query: Query = []): boolean {
  return query.some((one) => Bun.deepEquals(one, pair));
}

export function without(query: Query, name: string): Query {
  return query.filter(([other]) => other !== name);
}

/** Whether a filter's name speaks of a field: `status__exact` and `post_status` of `status`. */
export function isAbout(filter: string, field: string): boolean {
  const stem = plain(field).replace(/ids?$/, "");
  return stem.length > 2 && plain(filter).includes(stem);
}

/** A filter that takes several parameters: the one that holds its value, and those that say how to compare it. */
export interface Compound {
  value: Query[number];
  companions: Query;
}

/**
 * Splits a query into its conditions. Parameters belong together where one's value is in the others' names
 * (`f[]=size&op[size]=is&v[size]=9`), or else where their names begin alike (`where[0][col]`, `where[0][val]`).
 * Undefined where a condition has no one value.
 */
export function compoundsOf(query: Query, fields: string[]): Compound[] | undefined {
  const subjects = query.map(([, value]) => value).filter((value) => /^[a-z]\w+$/i.test(value));
  const isIn = (name: string, subject: string): boolean => name.split(/[[\].]/).includes(subject);
  const subjectOf = ([name, value]: Query[number]): string | undefined =>
    subjects.find((one) => isIn(name, one) || (one === value && query.some(([other]) => isIn(other, one))));
  const stemOf = ([name]: Query[number]): string => /^.+(?=[[.]\w+\]?(\[\])?$)/.exec(name)?.[0] ?? "";

  const compounds: Compound[] = [];
  for (const [subject, pairs] of Map.groupBy(query, (pair) => subjectOf(pair) ?? stemOf(pair))) {
    const ownWords = (name: string): string[] => wordsOf(name.replace(subject, " "));
    const namesColumn = ([name, value]: Query[number]): boolean =>
      value === subject ||
      ownWords(name).some((word) => COLUMN.test(word)) ||
      fields.some((field) => plain(field) === plain(value));
    const others = pairs.filter((pair) => !namesColumn(pair));
    const values = others.filter(([name]) => !ownWords(name).some((word) => OPERATOR.test(word)));
    // An operator such as "is open" needs no value, and is then the one thing to choose.
    const [value, another] = values.length > 0 ? values : others;
    if (!value || another || new Map(pairs).size < pairs.length) return undefined;
    compounds.push({ value, companions: pairs.filter((pair) => pair !== value) });
  }
  return compounds;
}
