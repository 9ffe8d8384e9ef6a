import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { extentOf, Listing, type Skill } from "../../src/skills/index.ts";
import { skillWith } from "../support/skills.ts";

const rowsOf = (count: number) => Array.from({ length: count }, (_, id) => ({ id, version: 0 }));
const keyOf = async ({ id }: any) => String(id);
const replyOf = (data: unknown, headers = {}) => ({ kind: "ok" as const, status: 200, headers, data });
const PAGE = [{ name: "page", type: "number", location: "query" }];
const listOf = (paging?: object, parameters: object[] = []) =>
  skillWith({ paging }, { parameters, response: { records: "$.rows" } });

async function read(skill: Skill, site: (args: any, skill: Skill) => any, options = {}) {
  const call = async (one: Skill, args: object) => {
    const { headers, ...data } = structuredClone(await site(args, one));
    return { ...replyOf(data, headers), url: "https://shop.example.com/api" };
  };
  const listing = new Listing(skill, {}, call, { keyOf, ...options });
  const ids = (await Array.fromAsync(listing)).flat().map(({ record }: any) => record.id);
  return { ids, whole: listing.whole };
}

const pageOf = (rows: unknown[], size: number, { page = 1, offset = (page - 1) * size }: any) => ({
  rows: rows.slice(offset, offset + size),
  total: rows.length,
});

describe("a list that shifts between two pages", () => {
  test.each([{ type: "page", total: "$.total" }, { type: "offset", total: "$.total" }, { type: "page" }])(
    "by %j still gives every row that stayed, once",
    (paging) =>
      fc.assert(
        fc.asyncProperty(
          fc.record({
            count: fc.integer({ min: 8, max: 30 }),
            size: fc.integer({ min: 2, max: 7 }),
            when: fc.integer({ min: 2, max: 6 }),
            from: fc.nat(7),
            to: fc.nat(30),
            kind: fc.constantFrom("delete", "add", "move"),
            concurrency: fc.constantFrom(1, 3),
          }),
          async ({ count, size, when, from, to, kind, concurrency }) => {
            const rows = rowsOf(count);
            let calls = 0;
            const site = (args: object) => {
              if (++calls === when) {
                const [row] = kind === "add" ? [{ id: 99 }] : rows.splice(from, 1);
                if (kind !== "delete") rows.splice(to, 0, { ...row!, version: 1 });
              }
              return pageOf(rows, size, args);
            };
            const { ids, whole } = await read(listOf(paging), site, { concurrency });
            expect([whole, new Set(ids).size]).toEqual([true, ids.length]);
            expect(ids).toEqual(expect.arrayContaining(rows.map(({ id }) => id).filter((id) => id !== 99)));
          },
        ),
        { seed: 7, numRuns: 400 },
      ),
  );

  test("is read again three times at most, and then says that it is not whole", async () => {
    const rows = rowsOf(40);
    let readings = 0;
    const site = (args: any) => {
      if (args.page === 1) readings++;
      else if (args.page === 2) rows.shift();
      return pageOf(rows, 10, args);
    };
    const { whole } = await read(listOf({ type: "page", total: "$.total" }), site);
    expect([whole, readings]).toEqual([false, 4]);
  });

  test("with no key gives only the reading that stood", async () => {
    const rows = rowsOf(6);
    const site = (args: any) => {
      if (args.page === 2 && rows.length === 6) rows.shift();
      return pageOf(rows, 3, args);
    };
    expect((await read(listOf({ type: "page" }), site, { keyOf: undefined })).ids).toEqual([1, 2, 3, 4, 5]);
  });
});

test("a steady list is read once, also where its count is only the page's", async () => {
  let calls = 0;
  const site = (args: object) => {
    const { rows } = pageOf(rowsOf(8), 3, args);
    return { rows, count: rows.length, call: calls++ };
  };
  expect([(await read(listOf({ type: "page" }), site)).whole, calls]).toEqual([true, 4]);
});

test("a total that is wrong in the same way twice is the skill's fault", async () => {
  const site = (args: object) => ({ ...pageOf(rowsOf(5), 3, args), total: 7 });
  await expect(read(listOf({ type: "page", total: "$.total" }), site)).rejects.toThrow("counts 7 items");
});

test.each([
  [{ type: "page", total: "$.total" }, 3],
  [{ type: "offset", total: "$.total" }, 3],
  [{ type: "link" }, 3],
  [{ type: "cursor", param: "offset", next: "$.next" }, 1],
])("by %j, %d pages are read side by side and given in order", async (paging, most) => {
  let [open, peak, calls] = [0, 0, 0];
  const site = async (args: any, { api }: Skill) => {
    peak = Math.max(peak, ++open);
    await Bun.sleep(3 - (calls++ % 3));
    open--;
    const page = args.page ?? Number(/page=(\d+)/.exec(api.path)?.[1] ?? 1);
    const next = (args.offset ?? (page - 1) * 5) + 5;
    const headers = next < 48 ? { link: `</api?page=${page + 1}>; rel="next"` } : {};
    return { ...pageOf(rowsOf(48), 5, { ...args, page }), next: next < 48 ? next : null, headers };
  };
  const { ids } = await read(listOf(paging), site, { concurrency: 3 });
  expect([ids, peak]).toEqual([rowsOf(48).map(({ id }) => id), most]);
  expect(calls).toBeLessThanOrEqual(11);
});

describe("a skill with no paging", () => {
  const rows = rowsOf(3);

  test.each([
    [{ total: 94 }, "3 of 94 items"],
    [{ count: 3, meta: { total_count: "94" } }, "3 of 94 items"],
    [{ headers: { "x-wp-total": "94" } }, "3 of 94 items"],
    [{ headers: { link: '</api?page=2>; rel="next"' } }, "next page"],
    [{ links: { next: "/api?page=2" } }, "next page"],
    [{ pageInfo: { hasNextPage: true } }, "next page"],
  ])("is refused where its reply has %j, unless a limit takes just those rows", async (more, reason) => {
    await expect(read(listOf(), () => ({ rows, ...more }))).rejects.toThrow(reason);
    expect((await read(listOf(), () => ({ rows, ...more }), { limit: 3 })).ids).toHaveLength(3);
  });

  test.each([0, 1])("is refused where pages that count from %d have other rows", async (first) => {
    const site = ({ page = first }) => ({ rows: pageOf(rowsOf(5), 3, { page: page + 1 - first }).rows });
    await expect(read(listOf(undefined, PAGE), site)).rejects.toThrow('probably to {"type":"page","param":"page"}');
  });

  test.each([[{}], [{ total: 3, next: null }], [{ id: 7, total: 120 }], [{ total: 94, recordsFiltered: 3 }]])(
    "is whole where its reply has %j, and its second page nothing new",
    async (more) => {
      expect(await read(listOf(undefined, PAGE), () => ({ rows, ...more }))).toEqual({ ids: [0, 1, 2], whole: true });
    },
  );
});

test("one call says whether its reply is the whole list", () => {
  const extent = (data: object, args = {}) => extentOf(listOf({ type: "page" }), args, replyOf(data));
  expect(extent({ rows: rowsOf(3), total: 94 })).toEqual({ whole: false, says: "only 3 of the list's 94 items" });
  expect(extent({ rows: rowsOf(3) })?.says).toContain("there may be more");
  expect(extent({ rows: rowsOf(3), total: 3 })?.whole).toBe(true);
  expect(extentOf(skillWith(), {}, replyOf({ id: 1, total: 120, tags: ["a"] }))).toBeUndefined();
});
