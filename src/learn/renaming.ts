import type { Resource, ResourceInput } from "../resources/index.ts";
import type { Skill } from "../skills/format/skill.ts";
import { claim, idOf } from "../skills/names.ts";
import type { Lesson } from "./lesson.ts";

interface Saved {
  skills: readonly Skill[];
  recipes: readonly { id: string }[];
  /** The resources in a toolkit. */
  resourcesIn(toolkit: string): readonly Resource[];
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
    resources: lesson.resources.map(({ list, read, update, create, delete: remove, ...rest }) => ({
      ...rest,
      list: step(list),
      ...(read && { read: step(read) }),
      ...(update && { update: [update].flat().map(step) }),
      ...(create && { create: [create].flat().map(step) }),
      ...(remove && { delete: step(remove) }),
    })),
    recipes: lesson.recipes.map((recipe) => ({
      ...recipe,
      id: swap(recipe.id),
      inputs: recipe.inputs.map((input) => ({ ...input, from: input.from && step(input.from) })),
    })),
    notes: lesson.notes.map((note) => (typeof note === "string" ? swap(note) : note)),
    tried: Object.fromEntries(Object.entries(lesson.tried).map(([id, outcome]) => [swap(id), outcome])),
  };
}

/** Begins every id with `name`. No saved skill or recipe is replaced, since others rely on it: a draft that differs is numbered. */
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
  const fresh = renamed(lesson, ids);
  const known = saved.resourcesIn(toolkitOf(name));
  const free = new Set(known.map(({ id }) => id));
  const resources = fresh.resources.map((resource) => {
    const isOnSite = ({ list }: Resource): boolean =>
      saved.skills.find(({ id }) => id === list.skill)?.api.baseUrl === lesson.site;
    const earlier = known.find((one) => new RegExp(`^${resource.id}\\d*$`).test(one.id) && isOnSite(one));
    return earlier ? relearned(earlier, resource) : { ...resource, id: claim(free, resource.id) };
  });
  const recipes = fresh.recipes.map((recipe, at) => ({ ...recipe, resource: resources[at]?.id ?? recipe.resource }));
  return { ...fresh, resources, recipes, name };
}

export function toolkitOf(name: string): string {
  return `${name}_learned`;
}

/**
 * A resource that is learned again takes the place of the earlier one, so that its recipes go on working. While the site
 * gives its records as before, the writes that were shown only then are kept.
 */
function relearned(earlier: Resource, resource: ResourceInput): ResourceInput {
  if (earlier.read?.skill !== resource.read?.skill || earlier.key !== resource.key)
    return { ...resource, id: earlier.id };
  const updates = [resource.update ?? []].flat();
  const written = updates.flatMap(({ writes = [] }) => writes);
  const others = (earlier.update ?? []).filter(({ writes }) => writes?.every((name) => !written.includes(name)));
  const create = resource.create ?? earlier.create;
  const kept = [...others, ...(resource.create ? [] : (earlier.create ?? []))].flatMap(({ writes = [] }) => writes);
  const fields = Object.entries(earlier.fields).filter(([name]) => kept.includes(name) && !written.includes(name));
  return {
    ...resource,
    id: earlier.id,
    fields: { ...resource.fields, ...Object.fromEntries(fields) },
    update: [...updates, ...others],
    create,
    delete: resource.delete ?? earlier.delete,
  };
}

function behaviourOf({ api, parameters, response, html, meta, binding }: Skill): string {
  return JSON.stringify([api, parameters, response, html, meta, binding], (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
