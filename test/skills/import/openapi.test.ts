import { expect, test } from "bun:test";
import { imported, requestOf } from "../../support/skills.ts";

const api = (paths: object, rest = {}) => ({
  openapi: "3.1.0",
  info: { title: "Shop" },
  servers: [{ url: "https://shop.example.com/v1" }],
  paths,
  ...rest,
});
const taking = (schema: object) => ({ requestBody: { content: { "application/json": { schema } } } });
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const only = async (document: object, baseUrl?: string) => (await imported(document, baseUrl)).skills[0]!;

test("Browser Claw's extensions are read, from the operation or from around it", async () => {
  const extractors = [{ name: "total", path: "$.items", transform: "count" }];
  const post = {
    operationId: "findItems",
    "x-riskLevel": "safe",
    "x-requireConfirm": true,
    "x-category": "stock",
    "x-tags": ["a"],
    "x-extractors": extractors,
    "x-headers": { "X-Client": "web" },
  };
  expect(
    await only(api({ "/find": { "x-timeout": 5000, post } }, { "x-hostPatterns": ["*.example.com"] })),
  ).toMatchObject({
    id: "findItems",
    api: { timeout: 5000, headers: { "X-Client": "web" } },
    response: { extractors },
    meta: { riskLevel: "safe", requireConfirm: true, category: "stock", tags: ["a"] },
    binding: { hostPatterns: ["*.example.com"] },
  });
});

test("each operation gets an id of its own, and what cannot be imported is listed with its reason", async () => {
  const { skills, skipped } = await imported(
    api(
      {
        "/a": { get: { operationId: "items/list" }, put: { operationId: "items/list" }, post: {}, head: {} },
        "/b": {
          post: { requestBody: { content: { "image/png": {} } } },
          put: taking(ref("Gone")),
          get: { "x-riskLevel": "low" },
        },
      },
      { webhooks: { sold: {} } },
    ),
  );
  expect(skills.map(({ id }) => id)).toEqual(["items_list", "items_list_2", "post_a"]);
  expect(skipped.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    expect.stringMatching(/^HEAD \/a: a skill's method/),
    expect.stringMatching(/^POST \/b: its body is a file/),
    expect.stringMatching(/^PUT \/b: .*Gone leads nowhere/),
    expect.stringMatching(/^GET \/b: x-riskLevel: Invalid option/),
    expect.stringMatching(/^sold: a webhook/),
  ]);
});

test("a $ref that leaves the file is not followed", async () => {
  let asked = 0;
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.json({ asked: ++asked }) });
  const outside = { $ref: `${server.url}shared.json` };
  const { skills, skipped, warnings } = await imported(
    api({
      "/a": outside,
      "/b": { get: { parameters: [{ $ref: "./shared.json" }] }, post: taking({ properties: { item: outside } }) },
    }),
  );
  expect(skipped.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining("leaves the file")));
  expect(skills[0]!.parameters).toEqual([{ name: "item", required: false, location: "body" }]);
  expect(warnings).toEqual([expect.stringContaining("was not followed")]);
  expect(asked).toBe(0);
});

test("schemas that hold themselves, or fan out without end, give small skills", async () => {
  const schemas: Record<string, object> = {
    Tree: { properties: { name: { type: "string" }, parent: ref("Tree"), children: { items: ref("Tree") } } },
    Loop: { allOf: [ref("Loop"), { properties: { a: {} } }] },
    Fan12: { properties: { leaf: { type: "number" } }, required: ["leaf"] },
  };
  for (let level = 0; level < 12; level++) schemas[`Fan${level}`] = { allOf: Array(100).fill(ref(`Fan${level + 1}`)) };
  const circle = { get: { parameters: [{ $ref: "#/paths/~1b/get/parameters/0" }] } };
  const paths = {
    "/a": { post: taking(ref("Tree")), put: taking(ref("Loop")), patch: taking(ref("Fan4")) },
    "/b": circle,
  };
  const { skills, skipped } = await imported(api(paths, { components: { schemas } }));
  expect(skills.map(({ parameters }) => parameters.map(({ name }) => name))).toEqual([
    ["name", "parent", "children"],
    ["a"],
    ["leaf"],
  ]);
  expect(JSON.stringify(skills[0]!.parameters).length).toBeLessThan(400);
  const tree = { children: [{ children: [{ name: "deep" }] }] };
  expect(JSON.parse((await requestOf(skills[0], tree)).body!)).toEqual(tree);
  expect(skipped[0]!.reason).toContain("goes round in a circle");
});

test("a YAML anchor may be used by hundreds of operations", async () => {
  const paths = Array.from({ length: 300 }, (_, at) => `  /p${at}: {get: {responses: *ok}}`);
  expect(
    (await imported(["openapi: 3.0.0", "x-ok: &ok {200: {description: Fine}}", "paths:", ...paths].join("\n"))).skills,
  ).toHaveLength(300);
});

