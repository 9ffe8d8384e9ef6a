import { z } from "zod";
import { InputError, parseInput } from "../../errors.ts";
import { isExpression, isRecord } from "../../expressions/index.ts";
import { bindingMatches } from "../binding.ts";
import { checkSkill } from "./check.ts";
import { normalPattern } from "./host-pattern.ts";
import { idSchema, type Skill, skillSchema } from "./skill.ts";

export interface Toolkit {
  id: string;
  description: string;
}

export interface SkillFile {
  toolkit?: Toolkit;
  skills: Skill[];
  /** As they stand in the file: resources and recipes are checked by the layers above. */
  resources?: unknown[];
  recipes: unknown[];
  warnings: string[];
}

const toolkitSchema = z.object({
  $schema: z.string().optional(),
  id: idSchema,
  description: z.string().default(""),
  skills: z.array(z.unknown()).default([]),
  resources: z.array(z.unknown()).default([]),
  recipes: z.array(z.unknown()).default([]),
});

/** Reads one skill, an array of them, or a toolkit. One broken skill refuses them all. */
export function parseSkills(value: unknown, where: string): SkillFile {
  if (Array.isArray(value)) return { ...parseList(value, where), recipes: [] };
  if (!isRecord(value)) throw new InputError(`${where}: expected a skill, an array of skills or a toolkit.`);
  if (!("skills" in value || "recipes" in value || "resources" in value)) {
    return { ...parseList([value], where), recipes: [] };
  }
  // A file of resources alone needs no id, and is no toolkit.
  if (Object.keys(value).every((key) => ["resources", "description", "$schema"].includes(key))) {
    return {
      ...parseInput(toolkitSchema.pick({ resources: true }), value, where),
      skills: [],
      recipes: [],
      warnings: [],
    };
  }
  const parsed = parseInput(toolkitSchema, value, where);
  const { id, description, resources, recipes } = parsed;
  const { skills, warnings } = parseList(parsed.skills, where);
  const unused = unusedKeys(value, parsed).map((key) => `${id}: ${key} is not used`);
  return { toolkit: { id, description }, skills, resources, recipes, warnings: [...unused, ...warnings] };
}

function parseList(values: unknown[], where: string): Pick<SkillFile, "skills" | "warnings"> {
  const skills = new Map<string, Skill>();
  const warnings: string[] = [];
  for (const [at, value] of values.entries()) {
    const place = `${where}, skill ${isRecord(value) && typeof value.id === "string" ? value.id : at + 1}`;
    const skill = parseInput(skillSchema, value, place);
    checkSkill(skill, place);
    if (skills.has(skill.id)) throw new InputError(`${place}: id: is used twice`);
    skills.set(skill.id, skill);
    warnings.push(...warningsOf(value, skill).map((warning) => `${skill.id}: ${warning}`));
  }
  return { skills: [...skills.values()], warnings };
}

const writtenBinding = z.object({ binding: z.object({ hostPatterns: z.array(z.string()) }) });

function warningsOf(written: unknown, skill: Skill): string[] {
  const warnings = unusedKeys(written, skill).map((key) => `${key} is not used`);
  for (const pattern of writtenBinding.safeParse(written).data?.binding.hostPatterns ?? []) {
    if (!normalPattern(pattern)) warnings.push(`the host pattern "${pattern}" was dropped: a binding names its hosts`);
  }
  warnings.push(...unsentIn(skill));
  const { baseUrl } = skill.api;
  if (skill.binding.hostPatterns.length === 0) {
    warnings.push("cannot run until it has a host: set binding.hostPatterns, or import it with --base-url");
  } else if (baseUrl && !bindingMatches(skill, baseUrl)) {
    warnings.push(`cannot run until binding.hostPatterns matches ${new URL(baseUrl).hostname}`);
  }
  return warnings;
}

/** Warnings of a header or parameter that the skill declares, but will never send. */
function* unsentIn({ api, parameters }: Skill): Generator<string> {
  if (Object.keys(api.headers).some((name) => /^cookie$/i.test(name))) {
    yield "api.headers.Cookie is not sent: the browser sends its own cookies";
  }
  if (api.body === undefined) return;
  const expressions = expressionsIn([api.body, api.headers]).join(" ");
  // A lone $ is all the arguments.
  if (/\$(?![\p{L}_])/u.test(expressions)) return;
  for (const { name, location } of parameters) {
    if (location === "body" && !expressions.includes(name)) {
      yield `the parameter ${name} is not sent: no string of api.body is {% $${name} %}`;
    }
  }
}

function expressionsIn(template: unknown): string[] {
  if (typeof template === "object" && template !== null) return Object.values(template).flatMap(expressionsIn);
  return isExpression(template) ? [String(template)] : [];
}

/** The keys of a file that its schema does not know, such as misspelt ones. */
function unusedKeys(written: unknown, parsed: unknown, path = ""): string[] {
  if (written === parsed) return [];
  if (Array.isArray(written) && Array.isArray(parsed)) {
    return written.flatMap((item, at) => unusedKeys(item, parsed[at], `${path}[${at}]`));
  }
  if (!isRecord(written) || !isRecord(parsed)) return [];
  return Object.entries(written).flatMap(([key, value]) => {
    const field = path ? `${path}.${key}` : key;
    if (Object.hasOwn(parsed, key)) return unusedKeys(value, parsed[key], field);
    return key === "$schema" || value === undefined ? [] : [field];
  });
}
