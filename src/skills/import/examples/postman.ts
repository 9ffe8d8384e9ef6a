import { z } from "zod";
import { parseInput } from "../../../errors.ts";
import { type Conversion, type Note, type Operation, shortDescription, toolkitIdFrom } from "../conversion.ts";
import { isSecret } from "../secrets.ts";
import { type ExampleBody, jsonInExample } from "./body.ts";
import { type Example, skillOfExample } from "./example.ts";
import { type Field, fieldsIn, VARIABLE } from "./values.ts";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String).catch("");
const description = z.union([z.object({ content: text }).transform(({ content }) => content), text]);
const pairs = z.array(z.object({ key: text, value: text, type: text, disabled: z.boolean().catch(false) })).catch([]);
const auth = z.object({ type: text, apikey: pairs }).nullish();
const joined = (separator: string) => z.union([z.array(text).transform((parts) => parts.join(separator)), text]);

const groupSchema = z.object({
  name: text,
  info: z.object({ name: text, description }).optional(),
  item: z.array(z.unknown()).optional(),
  request: z.unknown().optional(),
  variable: pairs,
  event: z.array(z.unknown()).catch([]),
  auth,
});

const requestSchema = z.object({
  method: z.string().default("GET"),
  description,
  url: z.preprocess(
    (url) => (typeof url === "string" ? { raw: url } : url),
    z.object({ raw: text, protocol: text, host: joined("."), port: text, path: joined("/"), query: pairs }),
  ),
  header: pairs,
  auth,
  body: z
    .object({
      mode: text,
      raw: text,
      urlencoded: pairs,
      formdata: pairs,
      options: z
        .object({ raw: z.object({ language: text }) })
        .optional()
        .catch(undefined),
      graphql: z.object({ query: text, variables: text }).optional(),
    })
    .nullish(),
});

type Request = z.output<typeof requestSchema>;

/** What a request takes over from the folders around it. */
interface Scope {
  owner: string;
  variables: Map<string, string>;
  /** The variables that held a secret. */
  dropped: string[];
  auth?: z.output<typeof auth>;
  scripted: boolean;
}

export function readPostman(collection: unknown, where: string): Conversion {
  const { name = "", description: about } = parseInput(groupSchema, collection, where).info ?? {};
  const toolkit = { id: toolkitIdFrom(name, "postman"), description: shortDescription(name, about) };
  return {
    toolkit,
    operations: operationsIn(
      collection,
      { owner: toolkit.id, variables: new Map(), dropped: [], scripted: false },
      where,
    ),
  };
}

function operationsIn(node: unknown, outer: Scope, where: string): Operation[] {
  const group = parseInput(groupSchema, node, where);
  const { given = [], secret = [] } = Object.groupBy(
    group.variable.filter(({ value, disabled }) => value && !disabled),
    ({ key, value, type }) => (type === "secret" || (!isAddress(value) && isSecret(key, value)) ? "secret" : "given"),
  );
  const scope: Scope = {
    owner: outer.owner,
    variables: new Map([...outer.variables, ...given.map(({ key, value }) => [key, value] as const)]),
    dropped: [...outer.dropped, ...secret.map(({ key }) => key)],
    auth: group.auth?.type === "inherit" ? outer.auth : (group.auth ?? outer.auth),
    scripted: outer.scripted || group.event.length > 0,
  };
  if (group.item) return group.item.flatMap((item) => operationsIn(item, scope, where));
  const written = typeof group.request === "string" ? { url: group.request } : group.request;
  const convert: Operation["convert"] = (note) => {
    if (scope.scripted) note("Postman's scripts are not run");
    for (const key of scope.dropped) note(`the value of the variable ${key} was dropped, as it may be a secret`);
    const request = parseInput(requestSchema, written, "its request");
    return skillOfExample({ ...exampleOf(request, scope, note), name: group.name || undefined }, note);
  };
  return [{ name: group.name, convert }];
}

