import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Clock, DAY } from "../clock.ts";
import type { Home } from "../config/home.ts";
import { sourceOf } from "../expressions/index.ts";
import type { Bundle, Jobs, Recipe } from "../jobs/index.ts";
import type { Finding } from "../learn/lesson.ts";

const KEPT_FOR = DAY;

interface FirstEdit {
  conversation: string;
  at: number;
  /** The list skill of the resource, which no other site's resource shares. */
  list: string;
  rows: Finding["shown"];
  /** The plans that have left these rows out. */
  plans: string[];
}

interface Parts {
  jobs: Pick<Jobs, "list">;
  clock: Pick<Clock, "now">;
  home: Pick<Home, "root">;
}

/**
 * The edits that the agent made through a page in order to learn it. They were part of what the person asked for, so the
 * plan for the rest must not make them again, whatever the model writes. They are kept on disk, to outlast a restart.
 */
export class FirstEdits {
  readonly #file: string;

  constructor(private readonly parts: Parts) {
    this.#file = join(parts.home.root, "first-edits.json");
  }

  note(conversation: string, list: string, rows: Finding["shown"]): void {
    this.#save([...this.#load(), { conversation, at: this.parts.clock.now(), list, rows, plans: [] }]);
  }

  /** The bundle, with its recipe narrowed to leave out what was changed through the page. */
  without(conversation: string, bundle: Bundle): Bundle {
    const rows = this.#pending(this.#load(), conversation, bundle).flatMap((edit) => edit.rows);
    return { ...bundle, recipe: rows.reduce(withoutRow, bundle.recipe) };
  }

  /** Records a plan that left those edits out. Once it has written a row, a later plan may change any row. */
  planned(conversation: string, bundle: Bundle, job: string): void {
    const names = Object.keys({ ...bundle.recipe.set, ...bundle.recipe.add });
    const edits = this.#load();
    const spared = this.#pending(edits, conversation, bundle).filter(({ rows }) =>
      rows.some(({ fields }) => fields.some((name) => names.includes(name))),
    );
    for (const { plans } of spared) plans.push(job);
    if (spared.length > 0) this.#save(edits);
  }

  /** A conversation's edits of a plan's resource, where no job has yet written the other rows. */
  #pending(edits: FirstEdit[], conversation: string, { resource }: Bundle): FirstEdit[] {
    const isMet = ({ plans }: FirstEdit): boolean =>
      this.parts.jobs.list({ conversation }).some(({ id, counts }) => plans.includes(id) && counts.done > 0);
    return edits.filter(
      (edit) => edit.conversation === conversation && edit.list === resource?.list.skill && !isMet(edit),
    );
  }

  #load(): FirstEdit[] {
    const edits: FirstEdit[] = existsSync(this.#file) ? JSON.parse(readFileSync(this.#file, "utf8")) : [];
    return edits.filter(({ at }) => this.parts.clock.now() < at + KEPT_FOR);
  }

  #save(edits: FirstEdit[]): void {
    const draft = `${this.#file}.new`;
    writeFileSync(draft, JSON.stringify(edits), { mode: 0o600, flush: true });
    renameSync(draft, this.#file);
  }
}

/** The recipe, made to leave one row's edited fields as they are. */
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
