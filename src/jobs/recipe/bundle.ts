import { InputError } from "../../errors.ts";
import type { Resource, RowCall } from "../../resources/index.ts";
import { isWrite, type Skill, siteOf } from "../../skills/index.ts";
import { templateOf } from "./arguments.ts";
import { allCallsOf, operationOf } from "./operation.ts";
import { type Call, callsOf, type Recipe } from "./schema.ts";

/** A recipe with copies of its skills, each bound to a site: later edits to either do not reach it. */
export interface Bundle {
  recipe: Recipe;
  /** What its jobs are called, in place of the recipe's id. */
  title?: string;
  resource?: Resource;
  /** Its rows come from the edits in a spreadsheet, and not from evaluating the recipe. */
  imports?: { create: boolean };
  skills: Skill[];
}

type FindSkill = (id: string) => Skill | undefined;

/** Checks that the recipe's skills exist, their arguments fit, and only the action writes. */
export function checkRecipe(recipe: Recipe, findSkill: FindSkill): void {
  for (const [place, call] of callsOf(recipe)) {
    const problem = problemOf(place, call, findSkill(call.skill));
    if (problem) throw new InputError(`Recipe ${recipe.id}: ${place}.${problem}`);
  }
}

function problemOf(place: string, call: RowCall, skill: Skill | undefined): string | undefined {
  if (!skill) return `skill: there is no skill "${call.skill}". Import it first, or choose another.`;
  if (place !== "action" && isWrite(skill)) return `skill: ${skill.id} is not a safe read. Only the action may write.`;
  const names = skill.parameters.map(({ name }) => name);
  const { batch } = call;
  const list = skill.parameters.find(({ name, type = "array" }) => name === batch?.param && type === "array");
  if (batch && !list) return `batch.param: ${skill.id} has no array parameter "${batch.param}".`;
  if (batch && Object.hasOwn(call.args, batch.param)) return `args.${batch.param}: is filled by the batch.`;
  const extra = Object.keys(call.args).find((name) => !names.includes(name));
  if (extra) return `args.${extra}: ${skill.id} has no such parameter. It takes: ${names.join(", ") || "none"}.`;
  const pagingParameter = skill.api.paging?.param;
  const missing = skill.parameters.find(
    (parameter) =>
      parameter.required &&
      parameter.default === undefined &&
      parameter.name !== pagingParameter &&
      !Object.hasOwn(templateOf(call), parameter.name),
  );
  return missing && `args.${missing.name}: is required by ${skill.id}.`;
}

/** Bundles a recipe with its skills. `currentUrl` gives the site of skills that have no `baseUrl`. */
export function bundleOf(recipe: Recipe, findSkill: FindSkill, currentUrl?: string, resource?: Resource): Bundle {
  checkRecipe(recipe, findSkill);
  if (recipe.resource !== undefined && !resource) throw new InputError(`There is no resource "${recipe.resource}".`);
  const ids = new Set(allCallsOf({ recipe, resource }).map(({ skill }) => skill));
  const skills = [...ids].flatMap((id) => findSkill(id) ?? []);
  return { recipe, resource, skills: skills.map((skill) => boundTo(skill, siteOf(skill, currentUrl))) };
}

export function boundTo(skill: Skill, site: string): Skill {
  return { ...skill, api: { ...skill.api, baseUrl: skill.api.baseUrl ?? site } };
}

export function skillOf({ skills }: Bundle, call: Call): Skill {
  const skill = skills.find(({ id }) => id === call.skill);
  if (!skill) throw new InputError(`The recipe comes without its skill "${call.skill}".`);
  return skill;
}

/** The site that the recipe writes to, or else the first that it reads. Empty if it uses none. */
export function siteOfBundle(bundle: Bundle): string {
  const call = operationOf(bundle).action ?? allCallsOf(bundle)[0];
  return call ? siteOf(skillOf(bundle, call)) : "";
}
