import type { Job, Row } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import type { Effect } from "../recipe/operation.ts";
import type { Recipe } from "../recipe/schema.ts";
import { distance } from "../recipe/values.ts";
import { type FieldSummary, FieldTally } from "./field-tally.ts";

export interface LargestChange {
  key: string;
  label: string;
  field: string;
  before: unknown;
  after: unknown;
  size: number;
}

/** A plan as a whole, without its skipped rows. */
export interface Summary {
  /** What happens to each field in the rows that are updated. */
  fields: FieldSummary[];
  /** The number that moves furthest. */
  largest?: LargestChange;
  /** How many rows have each effect. Absent in the jobs of release 0.1, which only update. */
  effects?: Record<Effect, number>;
}

export function effectOf({ op }: Pick<Row, "op">): Effect {
  return op ?? "update";
}

/** Sums up a job's rows as they now stand, for its card. */
export function saveSummary(journal: Journal, { id, bundle }: Job): void {
  journal.setPart(id, "summary", summarise(bundle.recipe, journal.rows.entries(numberOfJob(id))));
}

export function summarise(recipe: Pick<Recipe, "add" | "set">, rows: Iterable<Entry>): Summary {
  const tallies = new Map<string, FieldTally>();
  const tallyOf = (name: string): FieldTally => {
    const tally = tallies.get(name) ?? new FieldTally(name, Object.hasOwn(recipe.add ?? {}, name) ? "add" : "set");
    tallies.set(name, tally);
    return tally;
  };
  for (const name of Object.keys({ ...recipe.add, ...recipe.set })) tallyOf(name);
  const effects = { update: 0, create: 0, delete: 0 };
  let largest: LargestChange | undefined;
  for (const row of rows) {
    if (row.state === "skipped") continue;
    const effect = effectOf(row);
    effects[effect]++;
    for (const [field, after] of Object.entries(row.after)) {
      const before = row.before[field];
      if (effect === "create") tallyOf(field).takeNew(row, after);
      else if (tallyOf(field).take(row, before, after)) {
        const size = distance(before, after) ?? 0;
        if (size > (largest?.size ?? 0)) largest = { key: row.key, label: row.label, field, before, after, size };
      }
    }
  }
  return { fields: Array.from(tallies.values(), (tally) => tally.summary()), largest, effects };
}
