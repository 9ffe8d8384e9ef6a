import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { InputError } from "../../../src/errors.ts";
import { buildRequest, checkArguments, extract } from "../../../src/skills/index.ts";
import { skillWith } from "../../support/skills.ts";

const SITE = "https://shop.example.com";
const build = (api: object, parameters: object[], args: Record<string, unknown>) =>
  buildRequest(skillWith(api, { parameters }), args, { site: SITE, idempotencyKey: "once" });

const pieces = [
  ..."/\\?#&=+%;,. \t\"'<>{}$@:",
  "..",
  "%2e",
  "%2F",
  "\r\n",
  "{% 1 + 1 %}",
  "{id}",
  "$&",
  "null",
  "--",
  "é",
  "背包",
  "🎒",
  "a",
];
const text = fc.oneof(
  fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join("")),
  fc.string({ unit: "binary" }),
);
const forAnyText = (check: (value: string) => Promise<void>) =>
  fc.assert(fc.asyncProperty(text, check), { seed: 7, numRuns: 400 });
const value = (location: string) => [{ name: "value", type: "string", location }];

test("any text stays one segment of the path, or is refused as dots", () =>
  forAnyText(async (given) => {
    const building = build({ path: "/items/{value}/notes" }, value("path"), { value: given });
    if (/^\.{0,2}$/.test(given)) return expect(building).rejects.toThrow("needs a value other than dots");
    const { origin, pathname, search, hash } = new URL((await building).url);
    expect([origin, search, hash]).toEqual([SITE, "", ""]);
    expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "items", given, "notes"]);
  }));

test("any text stays one value of the query, also in a query that the path holds", () =>
  forAnyText(async (given) => {
    const parameters = [...value("query"), { name: "q", type: "string" }];
    const { url } = await build({ path: "/find?q={q}&fixed=1" }, parameters, { value: given, q: given });
    expect([...new URL(url).searchParams]).toEqual([
      ["q", given],
      ["fixed", "1"],
      ["value", given],
    ]);
  }));

test("any text stays one header, or is refused", () =>
  forAnyText(async (given) => {
    const built = await build({ headers: { echo: "{% $value %}" } }, value("header"), { value: given }).catch(
      (error) => error,
    );
    if ([...given].some((one) => /[^\t -~\xa0-\xff]/.test(one))) return expect(built).toBeInstanceOf(InputError);
    expect(built.headers).toEqual({ accept: expect.any(String), value: given, echo: given });
  }));

test.each(["json", "form", "multipart"])(
  "any text stays one field of a %s body, with or without a template",
  (encoding) =>
    forAnyText(async (given) => {
      for (const body of [undefined, { value: "{% $value %}" }]) {
        const request = await build({ method: "POST", encoding, body }, value("body"), { value: given });
        const received = new Response(request.body, { headers: request.headers });
        const fields = encoding === "json" ? Object.entries(await received.json()) : [...(await received.formData())];
        expect(fields).toEqual([["value", given]]);
      }
    }),
);

test("a skill's own path cannot step out with dots, however they are spelt", async () => {
  for (const path of ["/a/../b", "/a/%2e%2E/b", "/a\\..\\b", "/a/.{n}"])
    await expect(
      build({ path }, [{ name: "n", location: path.includes("{") ? "path" : "query" }], { n: "." }),
    ).rejects.toBeInstanceOf(InputError);
});

test("empty, zero, false and null are sent, and an absent parameter is not", async () => {
  const parameters = ["a", "b", "c", "d", "absent", "constructor"].map((name) => ({ name }));
  const args = { a: "", b: 0, c: false, d: null };
  expect((await build({}, parameters, args)).url).toBe(`${SITE}/api?a=&b=0&c=false&d=`);
  expect(JSON.parse((await build({ method: "PATCH" }, parameters, args)).body!)).toEqual(args);
  const body = Object.fromEntries(parameters.map(({ name }) => [name, `{% $${name} %}`]));
  expect(JSON.parse((await build({ method: "PATCH", body }, parameters, args)).body!)).toEqual(args);
});

