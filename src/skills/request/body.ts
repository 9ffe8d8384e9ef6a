import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Skill } from "../format/skill.ts";
import { textOf } from "../json.ts";

/** A form's name and value. A "file" is a file control in which nothing was chosen. */
export type Entry = [name: string, value: string, kind?: "file"];

interface Body {
  text: string;
  contentType: string;
}

/** Encodes a body as the skill says. `statedType` is the skill's own Content-Type header, if it has one. */
export function encodeBody({ id, api }: Skill, value: unknown, statedType?: string): Body {
  if (api.encoding === "json") {
    const verbatim = typeof value === "string" && statedType !== undefined && !/json/i.test(statedType);
    return { text: verbatim ? value : JSON.stringify(value), contentType: statedType ?? "application/json" };
  }
  if (!isRecord(value)) throw new InputError(`${id}: a ${api.encoding} body must be an object of fields`);
  const fields = Object.entries(value).flatMap(([name, field]) => fieldsOf(name, field));
  const body = encodeEntries(fields, api.encoding === "multipart");
  return api.encoding === "form" && statedType ? { ...body, contentType: statedType } : body;
}

export function encodeEntries(entries: Entry[], isMultipart: boolean): Body {
  if (isMultipart) return multipart(entries);
  const text = String(new URLSearchParams(entries.map(([name, value]) => [name, value])));
  return { text, contentType: "application/x-www-form-urlencoded" };
}

/** Flattens a value into a form's fields: a list repeats its name, and an object's keys go in brackets. */
export function fieldsOf(name: string, value: unknown): [string, string][] {
  if (Array.isArray(value)) {
    // A form cannot hold an empty list, and leaving the field out would not clear it.
    if (value.length === 0) return [[name, ""]];
    return value.flatMap((item, at) => fieldsOf(isRecord(item) ? `${name}[${at}]` : name, item));
  }
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => fieldsOf(`${name}[${key}]`, inner));
  return [[name, textOf(value)]];
}

function multipart(fields: Entry[]): Body {
  // Derived from the content, so that no value can hold it and a repeated request is the same request.
  const boundary = `pincer${Bun.SHA256.hash(JSON.stringify(fields), "hex").slice(0, 32)}`;
  const parts = fields.map(([name, value, kind]) => {
    const file = kind ? '; filename=""\r\nContent-Type: application/octet-stream' : "";
    const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"${file}\r\n\r\n${value}\r\n`;
  });
  return { text: `${parts.join("")}--${boundary}--\r\n`, contentType: `multipart/form-data; boundary=${boundary}` };
}
