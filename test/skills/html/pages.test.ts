import { describe, expect, test } from "bun:test";
import { readPages, SiteError, skillSchema } from "../../../src/skills/index.ts";
import { never } from "../../support/basics.ts";
import { type FormShop, type Habits, startFormShop, unversioned } from "../../support/form-shop.ts";
import { html, skillSites } from "../../support/skill-site.ts";

const { world, site } = skillSites();
const fields = { name: "name", stock: "stock", grade: "grade", note: "note", featured: "featured", tags: "tags[]" };
const id = { name: "id", required: true };

function skillsOf({ url }: FormShop) {
  const call = (api: object, rest: object) => {
    const skill = skillSchema.parse({ id: "items", api: { baseUrl: url, ...api }, ...rest });
    return (args = {}): Promise<any> =>
      world.caller.call(skill, args, { profile: "default", site: url, signal: never });
  };
  const path = "/items/{id}/edit";
  return {
    read: call({ method: "GET", path }, { parameters: [id], html: { form: { fields } } }),
    write: call(
      { method: "POST", path },
      { parameters: [id, ...Object.keys(fields).map((name) => ({ name }))], html: { form: { fields } } },
    ),
    async keys(paging?: object, args = {}, list = {}) {
      const skill = skillSchema.parse({
        id: "list",
        api: { method: "GET", baseUrl: url, path: "/items", paging },
        parameters: [{ name: "grade" }],
        html: { list: { rows: ".cards > div", link: "/items/{id}/edit", total: { selector: ".pager" }, ...list } },
      });
      const read = async (one: typeof skill, given: any) => {
        const outcome = await world.caller.call(one, given, { profile: "default", site: url, signal: never });
        if (outcome.kind !== "ok") throw new SiteError(outcome);
        return outcome;
      };
      return (await Array.fromAsync(readPages(skill, args, read))).flat().map((row: any) => Number(row.id));
    },
  };
}

describe("a list", () => {
  const all = Array.from({ length: 12 }, (_, at) => at + 1);

  test.each([0, 1] as const)(
    "is paged by its links, counted from %d, and keeps a filter that they drop",
    async (firstPage) => {
      using shop = startFormShop({ firstPage });
      expect(await skillsOf(shop).keys()).toEqual(all);
      expect(await skillsOf(shop).keys(undefined, { grade: "b" })).toEqual([1, 3, 5, 7, 9, 11]);
    },
  );

  test.each<Habits>([{ pastEnd: "last" }, { pastEnd: "first" }, { pastEnd: "missing", firstPage: 0 }])(
    "with no links and no total ends when no new key comes: %j",
    async (habits) => {
      using shop = startFormShop({ ...habits, pager: false, total: false });
      const paging = { type: "page", first: habits.firstPage };
      expect(await skillsOf(shop).keys(paging, { grade: "b" })).toEqual([1, 3, 5, 7, 9, 11]);
    },
  );

  test("is checked against the total that its page shows, and says when its rows have moved", async () => {
    using shop = startFormShop({ pager: false });
    await expect(skillsOf(shop).keys()).rejects.toThrow("counts 12 items, but its pages held 5");
    await expect(skillsOf(shop).keys(undefined, {}, { rows: "tbody tr" })).rejects.toThrow("no longer where they were");
  });
});

