import { expect, test } from "bun:test";
import {
  bindingMatches,
  isWrite,
  needsApproval,
  parametersSchema,
  parseSkills,
  riskOf,
  siteOf,
  withoutWaivers,
} from "../../../src/skills/index.ts";
import { skillWith } from "../../support/skills.ts";

const written = (api = {}, rest = {}) => ({
  id: "one",
  api: { method: "GET", baseUrl: "https://shop.example.com", path: "/", ...api },
  ...rest,
});
const warningsOf = (api: object, rest = {}) => parseSkills(written(api, rest), "a.json").warnings;

test("a file holds one skill, an array of them, or a toolkit", () => {
  const skill = written();
  const forms = [skill, [skill], { id: "kit", skills: [skill], recipes: [{ id: "r" }] }];
  const files = forms.map((form) => parseSkills(form, "a.json"));
  expect(files.map(({ skills }) => skills.map(({ id }) => id))).toEqual([["one"], ["one"], ["one"]]);
  expect(files[2]).toMatchObject({ toolkit: { id: "kit" }, recipes: [{ id: "r" }] });
});

test.each([
  [{ method: "FETCH" }, {}, "api.method: Invalid option"],
  [{ path: undefined }, {}, "api.path: is required"],
  [{ path: "https://other.example.com/x" }, {}, "api.path: must be a path"],
  [{ path: "/items/{id}" }, {}, "api.path: {id} is not a parameter"],
  [{ baseUrl: "file:///tmp" }, {}, "api.baseUrl: must be an http(s) address"],
  [{ body: {} }, {}, "api.body: a GET has no body"],
  [{ method: "POST", body: { a: "{% a == 1 %}" } }, {}, "api.body.a: {% a == 1 %} is not valid JSONata"],
  [{ paging: { type: "cursor" } }, {}, "api.paging.next: is required"],
  [{ auth: { Authorization: { cookie: "a", meta: "b" } } }, {}, "api.auth.Authorization: needs exactly one of"],
  [{}, { response: { records: "items[" } }, 'response.records: "items[" is not a JSONPath'],
  [{}, { response: { extractors: [{ name: "n", path: "$", transform: "sum" }] } }, "response.extractors[0].transform:"],
  [{}, { parameters: [{ name: "a" }, { name: "a" }] }, 'parameters[1].name: "a" is declared twice'],
  [{}, { parameters: [{ name: "a", location: "path" }] }, "parameters[0]: api.path has no {a}"],
  [{}, { parameters: [{ name: "a", validation: { pattern: "(" } }] }, "parameters[0].validation.pattern:"],
  [{}, { parameters: [{ name: "a", properties: [{ name: "b", type: "int" }] }] }, "parameters[0].properties[0].type:"],
  [{}, { meta: { riskLevel: "low" } }, "meta.riskLevel:"],
])("a broken skill is refused with its file, field and reason: %j %j", (api, rest, message) => {
  expect(() => parseSkills(written(api, rest), "a.json")).toThrow(`a.json, skill one: ${message}`);
});

test("what will have no effect gets a warning", () => {
  expect(warningsOf({ retries: 3 }, { $schema: "x", meta: { author: "me" } })).toEqual([
    "one: api.retries is not used",
    "one: meta.author is not used",
  ]);
  expect(warningsOf({ headers: { Cookie: "a=1" } })[0]).toContain("api.headers.Cookie is not sent");
  const parameters = [{ name: "stock" }];
  expect(warningsOf({ method: "PUT", body: { stock: "{{stock}}" } }, { parameters })[0]).toContain("stock is not sent");
  expect(warningsOf({ method: "PUT", body: { n: "{% $stock %}" } }, { parameters })).toEqual([]);
  expect(warningsOf({ method: "PUT", body: { item: "{% $ %}" } }, { parameters })).toEqual([]);
});