test("a query array is joined with commas, unless it is to be repeated", async () => {
  const parameters = [
    { name: "tag", type: "array" },
    { name: "id", type: "array", repeat: true },
    { name: "filter", type: "object", repeat: true },
  ];
  const { url } = await build({}, parameters, { tag: ["a", "b,c"], id: [1, 2], filter: { size: "L" } });
  expect(url).toBe(`${SITE}/api?tag=a,b%2Cc&id=1&id=2&filter%5Bsize%5D=L`);
});

test("headers and the body may use the idempotency key, and other strings are literal", async () => {
  const api = {
    method: "POST",
    headers: { "Idempotency-Key": "{% $idempotencyKey %}" },
    body: ["{% $idempotencyKey %}", "a {% 1 %}"],
  };
  expect(await build(api, [], {})).toMatchObject({
    headers: { "idempotency-key": "once" },
    body: '["once","a {% 1 %}"]',
  });
});

test("an id too long for a double keeps its digits, and stays a number", async () => {
  const parameters = [
    { name: "id", type: "number" },
    { name: "ids", type: "array", items: { type: "number" } },
  ];
  const long = "9007199254740993";
  expect(await build({ method: "PUT", path: "/{id}" }, parameters, { id: long, ids: [long] })).toMatchObject({
    url: `${SITE}/${long}`,
    body: `{"ids":[${long}]}`,
  });
  const body = { rows: [{ id: "{% $id %}" }], text: "{% $string($id) %}" };
  expect((await build({ method: "POST", body }, parameters, { id: long })).body).toBe(
    `{"rows":[{"id":${long}}],"text":"${long}"}`,
  );
});

const order = skillWith(
  { method: "POST" },
  {
    parameters: [
      { name: "code", type: "string", validation: { minLength: 2, maxLength: 3, pattern: "^\\S+$" } },
      { name: "paid", type: "boolean", default: false },
      { name: "tags", type: "array", enum: ["a", "b"] },
      {
        name: "lines",
        type: "array",
        items: {
          type: "object",
          properties: [
            { name: "count", type: "number", required: true, validation: { min: 1, max: 9 } },
            { name: "unit", type: "string", default: "piece" },
          ],
        },
      },
    ],
  },
);

test("text from a command line takes its declared type, at any depth, and defaults are filled in", () => {
  expect(checkArguments(order, { code: 42, paid: "true", tags: "a", lines: '[{"count":"2"}]' })).toEqual({
    code: "42",
    paid: true,
    tags: ["a"],
    lines: [{ count: 2, unit: "piece" }],
  });
});

test.each([
  [{ colour: 1 }, "colour is not one of its parameters (code, paid, tags, lines)"],
  [{ code: "a" }, "code must have at least 2 characters"],
  [{ code: "abcd" }, "code must have at most 3 characters"],
  [{ code: "a b" }, "code must match"],
  [{ paid: "maybe" }, "paid must be true or false"],
  [{ tags: ["a", "c"] }, "tags must be one of a, b"],
  [{ lines: [{}] }, "lines[0].count is required"],
  [{ lines: [{ count: "" }] }, "lines[0].count must be a number"],
  [{ lines: [{ count: "1,5" }] }, "lines[0].count must be a number"],
  [{ lines: [{ count: 1 }, { count: 0 }] }, "lines[1].count must be at least 1, but is 0"],
  [{ lines: [{ count: 10 }] }, "lines[0].count must be at most 9"],
])("%j is refused", (args, message) => {
  expect(() => checkArguments(order, args)).toThrow(`test: ${message}`);
});

test("extractors apply their five transforms, also to a top-level array and to nothing", () => {
  const extractors = [
    { name: "count", path: "$", transform: "count" },
    { name: "first", path: "$.id", transform: "first" },
    { name: "last", path: "$[*].id", transform: "last" },
    { name: "flatten", path: "$[*].tags", transform: "flatten" },
    { name: "unique", path: "$[*].tags[*]", transform: "unique" },
    { name: "plain", path: "$[0].id" },
  ];
  const skill = skillWith({}, { response: { extractors } });
  expect(
    extract(skill, [
      { id: 0, tags: ["a", "b"] },
      { id: 2, tags: ["a"] },
    ]),
  ).toEqual({ count: 2, first: 0, last: 2, flatten: ["a", "b", "a"], unique: ["a", "b"], plain: 0 });
  expect(extract(skill, [])).toEqual({ count: 0, first: null, last: null, flatten: [], unique: [], plain: null });
});