test("an update sends only the fields that it is given", async () => {
  const hidden = { type: "boolean", default: true };
  const body = taking({ properties: { title: {}, hidden, seo: { properties: { hidden } }, id: { readOnly: true } } });
  const { skills } = await imported(api({ "/posts/{id}": { patch: body, put: body, post: body } }));
  for (const skill of skills)
    expect((await requestOf(skill, { id: 1, title: "A", seo: {} })).body).toBe('{"title":"A","seo":{}}');
});

test("a body may be any of several choices, or a list", async () => {
  const choice = (kind: string) => ({
    properties: { kind: { const: kind }, [kind]: { type: "string" } },
    required: [kind],
  });
  const { skills } = await imported(
    api({
      "/pay": {
        post: taking({ oneOf: [choice("card"), choice("bank")] }),
        put: taking({ type: "array", items: { type: "integer" } }),
      },
    }),
  );
  expect((await requestOf(skills[0], { kind: "card", card: "x" })).body).toBe('{"kind":"card","card":"x"}');
  expect((await requestOf(skills[1], { body: ["1", 2] })).body).toBe("[1,2]");
});

test("query parameters are sent in their style, and a name used twice is told apart", async () => {
  const list = { type: "array", items: { type: "string" } };
  const parameters = [
    { name: "id", in: "query", schema: list },
    { name: "id", in: "path" },
    { name: "tags", in: "query", explode: false, schema: list },
    { name: "filter", in: "query", style: "deepObject", schema: { type: "object" } },
    { name: "paging", in: "query", schema: { properties: { size: { type: "integer" } } } },
  ];
  const args = { id: 7, query_id: ["a", "b"], tags: ["c", "d"], filter: { e: 1 }, size: 5 };
  const { url } = await requestOf(await only(api({ "/a/{id}": { get: { parameters } } })), args);
  expect(decodeURI(url)).toBe("https://shop.example.com/v1/a/7?id=a&id=b&tags=c,d&filter[e]=1&size=5");
});

test("keys become named secrets, and those in the file are dropped with a note", async () => {
  const securitySchemes = {
    key: { type: "apiKey", in: "header", name: "X-Key" },
    app: { type: "oauth2", flows: { clientCredentials: { tokenUrl: "/token" } } },
  };
  const get = {
    security: [{ key: [], app: ["read"] }],
    "x-headers": { "X-Token": "hunter2" },
    parameters: [{ name: "api_key", in: "query", schema: { default: "hunter2" } }],
  };
  const file = await imported(api({ "/a": { get } }, { components: { securitySchemes } }));
  expect(file.skills[0]!.api.auth).toMatchObject({
    "X-Key": { secret: "SHOP_KEY" },
    Authorization: { secret: "SHOP_APP", oauth: { tokenUrl: "/token", scope: "read" } },
  });
  expect(JSON.stringify(file)).not.toContain("hunter2");
  expect(file.warnings.filter((warning) => warning.includes("was dropped"))).toHaveLength(2);
});

test("a base URL replaces the server, and keeps the path of one that has no host", async () => {
  const urlWith = async (url: string, baseUrl: string) =>
    (await requestOf(await only(api({ "/a": { get: {} } }, { servers: [{ url }] }), baseUrl))).url;
  expect(await urlWith("https://shop.example.com/v1", "http://localhost:81/v2")).toBe("http://localhost:81/v2/a");
  expect(await urlWith("/v1", "http://localhost:81")).toBe("http://localhost:81/v1/a");
});

test("a server may be written without its scheme", async () => {
  const skill = await only(api({ "/a": { get: {} } }, { servers: [{ url: "shop.example.com/v1" }] }));
  expect(skill.api.baseUrl).toBe("https://shop.example.com/v1");
});

test("paging is set where the parameters leave no doubt, and otherwise gets a warning", async () => {
  const listing = (name: string, schema = {}) => ({
    get: { parameters: [{ name, in: "query", schema: { type: "integer", ...schema } }] },
  });
  const { skills, warnings } = await imported(
    api({
      "/a": listing("page", { default: 1 }),
      "/b": listing("offset"),
      "/c": listing("page", { minimum: 0, default: 1 }),
      "/d": listing("cursor"),
    }),
  );
  expect(skills.map(({ api }) => api.paging?.type)).toEqual(["page", "offset", undefined, undefined]);
  expect(warnings).toEqual([expect.stringMatching(/^get_c and 1 more: seems to be paged/)]);
});

test("two files with Chinese titles are two toolkits", async () => {
  const idOf = async (title: string) => (await imported(api({ "/a": { get: {} } }, { info: { title } }))).toolkit!.id;
  expect(await idOf("订单 API")).not.toBe(await idOf("库存 API"));
});
