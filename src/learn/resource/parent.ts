import { plain, singular, wordsOf } from "../../skills/names.ts";
import { type Condition, conditionsOf } from "../endpoints/conditions.ts";
import { isScalar, same } from "../values.ts";
import { matchByName, matchedValue } from "./matching.ts";
import type { Sighting } from "./pairing.ts";

/** The person filtered one list, opened a row of it, and edited a row of the list inside: a product's variant, say. */
export interface Parent {
  list: Sighting;
  /** What narrowed the inner list to that one row. */
  condition: Condition;
  /** Where an inner row holds its parent's id. */
  path: string[];
}

export function parentOf(inner: Sighting, earlier: Sighting[]): Parent | undefined {
  for (const condition of conditionsOf(inner.endpoint, inner.call)) {
    const { name, value } = condition;
    const noun = plain(name).match(/^(.+)id$/)?.[1];
    const match = isScalar(value) && matchByName([name], value, inner.row);
    if (!noun || !match || !same(matchedValue(inner.row, match), value)) continue;
    const list = earlier.find(
      ({ endpoint, call, row }) =>
        endpoint !== inner.endpoint &&
        call.records?.many &&
        same(row.id, value) &&
        nounOf(endpoint.title) === noun &&
        conditionsOf(endpoint, call).length > 0,
    );
    if (list) return { list, condition, path: match.path };
  }
  return undefined;
}

/** The kind of record that a list's title names: `product` for "List products". */
function nounOf(title: string): string {
  return wordsOf(title)
    .filter((word) => !/^(get|list|all|search|find)$/.test(word))
    .map(singular)
    .join("");
}
