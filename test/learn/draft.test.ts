import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { render } from "../../src/expressions/index.ts";
import { parseRecipe } from "../../src/jobs/index.ts";
import { draftFromTraffic, type Exchange } from "../../src/learn/index.ts";
import { worded } from "../../src/messages/index.ts";
import { checkChange, checkResource, parseResource } from "../../src/resources/index.ts";
import { buildRequest, parseSkills } from "../../src/skills/index.ts";

const SITE = "https://admin.acme.example";

function seen(request: string, reply: unknown, body?: unknown, more: Partial<Exchange> = {}): Exchange {
  const [method = "", address = ""] = request.split(" ");
  return {
    method,
    url: new URL(address, SITE).href,
    requestHeaders: {},
    requestBody: typeof body === "string" ? body : JSON.stringify(body),
    status: 200,
    responseHeaders: {},
    responseBody: typeof reply === "string" ? reply : JSON.stringify(reply),
    page: `${SITE}/items/7/edit?from=list`,
    ...more,
  };
}

/** Drafts, which must all pass as a toolkit file would. */
function learn(...exchanges: Exchange[]) {
  const drafts = draftFromTraffic(exchanges);
  const { skills, warnings } = parseSkills(JSON.parse(JSON.stringify(drafts.skills)), "drafts");
  expect(warnings).toEqual([]);
  const skill = (id: string) => skills.find((one) => one.id === id)!;
  const resources = drafts.resources.map((one) => parseResource(JSON.parse(JSON.stringify(one)), "drafts"));
  for (const [at, resource] of resources.entries()) {
    checkResource(resource, skill);
    checkChange(parseRecipe(drafts.recipes[at], "drafts"), resource, skill(resource.list.skill));
  }
  const notes = drafts.notes.map((note) => worded(note));
  return { ...drafts, notes, skill, resource: resources[0]!, recipe: drafts.recipes[0]! };
}

/** What the drafted resource would send for another row. */
async function sentFor(row: object, { resource, skill }: ReturnType<typeof learn>, variables = {}) {
  const [call] = resource.update!;
  const args = (await render(call!.args, row, variables)) as Record<string, unknown>;
  if (call!.batch) args[call!.batch.param] = [await render(call!.batch.item, row, variables)];
  return buildRequest(skill(call!.skill), args, { site: SITE, idempotencyKey: "key-1" });
}

/** The body in which the drafted list would send these filters. */
async function askedWith(filters: object, { resource, skill }: ReturnType<typeof learn>) {
  return JSON.parse((await buildRequest(skill(resource.list.skill), { ...filters }, { site: SITE })).body!);
}

const asForm = { requestHeaders: { "content-type": "application/x-www-form-urlencoded" } };
const control = (name: string, label: string, value: string, more = {}) => ({
  ...{ names: [name], label, value, type: "text", checked: false, touched: false },
  ...more,
});
const onScreen = (...controls: any[]) => ({ screen: { controls, labels: [] } });

const item = { id: 7, name: "Blue kettle", price: 20, stock: 3 };
const listing = seen("GET /api/items?page=1", { total: 40, items: [item, { ...item, id: 8, name: "Red pan" }] });
const reading = seen("GET /api/items/7", item);

