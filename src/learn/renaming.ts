import type { Skill } from "../skills/format/skill.ts";
import { claim, idOf } from "../skills/names.ts";
import type { Lesson } from "./lesson.ts";

interface Saved {
  skills: readonly Skill[];
  recipes: readonly { id: string }[];
  /** Ids that no skill may have. */
  reserved: readonly string[];
}

/** The lesson under other ids, wherever it speaks of them. */
export function renamed(lesson: Lesson, ids: ReadonlyMap<string, string>): Lesson {
  const swap = (text: string): string => text.replace(/\w+/g, (word) => ids.get(word) ?? word);
  const step = <Step extends { skill: string }>(one: Step): Step => ({ ...one, skill: swap(one.skill) });
  return {
    ...lesson,
    skills: lesson.skills.map((skill) => ({ ...skill, id: swap(skill.id), description: swap(skill.description) })),
    recipes: lesson.recipes.map((recipe) => ({
      ...recipe,
      id: swap(recipe.id),
      description: swap(recipe.description),
      inputs: recipe.inputs.map((input) => ({
        ...input,
        description: swap(input.description),
        from: input.from && step(input.from),
      })),
      source: step(recipe.source),
      read: recipe.read && step(recipe.read),
      action: step(recipe.action),
    })),
    notes: lesson.notes.map(swap),
    tried: Object.fromEntries(Object.entries(lesson.tried).map(([id, outcome]) => [swap(id), outcome])),
  };
}

/** Begins every id with `name`. Nothing saved is replaced, since recipes rely on it: a draft that differs is numbered. */
export function named(lesson: Lesson, wanted: string, saved: Saved): Lesson {
  const name = idOf(wanted) || lesson.name;
  const under = (id: string): string => (name + id.slice(lesson.name.length)).slice(0, 60);
  const taken = new Set([...saved.reserved, ...[...saved.skills, ...saved.recipes].map(({ id }) => id)]);
  const ids = new Map<string, string>();
  for (const skill of lesson.skills) {
    const id = under(skill.id);
    const same = saved.skills.find((one) => one.id.startsWith(id) && behaviourOf(one) === behaviourOf(skill));
    ids.set(skill.id, same && ![...ids.values()].includes(same.id) ? same.id : claim(taken, id));
  }
  for (const { id } of lesson.recipes) ids.set(id, claim(taken, under(id)));
  return { ...renamed(lesson, ids), name };
}

function behaviourOf({ api, parameters, response, meta, binding }: Skill): string {
  return JSON.stringify([api, parameters, response, meta, binding], (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