describe("a form", () => {
  test("is a record without its tokens, and a missing record is not the blank form that the site shows instead", async () => {
    using shop = startFormShop();
    expect((await skillsOf(shop).read({ id: 3 })).data).toEqual({ ...unversioned(shop)[2], stock: "102" });
    expect(await skillsOf(shop).read({ id: 99 })).toMatchObject({ kind: "refused", status: 404 });
    await expect(skillsOf(shop).write({ id: 99, stock: 1 })).rejects.toThrow("no such record");
    expect(shop.posts).toEqual([]);
  });

  test("is posted with only the given fields changed, line ends and all, and with no button", async () => {
    using shop = startFormShop();
    const before = unversioned(shop);
    const outcomes = await Promise.all([
      skillsOf(shop).write({ id: 1, stock: 7, featured: false }),
      skillsOf(shop).write({ id: 2, tags: ["blue"], grade: "b" }),
      skillsOf(shop).write({ id: 3, tags: [] }),
    ]);
    expect(outcomes.map(({ kind, page }) => [kind, page])).toEqual(Array(3).fill(["ok", undefined]));
    Object.assign(before[0]!, { stock: 7, featured: false });
    Object.assign(before[1]!, { tags: ["blue"], grade: "b" });
    before[2]!.tags = [];
    expect(unversioned(shop)).toEqual(before);
    expect([...shop.posts[0]!.keys()]).toEqual([
      "token",
      "action",
      "version",
      "name",
      "stock",
      "grade",
      "note",
      "photo",
    ]);
  });

  test("that cannot show a stored value is not posted, unless the site keeps what is left out", async () => {
    using shop = startFormShop();
    await expect(skillsOf(shop).write({ id: 4, stock: 7 })).rejects.toThrow("cannot show the stored value of Grade");
    await expect(skillsOf(shop).write({ id: 1, grade: "z" })).rejects.toThrow('does not offer "z" for Grade');
    expect(shop.posts).toEqual([]);
    shop.habits.patch = true;
    await expect(skillsOf(shop).write({ id: 4, grade: "a" })).rejects.toThrow("cannot show");
    await skillsOf(shop).write({ id: 4, stock: 7 });
    expect(shop.items[3]).toMatchObject({ stock: 7, grade: "x" });
  });

  test.each([false, true])("is refused in the site's visible words (kept in the session: %p)", async (flash) => {
    using shop = startFormShop({ flash });
    const { write, read } = skillsOf(shop);
    const [refusal, other] = await Promise.all([write({ id: 1, stock: -1 }), read({ id: 2 })]);
    expect(refusal).toMatchObject({ kind: "refused", message: "In stock: Cannot be negative" });
    expect(other.data.stock).toBe("101");
  });

  test("carries the version that was read, so another person's edit is a conflict", async () => {
    using shop = startFormShop();
    const { write, read } = skillsOf(shop);
    await read({ id: 1 });
    shop.hook = () => void shop.items[0]!.version++;
    expect(await write({ id: 1, stock: 5 })).toMatchObject({ kind: "conflict", message: "Edited meanwhile" });
  });

  test("tells a logout, before its post or at it", async () => {
    using shop = startFormShop();
    shop.hook = () => {
      shop.loggedIn = false;
    };
    expect((await skillsOf(shop).write({ id: 1, stock: 5 })).kind).toBe("logged_out");
    expect((await skillsOf(shop).write({ id: 1, stock: 5 })).kind).toBe("logged_out");
    expect(shop.items[0]!.stock).toBe(100);
  });
});

test.each([
  ["json", (body: string) => JSON.parse(body)],
  ["form", (body: string) => Object.fromEntries(new URLSearchParams(body))],
  [
    "multipart",
    (body: string) => Object.fromEntries([...body.matchAll(/name="(.*)"\r\n\r\n(.*)/g)].map((one) => one.slice(1))),
  ],
])("tokens from the page go in a query and in a %s body", async (encoding, parse) => {
  let query = "";
  const shop = site({
    "/": () =>
      html(`<input type="hidden" name="key" value="a+b/c=1234"><script>if (0) use("no"), use("f00dfeed12")</script>`),
    "/save": (request) => {
      query = new URL(request.url).search;
      return Response.json({});
    },
  });
  const auth = { "form[Key]": { input: "key", in: "body" }, _n: { script: "use(", path: "$[1]", in: "query" } };
  const skill = shop.skill(
    { method: "POST", path: "/save?do=it", encoding, auth },
    { parameters: [{ name: "title" }] },
  );
  await shop.call(skill, { title: "Hi" });
  expect([query, parse(shop.to("/save")[0]!.body)]).toEqual([
    "?do=it&_n=f00dfeed12",
    { "form[Key]": "a+b/c=1234", title: "Hi" },
  ]);
});
