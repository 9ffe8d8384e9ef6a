import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { DAY, MINUTE } from "../../src/clock.ts";
import { REAL } from "../support/basics.ts";
import { allDone, type Desk, openDesk } from "../support/desk.ts";
import { startWordPress, type WordPress } from "../support/real/wordpress.ts";

const SLOW = 5 * MINUTE;
/** Of 160 posts, every eighth is a draft and every eighth has another tag. The rest fill more than a page. */
const SCHEDULED = 120;

const SEED = `
  update_option('timezone_string', 'Europe/Berlin');
  for ($n = 0; $n < 160; $n++) wp_insert_post([
    'post_title' => "Notes & news $n",
    'post_status' => $n % 8 == 1 ? 'draft' : 'future',
    'post_date' => gmdate('Y-m-d 09:30:00', time() + (30 + 2 * $n) * DAY_IN_SECONDS),
    'tags_input' => [$n % 8 == 2 ? 'other' : 'launch'],
  ]);
  return get_term_by('slug', 'launch', 'post_tag')->term_id;`;

const READ_ALL = `
  $request = new WP_REST_Request('GET', '/wp/v2/posts');
  $page = function ($page) use ($request) {
    $request->set_query_params(['status' => 'any', 'orderby' => 'id', 'per_page' => 100, 'page' => $page]);
    return rest_do_request($request)->get_data();
  };
  return array_merge($page(1), $page(2));`;

describe.skipIf(!REAL)("real WordPress", () => {
  let wordpress: WordPress;
  let desk: Desk;
  let page: Page;
  let tag: number;

  beforeAll(async () => {
    wordpress = await startWordPress();
    tag = await wordpress.php(SEED);
    desk = await openDesk();
    await desk.install("wordpress", wordpress.url);
    page = await desk.newPage();
    await wordpress.logIn(page);
  }, 3 * SLOW);

  afterAll(async () => {
    await desk?.close();
    await wordpress?.stop();
  }, MINUTE);

  /** Every post, by WordPress's own API. */
  async function posts() {
    const all: any[] = await wordpress.php(READ_ALL);
    return all.map(({ id, title, status, date, tags }) => ({ id, title, status, date, tags }));
  }

  async function expectPostponeAndUndo(run: () => Promise<any>) {
    const before = await posts();
    const aWeekOn = (date: string) => new Date(Date.parse(`${date}Z`) + 7 * DAY).toISOString().slice(0, 19);
    const job = await run();
    expect(job).toMatchObject(allDone(SCHEDULED));
    expect(await posts()).toEqual(
      before.map((post) =>
        post.status === "future" && post.tags.includes(tag) ? { ...post, date: aWeekOn(post.date) } : post,
      ),
    );
    expect(await desk.undo(job)).toMatchObject(allDone(SCHEDULED));
    expect(await posts()).toEqual(before);
  }

  test(
    "the toolkit moves every scheduled post with a tag a week on, and undo moves it back",
    async () => {
      await expectPostponeAndUndo(() => desk.run("wordpress_postpone", { tag }));
    },
    SLOW,
  );

  test(
    "logging out midway pauses the job, which ends exactly after the next login",
    async () => {
      await expectPostponeAndUndo(async () => {
        desk.atWrite(6, () => wordpress.logOut(page));
        const paused = await desk.run("wordpress_postpone", { tag });
        expect(paused).toMatchObject({ state: "paused", counts: { failed: 0, unknown: 0 } });
        expect(desk.parts.jobs.get(paused.id).pausedFor).toBe("login");
        expect(paused.counts.pending).toBeGreaterThan(100);
        await wordpress.logIn(page);
        return desk.resume(paused);
      });
    },
    SLOW,
  );

  test("the other skills work, and a refusal comes in WordPress's words", async () => {
    expect(await desk.ids("wordpress_list_tags", { search: "launch" })).toEqual([String(tag)]);
    expect(await desk.call("wordpress_list_categories", {})).toMatchObject([{ name: "Uncategorized" }]);
    expect(await desk.call("wordpress_update_post", { id: 1, date: "soon" })).toMatchObject({
      rows: [{ state: "failed", reason: expect.stringContaining("date") }],
    });
    expect(await desk.call("wordpress_trash_post", { id: 1 })).toMatchObject({ status: "trash" });
  });
});
