import { expect, test } from "bun:test";
import { checkRecipe, parseRecipe } from "../../../src/jobs/index.ts";
import { riskOf } from "../../../src/skills/index.ts";
import { imported, requestOf } from "../../support/skills.ts";

const COPIED = {
  "Chrome, for bash": String.raw`curl 'https://shop.example.com/api/items/42?notify=no&a=b%26c' \
  -X 'PATCH' \
  -H 'authorization: Bearer hunter2' \
  -H 'content-type: application/json' \
  -b 'sid=hunter2' \
  -H 'referer: https://shop.example.com/admin?tab=1' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  -H 'x-client: web' \
  --data-raw $'{"title":"Jo\'s $5 \\"pack\\"\u0021","stock":5,"password":"hunter2"}'`,
  "Chrome, for cmd": String.raw`curl ^"https://shop.example.com/api/items/42?notify=no^&a=b^%^26c^" ^
  -X ^"PATCH^" ^
  -H ^"authorization: Bearer hunter2^" ^
  -H ^"content-type: application/json^" ^
  -b ^"sid=hunter2^" ^
  -H ^"referer: https://shop.example.com/admin?tab=1^" ^
  -H ^"sec-ch-ua: ^\^"Chromium^\^";v=^\^"140^\^"^" ^
  -H ^"x-client: web^" ^
  --data-raw ^"^{^\^"title^\^":^\^"Jo's ^$5 ^\^\^\^"pack^\^\^\^"^!^\^",^\^"stock^\^":5,^\^"password^\^":^\^"hunter2^\^"^}^"`.replaceAll(
    "\n",
    "\r\n",
  ),
  "an older Chrome, for cmd": String.raw`curl "https://shop.example.com/api/items/42?notify=no&a=b^%^26c" -X "PATCH" -H "authorization: Bearer hunter2" -H "content-type: application/json" -H "cookie: sid=hunter2" -H "referer: https://shop.example.com/admin" -H "x-client: web" --data-raw "^{^\^"title^\^":^\^"Jo's $5 ^\^\^\^"pack^\^\^\^"^!^\^",^\^"stock^\^":5,^\^"password^\^":^\^"hunter2^\^"^}" --compressed`,
  "a manual": String.raw`# Update an item
$ curl -sSL -XPATCH https://shop.example.com/api/items/42?notify=no&a=b%26c --oauth2-bearer hunter2 -e https://shop.example.com/admin \
  --header "x-client: web" --json "{\"title\":\"Jo's \$5 \\\"pack\\\"!\",\"stock\":5,\"password\":\"hunter2\"}" | jq .`,
};

test.each(Object.entries(COPIED))(
  "cURL from %s gives a skill with no secret, and no default for the row",
  async (_, command) => {
    const file = await imported(command);
    const [skill] = file.skills;
    expect(JSON.stringify(file)).not.toContain("hunter2");
    expect(file.warnings.join()).toMatch(/header authorization was dropped.*value of password was dropped/i);
    expect(skill).toMatchObject({ id: "patch_api_items", api: { page: "/admin" } });
    expect(Object.values(skill!.api.auth)).toEqual([{ secret: "SHOP", optional: true, prefix: "Bearer " }]);
    expect(skill!.parameters.find(({ name }) => name === "title")!.example).toBe(`Jo's $5 "pack"!`);
    await expect(requestOf(skill, { stock: 1 })).rejects.toThrow("id is required");
    expect(await requestOf(skill, { id: 7, stock: "9" })).toEqual({
      method: "PATCH",
      url: "https://shop.example.com/api/items/7?notify=no&a=b%26c",
      headers: { accept: expect.any(String), "content-type": "application/json", "x-client": "web" },
      body: '{"stock":9}',
    });
  },
);

test("several commands become several skills, and the rest are listed with their reasons", async () => {
  const { skills, skipped } = await imported(`curl shop.example.com ;
curl -G https://shop.example.com/find --data-urlencode 'q=a&b' ;
curl https://shop.example.com/notes -d text=hi -u me:hunter2 ;
curl https://shop.example.com/tags -F name=new ;
curl -X DELETE 'https://shop.example.com/items?item_id=a5&force=true' ;
curl https://shop.example.com/photos -F photo=@pack.png ;
curl -I https://shop.example.com ;
curl --version`);
  expect(skills.map(({ api }) => `${api.method} ${api.path} ${api.encoding}`)).toEqual([
    "GET / json",
    "GET /find json",
    "POST /notes form",
    "POST /tags multipart",
    "DELETE /items json",
  ]);
  expect((await requestOf(skills[1])).url).toEndWith("/find?q=a%26b");
  await expect(requestOf(skills[4])).rejects.toThrow("item_id is required");
  expect(skipped.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("is a file"),
    expect.stringContaining("method"),
    "it has no http(s) address",
  ]);
});

test.each([
  ["--url-query 'q=a&b'", "GET json", { q: "a&b" }],
  ["-X POST -X PUT", "PUT json", {}],
  ["-d ''", "POST json", {}],
  [`--json '{"a":' --json '1}'`, "POST json", { a: 1 }],
  ["--data-urlencode to=me@example.com", "POST form", { to: "me@example.com" }],
  ["--form-string to=@me", "POST multipart", { to: "@me" }],
  [`-F 'a="x y"' -F 'b=1;type=text/plain'`, "POST multipart", { a: "x y", b: "1" }],
  ["-H Accept: --cacert ca.pem", "GET json", {}],
])("cURL's %s is read as cURL reads it", async (options, kind, values) => {
  const [{ api, parameters }] = (await imported(`curl https://shop.example.com/a ${options}`)).skills as any[];
  expect([`${api.method} ${api.encoding}`, api.headers]).toEqual([kind, {}]);
  expect(Object.fromEntries(parameters.map((one) => [one.name, one.default ?? one.example]))).toEqual(values);
});

