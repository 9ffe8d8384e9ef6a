import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { buildRequest, readPages, SiteError, type Skill } from "../../src/skills/index.ts";
import { skillWith } from "../support/skills.ts";

type Site = (query: URLSearchParams) => { link?: string; [key: string]: unknown };

async function list(skill: Skill, site: Site, options = {}, asked: string[] = []) {
  const call = async (one: Skill, args: Record<string, unknown>) => {
    const { url } = await buildRequest(one, args, { site: "https://shop.example.com" });
    asked.push(url);
    const { link, ...data } = site(new URL(url).searchParams);
    return { kind: "ok", status: 200, url, data, headers: link ? { link } : {} } as any;
  };
  return (await Array.fromAsync(readPages(skill, {}, call, options))).flat();
}

const listing = (paging: object, records = "$.rows") => skillWith({ paging }, { response: { records } });
const rowsOf = (count: number) => Array.from({ length: count }, (_, id) => ({ id }));

/** One site that can be paged in all four ways. */
function siteOf(rows: unknown[], size: number): Site {
  return (query) => {
    const start = query.has("page")
      ? (Number(query.get("page")) - 1) * size
      : Number(query.get("offset") ?? query.get("after"));
    const next = start + size < rows.length ? start + size : null;
    const link = `</api?after=0>; rel="first"${next ? `, </api?after=${next}&a=b,c>; rel="next"` : ""}`;
    return { rows: rows.slice(start, start + size), count: rows.length, next, nextUrl: next && `?after=${next}`, link };
  };
}

test.each([
  { type: "page" },
  { type: "offset" },
  { type: "cursor", param: "after", next: "$.next" },
  { type: "link" },
  { type: "link", next: "$.nextUrl" },
])("%j gives every row once and in order, whatever size the site caps its pages at", (paging) =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(25),
      fc.integer({ min: 1, max: 9 }),
      fc.option(fc.integer({ min: 1, max: 30 }), { nil: undefined }),
      fc.boolean(),
      async (count, size, limit, counted) => {
        const skill = listing({ ...paging, total: counted ? "$.count" : undefined });
        expect(await list(skill, siteOf(rowsOf(count), size), { limit })).toEqual(rowsOf(count).slice(0, limit));
      },
    ),
    { seed: 7 },
  ),
);

test("a limit asks for no more pages than it needs", async () => {
  const asked: string[] = [];
  await list(listing({ type: "page" }), siteOf(rowsOf(50), 10), { limit: 20 }, asked);
  expect(asked).toHaveLength(2);
});

test("a page that repeats is an error", async () => {
  await expect(list(listing({ type: "page", param: "p" }), siteOf(rowsOf(9), 3))).rejects.toThrow(
    "page 2 repeats an earlier page",
  );
});

test("a count that disagrees with the total is an error, also where the pages never end", async () => {
  const skill = listing({ type: "page", total: "$.count" });
  await expect(list(skill, (query) => ({ ...siteOf(rowsOf(5), 3)(query), count: 7 }))).rejects.toThrow(
    "counts 7 items, but its pages held 5",
  );
  await expect(list(skill, (query) => ({ rows: [{ id: query.get("page") }], count: 2 }))).rejects.toThrow(
    "counts 2 items",
  );
});

test("once the total is reached, a refusal or the last page again is the end", async () => {
  const skill = listing({ type: "page", total: "$.count" });
  const only = { rows: rowsOf(2), count: 2 };
  const refusing: Site = (query) => {
    if (query.get("page") === "1") return only;
    throw new SiteError({ kind: "refused", status: 400, message: "No such page" });
  };
  expect(await list(skill, () => only)).toEqual(only.rows);
  expect(await list(skill, refusing)).toEqual(only.rows);
  await expect(list(listing({ type: "page" }), refusing)).rejects.toThrow("No such page");
});

test("a link out of the binding is not followed", async () => {
  const asked: string[] = [];
  const site = () => ({ rows: rowsOf(1), link: "<https://other.example.org/api>; rel=next" });
  await expect(list(listing({ type: "link" }), site, {}, asked)).rejects.toThrow("may not call other.example.org");
  expect(asked).toHaveLength(1);
});

const products = [[1, 2, 3], [], [], [], [4], [5, 6]].map((variants, id) => ({ id, variants }));

test.each(["page", "offset"])(
  "by %s, nested records are all found with paging.items, and refused without",
  async (type) => {
    const site = siteOf(products, 2);
    const all = [1, 2, 3, 4, 5, 6];
    expect(await list(listing({ type, items: "$.rows", total: "$.count" }, "$.rows[*].variants"), site)).toEqual(all);
    expect(await list(listing({ type, total: "$.count" }), site, { path: "$.rows[*].variants" })).toEqual(all);
    for (const records of ["$.rows[*].variants", "$.rows.variants"])
      await expect(list(listing({ type }, records), site)).rejects.toThrow("Set api.paging.items, perhaps to $.rows");
  },
);

test("one record inside each edge needs no paging.items", async () => {
  const edges = rowsOf(5).map((node) => ({ node }));
  expect(await list(listing({ type: "offset", total: "$.count" }, "$.rows[*].node"), siteOf(edges, 2))).toEqual(
    rowsOf(5),
  );
});

test("a misspelt records path does not pass for an empty list", async () => {
  await expect(list(listing({ type: "page" }, "$.items"), siteOf(rowsOf(3), 2))).rejects.toThrow(
    "nothing at $.items; its keys are rows",
  );
});
