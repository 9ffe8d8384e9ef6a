import { PLACEHOLDER } from "../format/api.ts";

/** Undoes percent-encoding, and leaves a text as it is where that is malformed. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The values of a pattern's placeholders in a text, or undefined where it does not fit. */
function valuesIn(pattern: string, text: string, anything: string): [string, string][] | undefined {
  const parts = pattern.split(PLACEHOLDER);
  const source = parts.map((part, at) => (at % 2 ? `(${anything}+?)` : RegExp.escape(part))).join("");
  const match = new RegExp(`^${source}$`, "s").exec(text);
  return match?.slice(1).map((value, at) => [parts[2 * at + 1] ?? "", value]);
}

/**
 * What an address holds in place of each `{name}` of a pattern such as `/items/{id}/edit` or `/edit.php?item={id}`.
 * The address may have more query parameters than the pattern.
 */
export function matchLink(pattern: string, address: string): Record<string, string> | undefined {
  const url = URL.parse(address);
  const [path = "", query = ""] = pattern.split(/\?(.*)/s);
  const inPath = url && valuesIn(path, url.pathname, "[^/]");
  if (!inPath) return undefined;
  const values = inPath.map(([name, value]) => [name, decoded(value)]);
  for (const [name, wanted] of new URLSearchParams(query)) {
    const given = url.searchParams.get(name);
    const inQuery = given === null ? undefined : valuesIn(wanted, given, ".");
    if (!inQuery) return undefined;
    values.push(...inQuery);
  }
  return Object.fromEntries(values);
}