/** Whether a value is an address with no secret in it. Its host is not judged, as it may look as random as a key. */
function isAddress(value: string): boolean {
  const url = URL.parse(value);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !isSecret("", url.pathname + url.search);
}

/** Variables that place the API, such as its version. The others in a path name a row, and become parameters. */
const PLACES_THE_API = /version|prefix|base|path|^(v|api)$/i;

function exampleOf(request: Request, scope: Scope, note: Note): Example {
  const fill = (value: string): string =>
    value.replace(VARIABLE, (whole, name: string) => scope.variables.get(name) ?? whole);
  const fields = (list: Request["header"]): Field[] =>
    list.filter(({ key }) => key).map(({ key, value, disabled }) => ({ name: key, value: fill(value), disabled }));
  const { raw, protocol, host, port, path, query } = request.url;
  const address = raw || `${protocol && `${protocol}://`}${host}${port && `:${port}`}/${path}`;
  const [, base = "", route = "", search = ""] = /^((?:\w+:\/\/)?[^/?]*)([^?#]*)\??([^#]*)/.exec(address) ?? [];
  const headers = [
    ...fields(request.header),
    ...authHeader(request.auth?.type === "inherit" ? scope.auth : (request.auth ?? scope.auth), note),
  ];
  const contentType = headers.find(({ name }) => /^content-type$/i.test(name))?.value;
  return {
    owner: scope.owner,
    description: shortDescription(request.description),
    method: request.method,
    baseUrl: baseUrlOf(fill(fill(base)), note),
    path: route
      .replace(VARIABLE, (whole, name: string) => (PLACES_THE_API.test(name) ? fill(whole) : whole))
      .replace(/(?<=\/):(\w+)|(?<!\{)\{(\w+)\}(?!\})/g, "{{$1$2}}"),
    query: query.length > 0 ? fields(query) : fieldsIn(fill(search)),
    headers,
    body: request.body ? bodyOf(request.body, fields, contentType) : undefined,
  };
}

function baseUrlOf(base: string, note: Note): string | undefined {
  if (base === "" || base.includes("{{")) return undefined;
  const url = URL.parse(base.includes("://") ? base : `https://${base}`);
  if (url?.username) note("the login in its address was dropped, as it is a secret");
  return url ? url.origin + url.pathname.replace(/\/$/, "") : base;
}

/** Postman's own kinds of login, as the header that each would send. */
function authHeader(login: Scope["auth"], note: Note): Field[] {
  const setting = (name: string): string | undefined => login?.apikey.find(({ key }) => key === name)?.value;
  const name = login?.type === "apikey" && setting("in") !== "query" ? setting("key") : undefined;
  if (name) return [{ name, value: "", secret: true }];
  if (login?.type === "basic") return [{ name: "Authorization", value: "Basic " }];
  if (/^(bearer|oauth2|jwt)$/.test(login?.type ?? "")) return [{ name: "Authorization", value: "Bearer " }];
  if (login?.type && login.type !== "noauth")
    note(`its ${login.type} login was dropped: a secret goes only in a header`);
  return [];
}

function bodyOf(
  body: NonNullable<Request["body"]>,
  fields: (list: Request["header"]) => Field[],
  contentType?: string,
): ExampleBody {
  const { mode, formdata, graphql } = body;
  if (mode === "file" || formdata.some(({ type, disabled }) => type === "file" && !disabled)) return { kind: "file" };
  if (mode === "urlencoded") return { kind: "form", fields: fields(body.urlencoded) };
  if (mode === "formdata") return { kind: "multipart", fields: fields(formdata) };
  // Postman adds the Content-Type that goes with the language chosen in its editor.
  const implied = body.options?.raw.language === "json" ? "application/json" : undefined;
  if (mode !== "graphql" || !graphql) return { kind: "text", text: body.raw, contentType: contentType ?? implied };
  const variables = jsonInExample(graphql.variables);
  return { kind: "text", text: JSON.stringify({ query: graphql.query, variables }) };
}
