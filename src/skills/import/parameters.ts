import type { Parameter } from "../format/parameter.ts";

/** Arguments share one namespace, so where an `id` is both in the path and in the body, the later is renamed. */
export function withDistinctNames(parameters: readonly Parameter[]): Parameter[] {
  const pathFirst = parameters.toSorted((a, b) => Number(b.location === "path") - Number(a.location === "path"));
  return parameters.map((parameter) => {
    const { name, location } = parameter;
    const isFirst = pathFirst.find((other) => other.name === name) === parameter;
    return isFirst ? parameter : { ...parameter, name: `${location}_${name}`, sentAs: name };
  });
}

/** Headers that the browser sets by itself, and will not take from a script. */
export function isBrowserHeader(name: string): boolean {
  return /^(:|sec-|proxy-|if-(none-match|modified-since)$|accept-(charset|encoding|language)$|(host|origin|referer|user-agent|connection|content-length|cache-control|pragma|priority|dnt|te|authority|upgrade-insecure-requests)$)/i.test(
    name,
  );
}

export const ENCODINGS = [
  ["json", /json|\*\/\*/i],
  ["form", /x-www-form-urlencoded/i],
  ["multipart", /multipart\/form-data/i],
] as const;