describe("endpoints", () => {
  test("noise is dropped, each with its reason", () => {
    const { skills, ignored } = learn(
      seen("POST https://stats.tracker.example/g", {}, { event: "view" }),
      seen("POST /api/telemetry", {}, { event: "view" }),
      seen("GET /i18n/en.json", { hello: "Hello" }),
      seen("GET /api/missing", {}, undefined, { status: 404 }),
      seen("POST /api/sessions", { ok: true }, { user: { name: "ann", password: "hunter2" } }),
      seen("GET /api/me?user=ann&password=hunter2", { id: 1, name: "ann" }),
      seen("GET /fragment", "<p>Hi</p>"),
      seen("OPTIONS /api/items", ""),
      listing,
    );
    expect(skills.map(({ id }) => id)).toEqual(["acme_list_items"]);
    expect(ignored).toHaveLength(8);
    expect(ignored.map(({ reason }) => reason)).toContain("carries a password");
  });

  test("calls that differ only in values become one skill", () => {
    const { skills } = learn(reading, seen("GET /api/items/8?locale=en", { ...item, id: 8 }));
    expect(skills).toHaveLength(1);
    expect(skills[0]!.parameters).toMatchObject([
      { name: "id", location: "path", required: true },
      { name: "locale", location: "query", default: "en" },
    ]);
    expect(skills[0]!.api.page).toBe("/items");
  });

  test.each([
    ["/api/v2/accounts/ann/items/7.json", "/api/v2/accounts/{accountId}/items/{id}.json"],
    ["/rest/api/2/items/9f8c1e52-0000-4000-8000-0123456789ab", "/rest/api/2/items/{id}"],
    ["/admin/api/2026-04/users/me", "/admin/api/2026-04/users/me"],
    ["/contacts/ann%40acme.example", "/contacts/{id}"],
    ["/items/blue-kettle", "/items/{id}"],
    ["/?rest_route=/wp/v2/posts/7&context=edit", "/?rest_route=/wp/v2/posts/{id}"],
  ])("%s has the path %s", (address, path) => {
    expect(learn(seen(`GET ${address}`, { slug: "blue-kettle" })).skills[0]!.api.path).toBe(path);
  });

  test.each([
    ["?page=2", { total: 40 }, { type: "page", param: "page", total: "$.total" }],
    ["?page=0", {}, { type: "page", param: "page", first: 0 }],
    ["?page[number]=1", { meta: { count: 1 } }, { type: "page", param: "pageNumber" }],
    ["?offset=0&from=2027-01-01", { count: 9 }, { type: "offset", param: "offset", total: "$.count" }],
    ["?pageToken=abc", { nextPageToken: "def" }, { type: "cursor", param: "pageToken", next: "$.nextPageToken" }],
    ["", { links: { next: `${SITE}/api/items?c=1` } }, { type: "link", next: "$.links.next" }],
  ])("a list at %s with %j is paged", (query, rest, paging) => {
    const { api, response } = learn(seen(`GET /api/items${query}`, { data: [item], ...rest })).skills[0]!;
    expect(api.paging).toEqual(paging as any);
    expect(response.records).toBe("$.data");
  });

  test("a list whose further pages cannot be reached says so", () => {
    const { skills, notes } = learn(seen("GET /api/items", { total: 40, items: [item] }));
    expect(skills[0]!.api.paging).toBeUndefined();
    expect(notes.join()).toContain("one page only");
  });

  test("actions on one address are told apart, the page's own are dropped, and a token in the body is traced", async () => {
    const more = { ...asForm, fieldTokens: { _n: { input: "_n" }, nonce: { script: "nonce:" } } };
    const drafts = learn(
      seen("POST /ajax", { rows: [item] }, "action=list_items&nonce=5f3a9c01de", more),
      seen("POST /ajax", { ok: true }, "action=heartbeat&id=7", more),
      seen("POST /ajax", { ok: true }, "action=save_item&id=7&stock=4&_n=77aa01bc2e", more),
    );
    expect(drafts.skills.map(({ id, api }) => [id, api.auth])).toEqual([
      ["acme_list_items", { nonce: { script: "nonce:", in: "body" } }],
      ["acme_save_item", { _n: { input: "_n", in: "body" } }],
    ]);
    expect((await sentFor({ id: 8, stock: 2 }, drafts)).body).toBe("action=save_item&id=8&stock=2");
  });

  test("a GET that changes something is no read", () => {
    const { skills } = learn(seen("GET /api/items/7/archive", item), seen("GET /ajax.php?action=delete_item&id=7", {}));
    expect(skills.map(({ meta }) => meta.riskLevel)).toEqual(["moderate", "dangerous"]);
  });

  test("batched GraphQL operations are told apart, and an unsent cursor is found", () => {
    const list = "query Items($first: Int!, $after: String) { items { edges { node { id } } } }";
    const pageInfo = { hasNextPage: true, endCursor: "c1" };
    const { skill, ignored } = learn(
      seen(
        "POST /graphql",
        [{ data: { items: { edges: [{ node: item }], pageInfo } } }, { data: { drop: true } }, { data: {} }],
        [
          { query: list, variables: { first: 10 } },
          { query: "mutation DeleteItem($id: ID!) { drop(id: $id) }", variables: { id: "7" } },
          { query: '{ user(email: "ann@acme.example") { id } }' },
        ],
      ),
    );
    expect(skill("acme_items")).toMatchObject({
      api: { paging: { type: "cursor", param: "after", next: "$.data.items.pageInfo.endCursor" } },
      response: { records: "$.data.items.edges[*].node", error: "$.errors[0].message" },
      meta: { riskLevel: "safe" },
    });
    expect(skill("acme_delete_item").meta.riskLevel).toBe("dangerous");
    expect(ignored).toHaveLength(1);
  });

  test("a token that came from a GET is fetched from there, and one with no source is reported", () => {
    const requestHeaders = { "x-nonce": "5f3a9c01de", authorization: "Bearer unseen-token", "x-user": "ann" };
    const { skills, notes } = learn(seen("GET /ajax?action=nonce", "5f3a9c01de"), { ...listing, requestHeaders });
    expect(skills[0]!.api.auth).toEqual({ "x-nonce": { url: "/ajax?action=nonce" } });
    expect(skills[0]!.api.headers).toEqual({});
    expect(notes.join()).toContain("authorization");
  });
});

