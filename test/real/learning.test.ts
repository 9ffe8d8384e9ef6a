import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { MINUTE } from "../../src/clock.ts";
import { REAL } from "../support/basics.ts";
import { allDone, type Desk, openDesk } from "../support/desk.ts";
import { startAdminJs } from "../support/real/adminjs.ts";
import { type BackOffice, follow } from "../support/real/back-office.ts";
import { startDjango } from "../support/real/django.ts";
import { startRedmine } from "../support/real/redmine.ts";
import { startWordPressPages } from "../support/real/wordpress.ts";

const SLOW = 8 * MINUTE;

/** A change as a recipe says it, and as the database must then hold it. */
type Change = [recipe: object, expected: (record: any) => object];

interface Case {
  start(): Promise<BackOffice>;
  /** The query that narrows the list, the same as a recipe's filter, and the records that it finds. */
  query: string;
  filter: object;
  finds(record: any): boolean;
  /** Opens one row from the filtered list, changes one field and saves. */
  edit(tab: Page): Promise<unknown>;
  card: RegExp;
  shown: Change;
  other: Change;
  refused: [recipe: object, words: string];
}

const wordpress = {
  start: startWordPressPages,
  query: "category_name=news",
  filter: { category_name: "news" },
  finds: ({ terms }: any) => terms.includes("news"),
  shown: [{ set: { post_title: "{% post_title & ' (é)' %}" } }, (post) => ({ post_title: `${post.post_title} (é)` })],
} satisfies Partial<Case>;

const CASES: Record<string, Case> = {
  Django: {
    start: startDjango,
    query: "status__exact=live",
    filter: { status__exact: "live" },
    finds: ({ status }) => status === "live",
    async edit(tab) {
      await follow(tab, "#result_list tbody a");
      await tab.locator("#id_stock").fill("7");
      await follow(tab, "[name=_save]");
    },
    card: /products: 30 found; can change Stock, Name, Sku, Status.*; can filter by Status/,
    shown: [{ add: { stock: 5 } }, ({ stock }) => ({ stock: stock + 5 })],
    other: [{ set: { price: "{% price * 2 %}" } }, ({ price }) => ({ price: price * 2 })],
    refused: [{ set: { stock: -1 } }, "Stock: Ensure this value is greater than or equal to 0"],
  },
  Redmine: {
    start: startRedmine,
    query: "set_filter=1&tracker_id=1",
    filter: { tracker_id: "1" },
    finds: ({ tracker_id }) => tracker_id === 1,
    async edit(tab) {
      await follow(tab, "td.subject a");
      await tab.locator(".contextual .icon-edit").click();
      await tab.locator("#issue_estimated_hours").fill("7.5");
      await follow(tab, "#issue-form [name=commit]");
    },
    card: /issues: 24 found; can change Estimated time, .*Subject.*; can filter by Tracker/,
    shown: [{ add: { estimated_hours: 2 } }, (issue) => ({ estimated_hours: issue.estimated_hours + 2 })],
    other: [{ set: { due_date: "2027-06-01" } }, () => ({ due_date: "2027-06-01" })],
    refused: [{ set: { due_date: "2020-01-01" } }, "Due date must be greater than start date"],
  },
  "WordPress's editor": {
    ...wordpress,
    async edit(tab) {
      await follow(tab, "a.row-title");
      await tab.locator("#title").fill("A new title");
      await follow(tab, "#publish");
    },
    card: /posts: 24 found; can change Add title, .*; can filter by /,
    other: [{ set: { excerpt: "Brief" } }, () => ({ post_excerpt: "Brief" })],
    refused: [{ set: { post_author_override: "1", aa: "2024", mm: "02", jj: "31" } }, "Invalid date"],
  },
  "WordPress's Quick Edit": {
    ...wordpress,
    async edit(tab) {
      await tab.$eval("#the-list .editinline", (button: any) => button.click());
      await tab.locator("#the-list [name=post_title]").fill("A new title");
      await tab.locator("#the-list .save").click();
      await tab.waitForSelector("a.row-title::-p-text(A new title)");
    },
    card: /posts: 24 found; can change Title, Slug/,
    other: [{ set: { post_name: "{% post_name & '-b' %}" } }, (post) => ({ post_name: `${post.post_name}-b` })],
    refused: [{ set: { mm: "02", jj: "31" } }, "Invalid date"],
  },
  AdminJS: {
    start: startAdminJs,
    query: "filters.status=live",
    filter: { filtersStatus: "live" },
    finds: ({ status }) => status === "live",
    async edit(tab) {
      await tab.locator("tbody td[data-property-name=title]").click();
      await tab.locator("[data-testid=action-edit]").click();
      await tab.locator("#stock").fill("7");
      await tab.locator("form button[type=submit]").click();
      await tab.waitForSelector("tbody td[data-property-name=title]");
    },
    card: /books: 30 found; can change Stock, .*Price.*; can filter by Status/,
    shown: [{ add: { stock: 5 } }, ({ stock }) => ({ stock: stock + 5 })],
    other: [{ set: { price: "{% price * 2 %}" } }, ({ price }) => ({ price: (price * 2).toFixed(2) })],
    refused: [{ set: { stock: -1 } }, "Validation min on stock failed"],
  },
};

