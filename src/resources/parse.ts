import { InputError, messageOf, parseInput } from "../errors.ts";
import { checkPath, checkTemplate, checkVariables, dependenciesIn, isExpression } from "../expressions/index.ts";
import { parsePlace } from "../expressions/places.ts";
import { pagingParameter } from "../skills/format/api.ts";
import { isWrite, type Parameter, type Skill } from "../skills/index.ts";
import { suggestion } from "./hints.ts";
import { type FieldDefinition, type Resource, resourceSchema, type WriteCall } from "./schema.ts";
import { isList, isNumeric } from "./types.ts";

/** Every call of a resource, by its place in the file. */
export function callsOfResource(resource: Resource): [place: string, call: WriteCall][] {
  const ofFields = Object.entries(resource.fields).flatMap(([name, { choices }]): [string, WriteCall][] =>
    choices ? [[`fields.${name}.choices`, choices]] : [],
  );
  const ofRecords = (["list", "read", "update", "create", "delete"] as const).flatMap((verb) =>
    [resource[verb] ?? []]
      .flat()
      .map((call, at, all): [string, WriteCall] => [all.length > 1 ? `${verb}[${at}]` : verb, call]),
  );
  return [...ofRecords, ...ofFields];
}

/** The list's parameters that a recipe's `filter` may give: all but paging, and those that the resource fixes. */
export function filtersOf({ list }: Resource, { api, parameters }: Skill): Parameter[] {
  const paging = api.paging && pagingParameter(api.paging);
  return parameters.filter(({ name }) => name !== paging && !Object.hasOwn(list.args, name));
}

/** Parses and checks a resource. `where` names the file or tool that the resource came from. */
export function parseResource(value: unknown, where: string): Resource {
  const resource = parseInput(resourceSchema, value, where);
  const { key, label, fields } = resource;
  const templates: [string, unknown][] = [
    ["key", key],
    ["label", label],
  ];
  for (const [name, { currency, choices }] of Object.entries(fields)) {
    templates.push([`fields.${name}.currency`, currency], [`fields.${name}.choices`, choices]);
  }
  for (const [place, { args, batch, by, path }] of callsOfResource(resource)) {
    templates.push([`${place}.args`, args], [`${place}.batch`, batch], [`${place}.by`, by]);
    if (path !== undefined) checkPath(path, `${where}: ${place}.path`);
  }
  for (const [place, template] of templates) {
    checkTemplate(template, `${where}: ${place}`);
    checkVariables(template, `${where}: ${place}`, ["new"]);
  }
  const [problem] = problemsOf(resource);
  if (problem) throw new InputError(`${where}: ${problem}`);
  return resource;
}

function* problemsOf(resource: Resource): Generator<string> {
  const names = Object.keys(resource.fields);
  if (names.length === 0) yield "fields: needs at least one field";
  for (const [name, field] of Object.entries(resource.fields)) {
    for (const problem of fieldProblems(name, field)) yield `fields.${name}${problem}`;
  }
  for (const [place, { writes = names, args, batch }] of callsOfResource(resource)) {
    for (const name of writes) {
      if (!names.includes(name)) yield `${place}.writes: there is no field "${name}". ${suggestion(name, names)}`;
    }
    for (const { variable, names: path } of dependenciesIn([args, batch])) {
      const [name] = path;
      if (variable !== "new" || name === undefined) continue;
      if (!/^(update|create)/.test(place)) yield `${place}: only update and create have $new`;
      if (!names.includes(name)) yield `${place}: $new.${name} is not a field. ${suggestion(name, names)}`;
    }
  }
}

function* fieldProblems(name: string, { type, path, item, scale, currency }: FieldDefinition): Generator<string> {
  if (name.includes("`")) yield ": a name cannot hold a backtick";
  for (const [key, place] of Object.entries({ path, item })) {
    try {
      if (place !== undefined) parsePlace(place);
    } catch (error) {
      yield `.${key}: ${messageOf(error)}`;
    }
  }
  if (item !== undefined && !isList(type)) yield ".item: only a set or a list has one";
  if (scale !== undefined && !isNumeric(type)) yield ".scale: only money and numbers have one";
  if (currency === undefined) return;
  if (type !== "money") yield ".currency: only money has one";
  if (!isExpression(currency) && !/^[a-z]{3}$/i.test(currency)) yield ".currency: must be a code such as USD";
}

/** Checks that the resource's skills exist, their arguments fit, and only update, create and delete write. */
export function checkResource(resource: Resource, findSkill: (id: string) => Skill | undefined): void {
  for (const [place, call] of callsOfResource(resource)) {
    const [problem] = callProblems(place, call, findSkill(call.skill));
    if (problem) throw new InputError(`Resource ${resource.id}: ${place}.${problem}`);
  }
}

function* callProblems(place: string, { skill: id, args, batch }: WriteCall, skill?: Skill): Generator<string> {
  if (!skill) return yield `skill: there is no skill "${id}". Import it first, or choose another.`;
  if (!/^(update|create|delete)/.test(place) && isWrite(skill)) yield `skill: ${id} is not a safe read.`;
  const names = skill.parameters.map(({ name }) => name);
  for (const name of Object.keys(args)) {
    if (!names.includes(name)) yield `args.${name}: ${id} has no such parameter. ${suggestion(name, names)}`;
  }
  if (batch) {
    const lists = skill.parameters.flatMap(({ name, type = "array" }) => (type === "array" ? name : []));
    if (!lists.includes(batch.param)) {
      yield `batch.param: ${id} has no array parameter "${batch.param}". ${suggestion(batch.param, lists)}`;
    }
    if (Object.hasOwn(args, batch.param)) yield `args.${batch.param}: is filled by the batch.`;
  }
  // What a list requires beyond its args is a filter that each recipe must give.
  if (place === "list") return;
  for (const { name, required, default: fallback } of skill.parameters) {
    const given = Object.hasOwn(args, name) || name === batch?.param;
    if (required && fallback === undefined && !given) yield `args.${name}: is required by ${id}.`;
  }
}
