import { expect, test } from "bun:test";
import { toOpenApi } from "../../../src/skills/import/index.ts";
import { Listing } from "../../../src/skills/listing.ts";
import { imported, requestOf } from "../../support/skills.ts";

const LIST = { type: "array", items: { type: "string" } };
const OBJECT = { type: "object" };
const FORM = "application/x-www-form-urlencoded";

async function skillOf(path: string, item: object, version: object = { openapi: "3.1.0" }) {
  const site = { servers: [{ url: "https://shop.example.com" }], host: "shop.example.com" };
  return (await imported({ ...version, ...site, info: { title: "Shop" }, paths: { [path]: item } })).skills[0]!;
}

test.each<[string, object, unknown, string]>([
  ["query", { schema: LIST }, ["a", "b,c"], "?x=a&x=b%2Cc"],
  ["query", { schema: LIST, explode: false }, ["a", "b,c"], "?x=a,b%2Cc"],
  ["query", { schema: LIST, style: "pipeDelimited" }, ["a", "b"], "?x=a%7Cb"],
  ["query", { schema: LIST, style: "pipeDelimited", explode: true }, ["a", "b"], "?x=a&x=b"],
  ["query", { schema: LIST, style: "spaceDelimited", explode: false }, ["a", "b"], "?x=a%20b"],
  ["query", { schema: OBJECT }, { r: 1, g: 2 }, "?r=1&g=2"],
  ["query", { schema: OBJECT, explode: false }, { r: 1, g: 2 }, "?x=r,1,g,2"],
  ["query", { schema: OBJECT, style: "deepObject" }, { r: 1 }, "?x%5Br%5D=1"],
  ["query", { content: { "application/json": { schema: LIST } } }, ["a"], "?x=%5B%22a%22%5D"],
  ["path", { schema: LIST }, ["a", "b"], "/a,b"],
  ["path", { schema: OBJECT, explode: true }, { r: 1, g: 2 }, "/r=1,g=2"],
  ["path", { schema: LIST, style: "label", explode: true }, ["a", "b"], "/.a.b"],
  ["path", { schema: { type: "string" }, style: "matrix" }, "a/b", "/;x=a%2Fb"],
  ["path", { schema: LIST, style: "matrix", explode: true }, ["a", "b"], "/;x=a;x=b"],
  ["header", { schema: OBJECT }, { r: 1, g: 2 }, "r,1,g,2"],
])("a %s parameter with %j is sent in its style, also after an export", async (location, declared, x, expected) => {
  const parameters = [{ name: "x", in: location, ...declared }];
  const skill = await skillOf(location === "path" ? "/items/{x}" : "/items", { get: { parameters } });
  for (const one of [skill, (await imported(toOpenApi([skill], {}))).skills[0]!]) {
    const { url, headers } = await requestOf(one, { x });
    expect(headers.x ?? url.replace("https://shop.example.com/items", "")).toBe(expected);
  }
});

test("version 2's collectionFormat and a form's encoding are kept", async () => {
  const parameters = [
    { name: "q", in: "query", ...LIST, collectionFormat: "tsv" },
    { name: "tags", in: "formData", ...LIST },
  ];
  const old = await skillOf("/items", { post: { parameters } }, { swagger: "2.0" });
  expect(await requestOf(old, { q: ["a", "b"], tags: ["c", "d"] })).toMatchObject({
    url: expect.stringMatching(/\?q=a%09b$/),
    body: "tags=c%2Cd",
  });
  const form = { schema: { properties: { tags: LIST } }, encoding: { tags: { style: "pipeDelimited" } } };
  const skill = await skillOf("/items", { post: { requestBody: { content: { [FORM]: form } } } });
  expect((await requestOf(skill, { tags: ["c", "d"] })).body).toBe("tags=c%7Cd");
});

test("a page parameter with no default gives the whole list if it is said where it starts, and else a refusal", async () => {
  const read = async (_, { page = 1 }) => ({
    kind: "ok",
    status: 200,
    headers: {},
    data: page > 3 ? [] : [{ id: page }],
  });
  const list = async (description: string) => {
    const parameters = [{ name: "page", in: "query", description, schema: { type: "integer" } }];
    return (await Array.fromAsync(new Listing(await skillOf("/items", { get: { parameters } }), {}, read))).flat();
  };
  expect(await list("The page, starting at 1.")).toHaveLength(3);
  expect(await list("The page, zero-based.")).toHaveLength(4);
  await expect(list("The page.")).rejects.toThrow(/only part of its list.*api\.paging/);
});

test.each([
  ["a comment", '{\n // in "pieces"\n "stock": 4,\n "link": "https://a.example/*" /* old */\n}'],
  ["a bare variable and a trailing comma", '{"stock": {{qty}}, "link": "{{link}}",\n}'],
])("a Postman body with %s gives its fields", async (_, raw) => {
  const request = { method: "PUT", url: "https://shop.example.com/stock", body: { mode: "raw", raw } };
  const [skill] = (await imported({ info: { name: "Shop" }, item: [{ name: "Set", request }] })).skills;
  expect((await requestOf(skill!, { stock: 5, link: "x" })).body).toBe('{"stock":5,"link":"x"}');
});

test("a Postman body that is broken JSON is never sent as one quoted text", async () => {
  const request = { method: "PUT", url: "https://shop.example.com/stock", body: { mode: "raw", raw: "{stock: 4" } };
  const { skills, warnings } = await imported({ info: { name: "Shop" }, item: [{ name: "Set", request }] });
  expect(warnings.join()).toContain("not valid JSON");
  expect((await requestOf(skills[0]!, { body: { stock: 5 } })).body).toBe('{"stock":5}');
});
