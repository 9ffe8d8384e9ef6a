import { InputError } from "../../../errors.ts";
import { METHODS } from "../../format/api.ts";
import type { Parameter } from "../../format/parameter.ts";
import type { SkillInput } from "../../format/skill.ts";
import { claim, singular } from "../../names.ts";
import { idFrom, type Note } from "../conversion.ts";
import { pagingOf, withDistinctNames } from "../parameters.ts";
import { bodyOf, type ExampleBody } from "./body.ts";
import { headersOf } from "./headers.ts";
import { type Field, shapeOfValue, VARIABLE } from "./values.ts";

/** One request as a person saved it. `{{name}}` stands for a value that the file does not give. */
export interface Example {
  name?: string;
  description?: string;
  /** Begins the names of secrets. */
  owner?: string;
  method: string;
  baseUrl?: string;
  path: string;
  query: Field[];
  headers: Field[];
  body?: ExampleBody;
}

export function skillOfExample(example: Example, note: Note): SkillInput {
  const method = METHODS.find((one) => one === example.method.toUpperCase());
  if (!method) throw new InputError(`a skill's method is one of ${METHODS.join(", ")}`);
  const { path, parameters: inPath } = pathOf(example.path, method === "GET", note);
  if (method === "GET" && example.body?.kind === "text" && example.body.text.trim() !== "") {
    note("its body was left out: a browser sends none with a GET");
  }
  const { parameters: inHeaders, page, headers, auth } = headersOf(example, note);
  const { parameters: inBody, reads, operation, ...body } = bodyOf(method === "GET" ? undefined : example.body, note);
  const inQuery = queryOf(example.query, method === "GET" || reads === true, note);
  const paging = method === "GET" ? pagingOf(inQuery, note) : undefined;
  const title = operation ?? `${method.toLowerCase()} ${path.replace(/\{[^}]*\}/g, "")}`;
  return {
    id: example.name ? idFrom(example.name, title).toLowerCase() : idFrom(title, method),
    name: example.name,
    description: example.description || example.name || operation || `${method} ${path}`,
    api: { method, baseUrl: example.baseUrl, path, page, headers, auth, paging, ...body },
    parameters: withDistinctNames([...inPath, ...inQuery, ...inHeaders, ...inBody]),
    // GraphQL reports its errors inside a 200.
    response: { error: reads === undefined ? undefined : "$.errors[*].message" },
    meta: { riskLevel: reads ? "safe" : undefined },
  };
}

const ID = /^(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?=.*\d)[\w:%=-]{24,})(\.json)?$/i;

/** Variables and ids become parameters. A write never defaults to the row that the example changed. */
function pathOf(written: string, isRead: boolean, note: Note): { path: string; parameters: Parameter[] } {
  const parameters = new Map<string, Parameter>();
  const place = (name: string, rest: Partial<Parameter> = {}): string => {
    parameters.set(name, { type: "string", ...rest, name, location: "path", required: true });
    return `{${name}}`;
  };
  const segments = written.split("/");
  const path = segments.map((segment, at) => {
    const [, id, , extension = ""] = ID.exec(segment) ?? [];
    if (id === undefined || segment.includes("{{")) return segment.replace(VARIABLE, (_, name: string) => place(name));
    const last = !segments.slice(at + 1).some((later) => ID.test(later));
    const name = claim(
      new Set(parameters.keys()),
      last ? "id" : idFrom(`${singular(segments[at - 1] ?? "")} id`, "id"),
    );
    return place(name, shapeOfValue(name, id, isRead, note)) + extension;
  });
  return { path: path.join("/"), parameters: [...parameters.values()] };
}

const NAMES_A_ROW = /(^|[-_.[])(ids?|ID|sku|slug|uuid)\]?(\[\])?$|[a-z](Ids?|ID)$/;

function queryOf(fields: Field[], isRead: boolean, note: Note): Parameter[] {
  return [...Map.groupBy(fields, ({ name }) => name)].map(([name, [first, ...more]]) => {
    const value = more.length > 0 ? [first, ...more].map((field) => field?.value) : first?.value;
    const required = !isRead && !first?.disabled && (NAMES_A_ROW.test(name) || ID.test(first?.value ?? ""));
    const shape = shapeOfValue(name, value, !first?.disabled && !required, note);
    return { name, location: "query", required, ...shape, ...(more.length > 0 && { repeat: true }) };
  });
}