describe("resources", () => {
  test("a changed count is added to, and the rest of the form comes from each fresh row", async () => {
    const write = seen("PUT /api/items/7", "", { item: { name: item.name, price: "20.00", stock: 13 } });
    const drafts = learn(listing, reading, { ...write, requestHeaders: { "idempotency-key": "recorded" } });
    expect(drafts.recipe).toMatchObject({ resource: "items", add: { stock: "{% $amount %}" } });
    expect(drafts.resource).toMatchObject({
      read: { skill: "acme_get_item" },
      update: [{ writes: ["name", "price", "stock"] }],
    });
    expect(drafts.recipe.set).toBeUndefined();
    expect(await sentFor({ id: 8, name: "Red pan", price: 5, stock: 11 }, drafts)).toMatchObject({
      url: `${SITE}/api/items/8`,
      headers: { "idempotency-key": "key-1" },
      body: '{"item":{"name":"Red pan","price":"5","stock":11}}',
    });
  });

  test("a field that the write calls something else is found by what became of the row", () => {
    const { resource } = learn(listing, reading, seen("PATCH /api/items/7", { ...item, price: 25 }, { cost: 25 }));
    expect(resource.fields.cost).toMatchObject({ path: "price" });
    expect(resource.update![0]!.args).toEqual({ id: "{% id %}", cost: "{% price %}" });
  });

  test("each field has the label, options and unit that the page showed", () => {
    const row = { id: 7, name: "Blue kettle", price: 1299, state: "on" };
    const options = [
      { value: "on", label: "For sale" },
      { value: "off", label: "Hidden" },
    ];
    const screen = onScreen(
      control("name", "Product", "Pan"),
      control("cost", "Unit price", "12.99"),
      control("state", "Shown", "on", { options }),
    );
    const { resource } = learn(
      seen("GET /api/items", [row]),
      seen("PUT /api/items/7", "", { name: "Pan", price: 1299, state: "on" }, screen),
    );
    expect(resource.fields).toEqual({
      name: { type: "string", title: "Product" },
      price: { type: "money", title: "Unit price", scale: 100 },
      state: { type: "string", title: "Shown", enum: ["on", "off"], labels: { on: "For sale", off: "Hidden" } },
    });
  });

  test("a page that sends only what changed teaches the other fields of its form", async () => {
    const screen = onScreen(control("stock", "Stock", "4"), control("name", "Name", item.name));
    const drafts = learn(listing, reading, seen("PATCH /api/items/7", "", { stock: 4 }, screen));
    expect(drafts.resource.update![0]!.writes).toEqual(["stock", "name"]);
    expect((await sentFor({ ...item, name: "Pan" }, drafts, { new: { name: "Pan" } })).body).toBe('{"name":"Pan"}');
  });

  test("a wrapped record that is sent back whole keeps the fields that the shown row lacked", async () => {
    const wrapped = (params: object) => ({ id: 7, params, errors: {}, actions: [{ name: "edit" }] });
    const drafts = learn(
      seen("GET /api/items/list", { records: [wrapped(item)] }),
      seen("GET /api/items/7/edit", { record: wrapped(item) }),
      seen(
        "POST /api/items/7/edit",
        { record: wrapped({ ...item, stock: 4 }) },
        "id=7&name=Blue+kettle&price=20&stock=4",
        asForm,
      ),
    );
    expect(drafts.skill(drafts.resource.list.skill).response.records).toBe("$.records[*].params");
    expect(drafts.skill("acme_update_item").response.error).toBe('$.record["errors"]');
    const other = { id: 8, name: "Pan", price: null, stock: 1, size: "L" };
    expect((await sentFor(other, drafts, { old: other })).body).toBe("id=8&name=Pan&stock=1&size=L");
  });

  test("a write that takes a list becomes a batch", async () => {
    const drafts = learn(listing, reading, seen("POST /api/items/bulk", "", { items: [{ id: 7, stock: 4 }] }));
    expect(drafts.resource.update![0]!.batch).toMatchObject({
      param: "items",
      item: { id: "{% id %}", stock: "{% stock %}" },
    });
    expect((await sentFor({ id: 8, stock: 2 }, drafts)).body).toBe('{"items":[{"id":8,"stock":2}]}');
  });

  test("a create and a delete that are shown are learned too", () => {
    const { resource } = learn(
      listing,
      seen("PATCH /api/items/7", "", { stock: 4 }),
      seen("POST /api/items", { ...item, id: 41 }, { name: "New", price: 5 }),
      seen("DELETE /api/items/41", ""),
    );
    expect(resource).toMatchObject({
      create: [{ skill: "acme_create_item", args: { name: "{% $new.name %}", price: "{% $new.price %}" } }],
      delete: { skill: "acme_delete_item", args: { id: "{% id %}" } },
    });
  });

  test("a write that takes a difference is sent one", async () => {
    const drafts = learn(listing, reading, seen("POST /api/items/7/adjust", { ...item, stock: 13 }, { delta: 10 }));
    expect(drafts.recipe.add).toEqual({ stock: "{% $amount %}" });
    expect((await sentFor({ id: 8, stock: 25 }, drafts, { old: { stock: 21 } })).body).toBe('{"delta":4}');
  });

  test.each([20, 25])("a field that the page turns into cents is converted too (it became %d)", async (price) => {
    const write = seen("PUT /api/items/7", { ...item, stock: 4, price }, { stock: 4, price: price * 100 });
    expect((await sentFor({ id: 8, stock: 1, price: 12.99 }, learn(listing, reading, write))).body).toBe(
      '{"stock":1,"price":1299}',
    );
  });

  test("a form post with an account in its path stays with that account", async () => {
    const drafts = learn(
      seen("GET /accounts/55/items", [item]),
      seen("POST /accounts/55/items/7", { ok: true }, "item%5Bname%5D=Green+kettle&item%5Bstock%5D=3", asForm),
    );
    expect(drafts.resource.list.args).toEqual({ accountId: "55" });
    expect(await sentFor({ id: 8, name: "A&B", stock: 1 }, drafts)).toMatchObject({
      url: `${SITE}/accounts/55/items/8`,
      body: "item%5Bname%5D=A%26B&item%5Bstock%5D=1",
    });
  });

  test("a change inside a list is picked by its location, and ids of related records are carried", async () => {
    const levels = [
      { id: 71, location: "north", onHand: 1 },
      { id: 72, location: "south", onHand: 2 },
    ];
    const row = { id: 7, name: "Blue kettle", levels, brand: { id: 3, name: "Acme" }, tags: [{ id: 4 }] };
    const body = { brandId: 3, tagIds: [4], levels: [levels[0], { ...levels[1], onHand: 12 }] };
    const drafts = learn(
      seen("GET /api/items", [row]),
      seen("GET /api/items/7", row),
      seen("PUT /api/items/7", "", body),
    );
    expect(drafts.recipe.add).toEqual({ onHand: "{% $amount %}" });
    expect(drafts.resource.fields).toMatchObject({
      onHand: { path: "levels[location='south'].onHand" },
      onHandNorth: { path: "levels[location='north'].onHand" },
      tagIds: { type: "set", path: "tags", item: "id" },
    });
    const other = { id: 8, brand: { id: 5 }, tags: [{ id: 6 }], levels: [{ id: 81, location: "south", onHand: 9 }] };
    expect(JSON.parse((await sentFor(other, drafts)).body!)).toEqual({ brandId: 5, tagIds: [6], levels: other.levels });
  });

  test("another kind of record with the same id is not taken for the row", () => {
    const users = seen("GET /api/staff", [{ id: 7, name: "Ann", role: "owner", email: "a@acme.example", age: 3 }]);
    const { resource } = learn(listing, reading, users, seen("PATCH /api/items/7", "", { name: "Green kettle" }));
    expect(resource.list.skill).toBe("acme_list_items");
  });

  test("a value that the row does not hold is never taken from the recording", () => {
    const { resource, notes } = learn(
      listing,
      reading,
      seen("PUT /api/items/7", "", { stock: 4, memo: "by Ann", photos: [] }),
    );
    expect(Object.keys(resource.update![0]!.args)).toEqual(["id", "stock"]);
    expect(notes.join()).toContain("also sent memo, photos");
  });

  test("with no list or no change there is no resource, and a note says which step to show again", () => {
    const write = seen("PATCH /api/items/7", item, { stock: 3 });
    expect(learn(reading, write)).toMatchObject({ recipes: [], notes: [expect.stringContaining("Load the list")] });
    expect(learn(listing, reading, write)).toMatchObject({
      recipes: [],
      notes: [expect.stringContaining("change a field")],
    });
  });
});

