// Slow: it reads files at the stated limits.
import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { InputError } from "../../../src/errors.ts";
import { toOpenApi } from "../../../src/skills/import/index.ts";
import type { Skill } from "../../../src/skills/index.ts";
import { DATA, ROOT } from "../../support/basics.ts";
import { imported, requestOf, skillWith } from "../../support/skills.ts";

const byId = (skills: Skill[]) => Object.fromEntries(skills.map((skill) => [skill.id, skill]));
const read = async (...path: string[]) => imported(await Bun.file(join(...path)).text());

async function expectRoundTrip({
  skills,
  toolkit,
  resources = [],
  recipes = [],
}: {
  skills: Skill[];
  toolkit?: any;
  resources?: unknown[];
  recipes?: unknown[];
}) {
  for (const exported of [
    toolkit ? { ...toolkit, skills, resources, recipes } : skills,
    toOpenApi(skills, { toolkit, resources, recipes }),
  ]) {
    const again = await imported(exported);
    expect({ ...again, resources: again.resources ?? [], skills: byId(again.skills), warnings: [] }).toEqual({
      toolkit,
      skills: byId(skills),
      resources,
      recipes,
      skipped: [],
      warnings: [],
    });
  }
}

function operationsIn(node: any): number {
  if (node.paths)
    return Object.values<object>(node.paths)
      .flatMap(Object.keys)
      .filter((key) => /^(get|put|post|patch|delete|head|options)$/.test(key)).length;
  return node.item ? node.item.reduce((sum: number, item: unknown) => sum + operationsIn(item), 0) : 1;
}

describe.skipIf(!DATA)("public files", () => {
  const files = (DATA ? ["openapi", "postman"] : []).flatMap((folder) =>
    readdirSync(join(DATA!, folder))
      .filter((name) => !name.endsWith(".txt"))
      .map((name) => join(folder, name)),
  );

  test.each(files)("%s has every operation accounted for, and loses nothing by export and import", async (name) => {
    const text = await Bun.file(join(DATA!, name)).text();
    const file = await imported(text);
    expect(file.skills.length + file.skipped.length).toBe(
      operationsIn(name.endsWith(".json") ? JSON.parse(text) : Bun.YAML.parse(text)),
    );
    for (const { reason } of file.skipped) expect(reason).toContain("its body is a file");
    await expectRoundTrip(file);
  });

  test("their skills build the requests that the files describe", async () => {
    const pets = byId((await read(DATA!, "openapi/petstore-2.0.yaml")).skills);
    expect((await requestOf(pets.findPetsByStatus, { status: ["sold", "pending"] })).url).toBe(
      "http://petstore.swagger.io/v2/pet/findByStatus?status=sold&status=pending",
    );
    expect(await requestOf(pets.updatePetWithForm, { petId: 3, name: "Rex & co" })).toMatchObject({
      url: "http://petstore.swagger.io/v2/pet/3",
      body: "name=Rex+%26+co",
    });
    const readme = byId((await read(DATA!, "openapi/readme-3.0.json")).skills);
    expect((await requestOf(readme.updateCategory, { slug: "a", title: "New" })).body).toBe('{"title":"New"}');
    const conduit = byId((await read(DATA!, "postman/conduit.postman_collection.json")).skills);
    expect(conduit.articles_by_author!.parameters).toMatchObject([{ name: "author", default: "johnjacob" }]);
  });

  test("Browser Claw's file imports unchanged", async () => {
    const path = join(DATA!, "browser-claw/skills.demo.json");
    const { skills, warnings } = await read(path);
    expect(warnings).toEqual([]);
    expect(skills).toMatchObject([await Bun.file(path).json()].flat());
    expect(new URL((await requestOf(skills[0], { aclAuthorities: "" })).url).search).toBe(
      "?full=true&pageNumber=1&pageSize=50&aclAuthorities=&sort=FAVORITE_WEIGHTED_DESC",
    );
  });
});

test.each(readdirSync(join(ROOT, "skills")))("the shipped %s loses nothing by export and import", async (name) => {
  await expectRoundTrip(await read(ROOT, "skills", name));
});

