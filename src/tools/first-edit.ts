import { type Clock, HOUR } from "../clock.ts";
import { sourceOf } from "../expressions/index.ts";
import type { Bundle, Jobs, Recipe } from "../jobs/index.ts";
import type { Finding } from "../learn/lesson.ts";

const KEPT_FOR = 24 * HOUR;

interface FirstEdit {
  at: number;
  /** The list skill of the resource, which no other site's resource shares. */
  list: string;
  rows: Finding["shown"];
  /** The plans that have left these rows out. */
  plans: string[];
}

/**
 * The edits that the agent made through a page in order to learn it. They were part of what the person asked for, so the
 * plan for the rest must not make them again, whatever the model writes.
 */
export class FirstEdits {
  readonly #byConversation = new Map<string, FirstEdit[]>();

  constructor(private readonly parts: { jobs: Jobs; clock: Clock }) {}

  note(conversation: string, list: string, rows: Finding["shown"]): void {
    const made = { at: this.parts.clock.now(), list, rows, plans: [] };
    this.#byConversation.set(conversation, [...this.#outstanding(conversation), made]);
  }

  /** The bundle, with its recipe narrowed to leave out what was changed through the page. */
  without(conversation: string, bundle: Bundle): Bundle {
    const rows = this.#madeOn(conversation, bundle).flatMap((made) => made.rows);
    return { ...bundle, recipe: rows.reduce(withoutRow, bundle.recipe) };
  }

  /** Notes a plan for the rest. Once it has written a row the request is met, and a later plan may change any row. */
  planned(conversation: string, bundle: Bundle, job: string): void {
    const names = Object.keys({ ...bundle.recipe.set, ...bundle.recipe.add });
    for (const { rows, plans } of this.#madeOn(conversation, bundle)) {
      if (rows.some(({ fields }) => fields.some((name) => names.includes(name)))) plans.push(job);
    }
  }

  #madeOn(conversation: string, { resource }: Bundle): FirstEdit[] {
    return this.#outstanding(conversation).filter(({ list }) => list === resource?.list.skill);
  }

  #outstanding(conversation: string): FirstEdit[] {
    const { jobs, clock } = this.parts;
    const isMet = ({ plans }: FirstEdit): boolean =>
      jobs.list({ conversation }).some(({ id, counts }) => plans.includes(id) && counts.done > 0);
    return (this.#byConversation.get(conversation) ?? []).filter(
      (made) => clock.now() < made.at + KEPT_FOR && !isMet(made),
    );
  }
}

/** The recipe, changed so that it leaves these fields of this row as they are. */
function withoutRow(recipe: Recipe, { key, fields }: Finding["shown"][number]): Recipe {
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