test.each([
  ["-d a=1 -d @more.txt", "is a file"],
  ["--data-urlencode text@note.txt", "is a file"],
  ["-F 'text=<note.txt'", "is a file"],
  ["-T note.txt", "is a file"],
  ["--cacert ca.pem", "Start it with https://"],
  ["--connect-timeout 2.5", "Start it with https://"],
])("cURL with %s before a bare host is refused, not misread", async (options, reason) => {
  await expect(imported(`curl ${options} shop.example.com/a`)).rejects.toThrow(reason);
});

test("a GraphQL query is a read, a mutation is a write, and a secret inside one is not kept", async () => {
  const command = (query: string) =>
    `curl https://shop.example.com/graphql --json '${JSON.stringify({ query, variables: { id: "1" } })}'\n`;
  const file = await imported(
    [
      "query Item($id: ID!) { item(id: $id) { id } }",
      "mutation Drop($id: ID!) { drop(id: $id) }",
      'mutation { login(password: "hunter2") }',
    ]
      .map(command)
      .join(""),
  );
  expect(file.skills.map((skill) => [skill.id, riskOf(skill)])).toEqual([
    ["Item", "safe"],
    ["Drop", "moderate"],
  ]);
  expect(JSON.parse((await requestOf(file.skills[1], { id: "9" })).body!).variables).toEqual({ id: "9" });
  expect(file.skipped[0]!.reason).toContain("spells out password");
  expect(JSON.stringify(file)).not.toContain("hunter2");
});

test("a Postman collection's variables, folders and logins are read, and its secrets and scripts are not", async () => {
  const variable = Object.entries({
    host: "https://a1b2c3d4e5f6a7b8c9d0e1f2a3.example.com",
    version: "v2",
    slug: "pack",
    token: "hunter2",
  }).map(([key, value]) => ({ key, value }));
  const raw = '{"stock": {{stock}}, "note": "{{token}}"}';
  const file = await imported({
    info: { name: "Shop" },
    variable,
    auth: { type: "bearer", bearer: [{ key: "token", value: "hunter2" }] },
    event: [{ listen: "prerequest", script: { exec: ["throw new Error()"] } }],
    item: [
      {
        name: "Items",
        item: [
          {
            name: "Set stock",
            request: {
              method: "PUT",
              url: "{{host}}/{{version}}/shops/:shop/items/{{slug}}",
              body: { mode: "raw", raw },
            },
          },
        ],
      },
      { name: "Signed", request: { url: "{{host}}/a?token={{token}}", auth: { type: "awsv4" } } },
      { name: "Upload", request: { method: "POST", url: "{{host}}/a", body: { mode: "file" } } },
    ],
  });
  const [setStock, signed] = file.skills;
  expect(await requestOf(setStock, { shop: 1, slug: "tent", stock: 3 })).toMatchObject({
    url: `${variable[0]!.value}/v2/shops/1/items/tent`,
    body: '{"stock":3}',
  });
  expect([setStock!.api.auth.Authorization!.secret, signed!.api.auth]).toEqual(["SHOP", {}]);
  expect(JSON.stringify(file)).not.toContain("hunter2");
  for (const note of ["scripts are not run", "variable token was dropped", "awsv4 login was dropped"])
    expect(file.warnings.join()).toContain(note);
  expect(file.skipped).toEqual([{ name: "Upload", reason: expect.stringContaining("is a file") }]);
});

test("a HAR recording of one edit gives skills and a recipe, with no secret or recorded value", async () => {
  const headers = Object.entries({
    Cookie: "sid=hunter2hunter2",
    Authorization: "Bearer hunter2hunter2",
    Referer: "https://shop.example.com/admin",
  }).map(([name, value]) => ({ name, value }));
  const entry = (method: string, path: string, reply: unknown, sent?: unknown, mimeType = "application/json") => ({
    request: {
      method,
      url: `https://shop.example.com${path}`,
      headers,
      postData: sent && { mimeType, text: JSON.stringify(sent) },
    },
    response: {
      status: 200,
      headers: [],
      content: { mimeType, encoding: "base64", text: btoa(JSON.stringify(reply)) },
    },
  });
  const items = [11, 12].map((id) => ({ id, title: `Private ${id}`, stock: 5 }));
  const entries = [
    entry("GET", "/logo.png", "", undefined, "image/png"),
    entry("GET", "/api/items?page=1", { items, total: 2 }),
    entry("GET", "/api/items/12", items[1]),
    entry("PATCH", "/api/items/12", { ...items[1], stock: 8 }, { stock: 8 }),
  ];
  const file = await imported({ log: { entries } }, "http://localhost:81");
  expect(file.skills.map(({ api }) => `${api.method} ${api.baseUrl}${api.path}`)).toEqual([
    "GET http://localhost:81/api/items",
    "GET http://localhost:81/api/items/{id}",
    "PATCH http://localhost:81/api/items/{id}",
  ]);
  expect(file.recipes).toHaveLength(1);
  checkRecipe(parseRecipe(file.recipes[0], "file"), (id) => file.skills.find((skill) => skill.id === id));
  expect(file.skipped.map(({ name }) => name)).toEqual(["GET shop.example.com/logo.png"]);
  expect(file.warnings[0]).toContain("secrets in the recording were dropped");
  expect(JSON.stringify(file)).not.toMatch(/hunter2|Private/);

  const bare = entries.map(({ request }) => ({
    request,
    response: { status: 200, content: { mimeType: "application/json" } },
  }));
  expect((await imported({ log: { entries: bare } })).warnings.join()).toContain("Export the HAR with content");
});
