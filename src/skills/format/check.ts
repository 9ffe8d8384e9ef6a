import { InputError } from "../../errors.ts";
import { checkPath, checkPattern, checkTemplate } from "../../expressions/index.ts";
import { HEADER_NAME, placeholdersOf } from "./api.ts";
import { shapesIn } from "./parameter.ts";
import type { Skill } from "./skill.ts";

/** Refuses a skill whose fields are each well formed but do not work, alone or together. */
export function checkSkill(skill: Skill, where: string): void {
  const { api, parameters } = skill;
  checkTemplate(api.body, `${where}: api.body`);
  checkTemplate(api.headers, `${where}: api.headers`);
  for (const [field, path] of jsonPathsOf(skill)) if (path !== undefined) checkPath(path, `${where}: ${field}`);
  for (const [at, parameter] of parameters.entries()) {
    for (const { validation } of shapesIn(parameter)) {
      if (validation?.pattern) checkPattern(validation.pattern, `${where}: parameters[${at}].validation.pattern`);
    }
  }
  const [problem] = contradictionsOf(skill);
  if (problem) throw new InputError(`${where}: ${problem}`);
}

function jsonPathsOf({ api, response }: Skill): [field: string, path: string | undefined][] {
  type Entry = [string, string | undefined];
  const markers = ["records", "error", "loggedOut", "throttled", "conflict"] as const;
  return [
    ...(["next", "total", "items"] as const).map((key): Entry => [`api.paging.${key}`, api.paging?.[key]]),
    ...markers.map((key): Entry => [`response.${key}`, response[key]]),
    ...response.extractors.map(({ path }, at): Entry => [`response.extractors[${at}].path`, path]),
  ];
}

function* contradictionsOf({ api, parameters, html }: Skill): Generator<string> {
  const placeholders = placeholdersOf(api.path);
  for (const placeholder of placeholders) {
    if (!parameters.some(({ name }) => name === placeholder)) yield `api.path: {${placeholder}} is not a parameter`;
  }
  if (api.method === "GET" && api.body !== undefined) yield "api.body: a GET has no body";
  for (const [name, { in: place = "header" }] of Object.entries(api.auth)) {
    if (place === "header" && !HEADER_NAME.test(name)) yield `api.auth.${name}: is not a header name`;
    if (place === "body" && api.method === "GET") yield `api.auth.${name}.in: a GET has no body; use "query"`;
  }
  if (html?.form && api.method !== "GET" && api.method !== "POST")
    yield "api.method: a form is read with GET, or posted";
  if (html?.form && api.body !== undefined) yield "api.body: a form makes its own body. Give parameters instead";
  for (const [at, { name, sentAs, location }] of parameters.entries()) {
    const field = `parameters[${at}]`;
    if (parameters.findIndex((other) => other.name === name) < at) yield `${field}.name: "${name}" is declared twice`;
    if (location === "path" && !placeholders.includes(name)) yield `${field}: api.path has no {${name}}`;
    if (name === "__proto__") yield `${field}.name: cannot be __proto__`;
    if (location === "body" && api.method === "GET") yield `${field}.location: a GET has no body; use "query"`;
    if (location === "header" && !HEADER_NAME.test(sentAs ?? name)) yield `${field}.name: is not a header name`;
  }
}
