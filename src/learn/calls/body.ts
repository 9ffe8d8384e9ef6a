import type { Exchange } from "../../browser/traffic/index.ts";
import { isRecord } from "../../expressions/index.ts";
import { readJson } from "../../skills/json.ts";
import type { Fields } from "../values.ts";

export interface Body {
  encoding: "json" | "form" | "multipart";
  body: unknown;
}

/** The body of a recorded request. Undefined where a skill could not send it. */
export function bodyOf({ requestBody, requestHeaders }: Exchange): Body | undefined {
  const type = requestHeaders["content-type"] ?? "";
  if (type.includes("multipart/")) return multipartBody(requestBody, type);
  if (!requestBody) return { encoding: "json", body: undefined };
  const json = readJson(requestBody);
  if (isRecord(json) || Array.isArray(json)) return { encoding: "json", body: json };
  if (!type.includes("x-www-form-urlencoded")) return undefined;
  return { encoding: "form", body: formFields([...new URLSearchParams(requestBody)]) };
}

function multipartBody(text: string | undefined, type: string): Body | undefined {
  const boundary = type.match(/boundary="?([^";]+)/)?.[1];
  if (!text || !boundary || /; filename="[^"]/.test(text)) return undefined;
  const fields = text.split(`--${boundary}`).flatMap((part): [string, string][] => {
    const [, name, value = ""] = part.match(/name="([^"]*)".*?\r\n\r\n(.*)\r\n$/s) ?? [];
    return name && !part.includes('; filename=""') ? [[name, value]] : [];
  });
  return { encoding: "multipart", body: formFields(fields) };
}

/** A name that repeats, or ends in `[]`, is a list. */
export function formFields(fields: [string, string][]): Fields {
  return Object.fromEntries(
    [...Map.groupBy(fields, ([name]) => name)].map(([name, entries]) => {
      const values = entries.map(([, value]) => value);
      return [name, values.length > 1 || name.endsWith("[]") ? values : values[0]];
    }),
  );
}