test("no skill loses anything by export and import", async () => {
  const maybe = <T>(...values: T[]) => fc.constantFrom<T | undefined>(undefined, ...values);
  const parameter = fc.record({
    name: fc.constantFrom("a", "password", "Accept", "body"),
    type: maybe("string", "number", "array", "object"),
    location: maybe("query", "header"),
    required: fc.boolean(),
    default: maybe<unknown>(0, "x", null),
    properties: maybe([], [{ name: "inner" }]),
    repeat: maybe(true),
  });
  const api = fc.record({
    method: fc.constantFrom("POST", "PATCH", "DELETE"),
    baseUrl: maybe("https://shop.example.com/v1/"),
    path: fc.constantFrom("", "a/{id}", "/a?id={id}", "/a#b"),
    encoding: maybe("form", "multipart"),
    body: maybe<unknown>("{% $body %}", { a: "{% $a %}" }, null),
    headers: maybe({ Authorization: "x" }),
    paging: maybe({ type: "page" }),
  });
  const skill = fc.tuple(api, fc.uniqueArray(parameter, { selector: ({ name }) => name }), maybe("", "Two\nlines"));
  const skills = fc.array(skill, { minLength: 1, maxLength: 3 }).map((all) =>
    all.map(([api, parameters, description], at) =>
      skillWith(api, {
        id: `s${at}`,
        description,
        parameters: [...parameters, ...(api.path.includes("{") ? [{ name: "id" }] : [])],
      }),
    ),
  );
  await fc.assert(
    fc.asyncProperty(skills, (skills) => expectRoundTrip({ skills })),
    { seed: 7, numRuns: 200 },
  );
});

const doubling = (line: (before: string) => string) =>
  [
    "openapi: 3.0.0",
    "l0: &l0 {a: 1}",
    ...Array.from({ length: 40 }, (_, at) => `l${at + 1}: &l${at + 1} ${line(`*l${at}`)}`),
  ].join("\n");

test.each([
  ["nothing", " \n", "file is empty"],
  ["a missing comma", '{\n  "id": "a"\n  "api": {}\n}', "file is not valid JSON: comma expected at line 3, column 3"],
  ["half a file", '[{"id": "a", "api": {', "file is not valid JSON"],
  ["two values", '{"id":"a"}\n{"id":"b"}', "end of file expected at line 2"],
  ["endless nesting", "[".repeat(200_000), "nested too deeply"],
  ["broken YAML", "openapi: 3.0.0\npaths:\n  a: [\n", /As YAML: .* at line \d/],
  ["too many lines of YAML", "- a\n".repeat(400_000), "the limit for YAML"],
  ["too many words on one line of YAML", "a: ".repeat(400_000), "the limit for YAML"],
  ["YAML that is all faults", `a: b\n${"]".repeat(50_000)}`, /As YAML: .* at line 2, column 1/],
  ["a flood of faults", `{"id":"a","api":{"path":"/"},"parameters":[${"{},".repeat(400_000)}]}`, /is required$/],
  ["too many skills", `[${"{},".repeat(10_001)}]`, "the limit is 10,000"],
  ["an endless command", `curl https://shop.example.com ${"a ".repeat(300_000)}`, "the limit for cURL"],
  ["a path given twice", "openapi: 3.0.0\npaths:\n  /a: {get: {}}\n  /a: {put: {}}", "the key /a is used twice"],
  ["a web page", "<!doctype html><p>Sign in</p>", "file is not skills or recipes"],
  ["other JSON", '{"name":"a package"}', "file is not skills or recipes"],
  ["an old Postman export", '{"id":"a","requests":[]}', "export the collection as v2.1"],
  ["an API with no operations", "openapi: 3.0.0\npaths: {}", "holds nothing that can be imported"],
  ["aliases that double", doubling((before) => `[${before}, ${before}]`), /alias/],
  ["merges that double", doubling((before) => `{<<: [${before}, ${before}]}`), /alias/],
  ["an alias that holds itself", "openapi: 3.0.0\npaths: &p {a: *p}", /alias/],
  [
    "many copies of a long text",
    `openapi: 3.0.0\na: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(999)}]`,
    "more than 20 MB",
  ],
])("a file with %s is refused with the reason", async (_, text, message) => {
  const error = await imported(text).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("JSON may have a byte order mark, comments and trailing commas", async () => {
  const { skills } = await imported('\ufeff// Mine\r\n{"id": "a", "api": {"method": "get", "path": "//b",},}');
  expect(skills).toMatchObject([{ id: "a", api: { method: "GET", path: "//b" } }]);
});

test("a file may come inside a Markdown fence", async () => {
  const { skills } = await imported('```json\n{"id": "a", "api": {"method": "GET", "path": "/"}}\n```\n');
  expect(skills).toMatchObject([{ id: "a" }]);
});