describe.skipIf(!REAL).each(Object.keys(CASES))("one edit on real %s", (name) => {
  const { start, query, filter, finds, edit, card, shown, other, refused } = CASES[name]!;
  let site: BackOffice;
  let desk: Desk;
  let page: Page;
  let learned: { card: string; resource: string; recipe: any };

  beforeAll(async () => {
    [site, desk] = await Promise.all([start(), openDesk()]);
    page = await desk.newPage();
    await site.logIn(page);
    const tab = await desk.watch(site.list);
    await tab.waitForSelector("tbody tr");
    await tab.goto(`${site.list}?${query}`);
    await tab.waitForSelector("tbody tr");
    if (name === "AdminJS") await tab.goto(`${site.list}?${query}&page=2`);
    await edit(tab);
    const { out, err, code } = await desk.pincer.run("skills", "learn", "finish", "--yes", "--json");
    if (code !== 0) throw new Error(out + err);
    const { resources, recipes } = JSON.parse(out);
    learned = { card: err, resource: resources[0], recipe: recipes[0] };
  }, 2 * SLOW);

  afterAll(async () => {
    await desk?.close();
    await site?.stop();
  }, MINUTE);

  const run = (change: object) =>
    desk.run(desk.pincer.file("change.json", { id: "change", resource: learned.resource, filter, ...change }), {});

  /** Runs a job, and checks every record in the database after it and after its undo. */
  async function expectChangeAndUndo([change, expected]: Change, through = run) {
    const before = await site.records();
    const job = await through(change);
    const done = allDone(Object.values(before).filter(finds).length);
    expect(job).toMatchObject(done);
    const changed = Object.entries(before).map(([id, one]) => [id, finds(one) ? { ...one, ...expected(one) } : one]);
    expect(await site.records()).toEqual(Object.fromEntries(changed));
    expect(await desk.undo(job)).toMatchObject(done);
    expect(await site.records()).toEqual(before);
  }

  test("gives a resource, and a card in plain words", () => {
    expect(learned.card).toMatch(card);
    expect(learned.recipe.resource).toBe(learned.resource);
  });

  test("changes the shown field on every row of a filter, and nothing else", () => expectChangeAndUndo(shown), SLOW);

  test(
    "changes a field that was not shown, with a pause for a logout midway",
    () =>
      expectChangeAndUndo(other, async (change) => {
        desk.atWrite(4, () => page.bringToFront().then(() => site.logOut(page)));
        const paused = await run(change);
        expect(paused).toMatchObject({ state: "paused", counts: { failed: 0, unknown: 0 } });
        expect(desk.parts.jobs.get(paused.id).pausedFor).toBe("login");
        await page.bringToFront();
        await site.logIn(page);
        return desk.resume(paused);
      }),
    SLOW,
  );

  test(
    "reports a refused value as failed, in the site's words",
    async () => {
      const [change, words] = refused;
      const before = await site.records();
      const [first] = Object.values(before).filter(finds);
      const { rows } = await run({ ...change, where: `{% $string($key) = '${first.id}' %}` });
      expect(rows).toMatchObject([{ state: "failed", reason: expect.stringContaining(words) }]);
      expect(await site.records()).toEqual(before);
    },
    SLOW,
  );
});
