import type { Paging } from "../format/api.ts";
import type { Parameter } from "../format/parameter.ts";
import { plain } from "../names.ts";
import type { Note } from "./conversion.ts";

/**
 * Renames parameters that share a name, since arguments have one namespace: an `id` beside the path's becomes
 * `body_id`.
 */
export function withDistinctNames(parameters: readonly Parameter[]): Parameter[] {
  const pathFirst = parameters.toSorted((a, b) => Number(b.location === "path") - Number(a.location === "path"));
  return parameters.map((parameter) => {
    const { name, location } = parameter;
    const isFirst = pathFirst.find((other) => other.name === name) === parameter;
    return isFirst ? parameter : { ...parameter, name: `${location}_${name}`, sentAs: name };
  });
}

/**
 * Infers paging from a list's parameters where they leave no doubt, as of whether pages count from 0, and else warns.
 */
export function pagingOf(parameters: readonly Parameter[], note: Note): Paging | undefined {
  const named = (pattern: RegExp): Parameter | undefined =>
    parameters.find(({ name, location }) => location === "query" && pattern.test(plain(name)));
  const offset = named(/^(page)?offset$|^skip$/);
  const page = named(/^page(no|num|number)?$/);
  if (page && countsFromOne(page)) return { type: "page", param: page.name };
  if (page && countsFromZero(page)) return { type: "page", param: page.name, first: 0 };
  if (offset && (offset.type === "number" || String(offset.default) === "0"))
    return { type: "offset", param: offset.name };
  if (page ?? offset ?? named(/cursor|^(starting)?after$|(page|next)token$|^pageinfo$/)) {
    note("seems to be paged. Set api.paging, or a recipe is refused where there is a second page");
  }
  return undefined;
}

function countsFromOne({ validation, default: first, description = "" }: Parameter): boolean {
  const stated = validation?.min ?? first;
  if (stated !== undefined) return Number(stated) === 1;
  return /\b(1|one)[- ](based|indexed)|\b(start|begin)\w* (at|from|with) (1|one)\b/i.test(description);
}

/** Whether pages count from 0. A minimum of 0 does not show that, since many sites take page 0 for page 1. */
function countsFromZero({ default: first, description = "" }: Parameter): boolean {
  return first === 0 || /\b(0|zero)[- ](based|indexed)/i.test(description);
}

/** Headers that the browser sets by itself, and will not take from a script. */
export function isBrowserHeader(name: string): boolean {
  return /^(:|sec-|proxy-|if-(none-match|modified-since)$|accept-(charset|encoding|language)$|(host|origin|referer|user-agent|connection|content-length|cache-control|pragma|priority|dnt|te|authority|upgrade-insecure-requests)$)/i.test(
    name,
  );
}