test("no recorded value, cookie or token reaches a draft, wherever it stood", () => {
  const secret = fc.stringMatching(/^zq[a-z]{6}\d[a-z]{4}$/);
  fc.assert(
    fc.property(secret, (value) => {
      const row = { id: 7, name: value, note: `${value}!`, stock: 1, byUser: { [`${value}@acme.example`]: 1 } };
      const requestHeaders = { cookie: `s=${value}`, authorization: `Bearer ${value}t`, "x-user": value };
      const more = { requestHeaders, page: `${SITE}/users/${value}?q=${value}` };
      const drafts = learn(
        seen(`GET /items?q=${value}&access_token=${value}t`, [row], undefined, more),
        seen(`POST /items/search`, { hits: [row] }, { filter: { owner: [{ eq: value }] } }, more),
        seen(`GET /items/7`, row, undefined, more),
        seen(`PUT /items/7`, "", { ...row, stock: 2, memo: value, _token: value }, more),
        seen(`GET /files/${value}`, "", undefined, { ...more, status: 404 }),
      );
      expect(drafts.recipes).toHaveLength(1);
      expect(JSON.stringify(drafts).toLowerCase()).not.toContain(value);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("any JSON in either direction gives drafts that import", () => {
  const key = fc.oneof(fc.constantFrom("id", "name", "items", "page", "stock", "__proto__", "and"), fc.string());
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof({ maxDepth: 3 }, fc.constantFrom(7, "7", 8, null, true, "{% x %}"), tie("list"), tie("object")),
    list: fc.array(tie("json"), { maxLength: 2 }),
    object: fc.dictionary(key, tie("json"), { maxKeys: 4 }),
  }));
  const fields = fc.dictionary(key, json, { maxKeys: 4 });
  fc.assert(
    fc.property(fields, fields, json, (held, changed, anything) => {
      const row = { ...held, id: 7 };
      learn(
        seen("GET /api/items", [row]),
        seen("GET /api/items/7", row),
        seen("PUT /api/items/7", anything, { ...row, ...changed }),
        seen("POST /api/search", anything, anything),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe("filters", () => {
  const products = (query: string) => seen(`GET /api/products${query}`, [{ id: 3, title: "Kettles" }]);
  const variant = { ...item, product_id: 3 };
  const drillDown = [
    seen("GET /api/brands?country=se", [{ id: 3, title: "Acme" }]),
    seen("GET /api/variants?product_id=3", [variant]),
    seen("PATCH /api/variants/7", { ...variant, stock: 9 }, { stock: 9 }),
  ];

  test("each condition of an object becomes a filter, and one that is not given is left out", async () => {
    const filter = { tag: { in: ["tent"] }, price: { gte: 5, lt: 50 } };
    const drafts = learn(
      seen("POST /api/items/search", { hits: [item] }, { filter }),
      seen("PATCH /api/items/7", { ...item, stock: 9 }, { stock: 9 }),
    );
    expect(drafts.recipe.inputs.map(({ name, type }) => [name, type])).toEqual([
      ["tag", "array"],
      ["priceGte", "number"],
      ["priceLt", "number"],
      ["amount", "number"],
    ]);
    expect(await askedWith({ tag: ["pan"], priceLt: 0 }, drafts)).toEqual({
      filter: { tag: { in: ["pan"] }, price: { lt: 0 } },
    });
    expect(await askedWith({}, drafts)).toEqual({});
  });

  test("conditions joined by and and or keep their meaning", async () => {
    const filter = { _and: [{ tag: { eq: "tent" } }, { _or: [{ name: { like: "ke" } }, { sku: { like: "ke" } }] }] };
    const drafts = learn(
      seen("POST /api/items/search", { hits: [item] }, { filter }),
      seen("PATCH /api/items/7", { ...item, stock: 9 }, { stock: 9 }),
    );
    expect(await askedWith({ tag: "tent", name: "ke", sku: "ke" }, drafts)).toEqual({ filter });
    expect(await askedWith({ sku: "x" }, drafts)).toEqual({
      filter: { _and: [{ _or: [{ sku: { like: "x" } }] }] },
    });
  });

  test("an edit inside a row of a filtered list reaches into every row that the filter finds", () => {
    expect(learn(products("?tag=kitchen"), ...drillDown).recipe).toMatchObject({
      inputs: [{ name: "tag" }, { name: "parents", from: { skill: "acme_list_products" } }, { name: "amount" }],
      resource: "variants",
      join: { table: "parents", column: "id", on: "{% product_id %}" },
    });
  });

  test("with no filter on the outer list, its row's id is an input", () => {
    const { recipe } = learn(products(""), ...drillDown);
    expect(recipe.join).toBeUndefined();
    expect(recipe.filter).toEqual({ product_id: "{% $product_id %}" });
  });
});

test("the columns that a list asks for are no filter", () => {
  const { resource, recipe } = learn(
    seen("GET /api/items?select=id&select=name&select=stock", [item]),
    reading,
    seen("PATCH /api/items/7", { ...item, stock: 9 }, { stock: 9 }),
  );
  expect(resource.list.args).toEqual({ select: ["id", "name", "stock"] });
  expect(JSON.stringify(recipe)).not.toContain("select");
});
