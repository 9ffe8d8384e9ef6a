import type { FieldSummary, LargestChange, Preview } from "../job.ts";
import type { Entry } from "../journal/rows.ts";
import { fieldNames } from "../recipe/change.ts";
import type { Recipe } from "../recipe/schema.ts";
import { distance, sameValue } from "../recipe/values.ts";

/** What each field does over all the rows that are not skipped, and the number that moves furthest. */
export function summarise(recipe: Recipe, rows: Iterable<Entry>): Pick<Preview, "fields" | "largest"> {
  const fields = fieldNames(recipe).map(
    (name): FieldSummary => ({ name, kind: Object.hasOwn(recipe.add ?? {}, name) ? "add" : "set", rows: 0 }),
  );
  let largest: LargestChange | undefined;
  let first = true;
  for (const row of rows) {
    if (row.state === "skipped") continue;
    for (const field of fields) {
      const [before, after] = [row.before[field.name], row.after[field.name]];
      const value = field.kind === "add" ? row.add?.[field.name] : after;
      field.same = first || Bun.deepEquals(field.same, value) ? value : undefined;
      if (sameValue(before, after)) continue;
      field.rows++;
      const size = distance(before, after) ?? 0;
      if (size > (largest?.size ?? 0))
        largest = { key: row.key, label: row.label, field: field.name, before, after, size };
    }
    first = false;
  }
  return { fields, largest };
}
