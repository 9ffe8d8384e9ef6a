import { and, eq, gt, lte } from "drizzle-orm";
import { type Clock, DAY } from "../clock.ts";
import { type Db, durably } from "../db/index.ts";
import { firstEdits } from "../db/schema/first-edits.ts";
import { sourceOf } from "../expressions/index.ts";
import type { Bundle, Jobs, Recipe } from "../jobs/index.ts";

const KEPT_FOR = DAY;

type FirstEdit = typeof firstEdits.$inferSelect;

interface Parts {
  jobs: Pick<Jobs, "list">;
  clock: Pick<Clock, "now">;
  db: Db;
}

/**
 * The edits that the agent made through a page in order to learn it. They were part of what the person asked for, so the
 * plan for the rest must not make them again, whatever the model writes.
 */
export class FirstEdits {
  constructor(private readonly parts: Parts) {}

  note(conversation: string, list: string, rows: FirstEdit["rows"]): void {
    const { db, clock } = this.parts;
    const at = clock.now();
    durably(db, () => {
      db.delete(firstEdits)
        .where(lte(firstEdits.at, at - KEPT_FOR))
        .run();
      db.insert(firstEdits).values({ conversation, list, rows, plans: [], at }).run();
    });
  }

  /** The bundle, with its recipe narrowed to leave out what was changed through the page. */
  without(conversation: string, bundle: Bundle): Bundle {
    const rows = this.#pending(conversation, bundle).flatMap((edit) => edit.rows);
    return { ...bundle, recipe: rows.reduce(withoutRow, bundle.recipe) };
  }

  /** Records a plan that left those edits out. Once it has written a row, a later plan may change any row. */
  planned(conversation: string, bundle: Bundle, job: string): void {
    const names = Object.keys({ ...bundle.recipe.set, ...bundle.recipe.add });
    for (const { id, rows, plans } of this.#pending(conversation, bundle)) {
      if (!rows.some(({ fields }) => fields.some((name) => names.includes(name)))) continue;
      this.parts.db
        .update(firstEdits)
        .set({ plans: [...plans, job] })
        .where(eq(firstEdits.id, id))
        .run();
    }
  }

  /** A conversation's edits of a plan's resource, where no job has yet written the other rows. */
  #pending(conversation: string, { resource }: Bundle): FirstEdit[] {
    if (!resource) return [];
    const { db, clock, jobs } = this.parts;
    const isMet = ({ plans }: FirstEdit): boolean =>
      jobs.list({ conversation }).some(({ id, counts }) => plans.includes(id) && counts.done > 0);
    const own = and(eq(firstEdits.conversation, conversation), eq(firstEdits.list, resource.list.skill));
    const recent = db
      .select()
      .from(firstEdits)
      .where(and(own, gt(firstEdits.at, clock.now() - KEPT_FOR)))
      .all();
    return recent.filter((edit) => !isMet(edit));
  }
}

/** The recipe, made to leave one row's edited fields as they are. */
function withoutRow(recipe: Recipe, { key, fields }: FirstEdit["rows"][number]): Recipe {
  const { where, set, add } = recipe;
  const names = Object.keys({ ...set, ...add });
  if (!names.some((name) => fields.includes(name))) return recipe;
  const isOther = `$string($key) != ${JSON.stringify(key)}`;
  if (names.every((name) => fields.includes(name))) {
    return { ...recipe, where: where ? `{% (${sourceOf(where)}) and ${isOther} %}` : `{% ${isOther} %}` };
  }
  // The row still needs the recipe's other changes.
  const spared = <Value>(
    values: Record<string, Value> | undefined,
    asItIs: (name: string) => string,
  ): Record<string, Value | string> | undefined =>
    values &&
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        fields.includes(name)
          ? `{% ${isOther} ? (${sourceOf(value) ?? JSON.stringify(value)}) : ${asItIs(name)} %}`
          : value,
      ]),
    );
  return { ...recipe, set: spared(set, (name) => `\`${name}\``), add: spared(add, () => "0") };
}
