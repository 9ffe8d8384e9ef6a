import { isSheet, typeTable } from "../../datastore/index.ts";
import { queryPath, selectPath } from "../../expressions/index.ts";
import type { Extractor, Skill } from "../format/skill.ts";

/** The row or rows in a reply. */
export function recordsOf(skill: Skill, data: unknown, path?: string): unknown[] {
  return queryPath(plain(skill, data), path ?? skill.response.records ?? "$")
    .flat()
    .filter((record) => record !== null && record !== undefined);
}

/** What a caller sees of a reply: each extractor's value under its name or, with no extractors, all of it. */
export function extract(skill: Skill, reply: unknown): unknown {
  const { response } = skill;
  const data = plain(skill, reply);
  if (response.extractors.length === 0) return data;
  return Object.fromEntries(
    response.extractors.map(({ name, path, transform }) => [name, transformed(selectPath(data, path), transform)]),
  );
}

/** Paths see a csv reply as a list of objects. */
function plain({ response }: Skill, data: unknown): unknown {
  if (response.type !== "csv" || !isSheet(data)) return data;
  return typeTable(data, undefined).lines.map(({ values }) => values);
}

function transformed(value: unknown, transform: Extractor["transform"]): unknown {
  const list: unknown[] = Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
  switch (transform) {
    case undefined:
      return value ?? null;
    case "count":
      return list.length;
    case "first":
      return list[0] ?? null;
    case "last":
      return list.at(-1) ?? null;
    case "flatten":
      return list.flat(Infinity);
    case "unique":
      return [...new Map(list.map((item) => [JSON.stringify(item), item])).values()];
  }
}