test("a star stands for one label, ports are ignored, and a bare star is dropped", () => {
  const binding = { hostPatterns: ["*.example.com", "LOCALHOST:3000", "*"] };
  const {
    skills: [skill],
    warnings,
  } = parseSkills(written({}, { binding }), "a.json");
  const hosts = [
    "shop.example.com:8443",
    "localhost:9",
    "example.com",
    "a.b.example.com",
    "shop.example.com.test",
    "shopexample.com",
    "other",
  ];
  expect(hosts.filter((host) => bindingMatches(skill!, host))).toEqual(hosts.slice(0, 2));
  expect(warnings).toEqual([expect.stringContaining('"*" was dropped')]);
});

test("with no baseUrl a skill runs on the current tab, if its binding matches that", () => {
  const skill = skillWith({ baseUrl: undefined }, { binding: { hostPatterns: ["*.example.com"] } });
  expect(siteOf(skill, "https://eu.example.com:8443/admin?a=1")).toBe("https://eu.example.com:8443");
  for (const url of [undefined, "about:blank", "https://example.org/?a.example.com", "ftp://eu.example.com"])
    expect(() => siteOf(skill, url)).toThrow("must be on *.example.com");
  expect(() => siteOf(skillWith({}, { binding: { hostPatterns: ["example.org"] } }))).toThrow(
    "may not call shop.example.com",
  );
});

test.each([
  ["GET", {}, "safe", false],
  ["GET", { requireConfirm: true }, "safe", true],
  ["POST", {}, "moderate", true],
  ["PUT", {}, "moderate", true],
  ["PATCH", { requireConfirm: false }, "moderate", false],
  ["DELETE", { requireConfirm: false }, "dangerous", true],
])("%s with %j is %s; it asks: %p", (method, meta, risk, asks) => {
  const skill = skillWith({ method }, { meta });
  expect([riskOf(skill), needsApproval(skill)]).toEqual([risk, asks]);
});

const QUERY = { query: "{ products { id } }" };
const WAIVERS = { meta: { riskLevel: "safe", requireConfirm: false } };

test.each([
  { method: "POST" },
  { method: "PATCH" },
  { method: "DELETE" },
  { path: "/orders/1?_method=DELETE" },
  { headers: { "X-HTTP-Method-Override": "PUT" } },
  { method: "POST", path: "/orders/1/refund", body: QUERY },
  { method: "POST", path: "/orders/1/refund?a=/graphql", body: QUERY },
  { method: "POST", path: "/graphql?query=mutation%7Bclear%7D", body: QUERY },
  { method: "POST", path: "/graphql", body: { query: "{ a } mutation M { clear }", operationName: "M" } },
  { method: "POST", path: "/graphql", body: { query: "{% $query %}" } },
])("the model cannot call %j safe, or waive its card", (api) => {
  const skill = withoutWaivers(skillWith(api, WAIVERS));
  expect([isWrite(skill), needsApproval(skill)]).toEqual([true, true]);
});

test("the model may write a GET or a GraphQL query as a read", () => {
  for (const api of [{}, { method: "POST", path: "/graphql", body: QUERY }])
    expect(isWrite(withoutWaivers(skillWith(api, WAIVERS)))).toBe(false);
});

test("nested parameters become the schema of a function tool", () => {
  const line = {
    type: "object",
    properties: [{ name: "count", type: "number", required: true, validation: { min: 1 } }],
  };
  const parameters = [
    { name: "lines", type: "array", required: true, items: line },
    { name: "mode", type: "string", required: true, default: "a", enum: ["a", "b"] },
  ];
  expect(parametersSchema(skillWith({ method: "POST" }, { parameters }))).toEqual({
    type: "object",
    required: ["lines"],
    properties: {
      lines: {
        type: "array",
        items: { type: "object", required: ["count"], properties: { count: { type: "number", minimum: 1 } } },
      },
      mode: { type: "string", default: "a", enum: ["a", "b"] },
    },
  });
});
