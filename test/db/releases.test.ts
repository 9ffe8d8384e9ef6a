import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { systemClock } from "../../src/clock.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { contentsOf } from "./contents.ts";

const FOLDER = join(import.meta.dir, "releases");
const versions = readdirSync(FOLDER).flatMap((name) => /(.*)\.db$/.exec(name)?.[1] ?? []);

test("this release has its database kept", () => expect(versions).toContain(version));

test.each(versions)("the database of release %s opens whole, and its hooks still work", async (release) => {
  const { at, rows, delivery, contents } = await Bun.file(join(FOLDER, `${release}.json`)).json();
  await using pincer = new Pincer();
  copyFileSync(join(FOLDER, `${release}.db`), pincer.home.database);
  const { url, parts } = await pincer.serveInside({ ...systemClock, now: () => at });
  const client = await pincer.client();

  for (const [table, count] of Object.entries(rows)) {
    expect(parts.db.$client.query(`SELECT 1 FROM "${table}"`).all().length, table).toBeGreaterThanOrEqual(count);
  }
  expect(await contentsOf(client)).toMatchObject(contents);
  expect(await (await fetch(url + delivery.path, { method: "POST", ...delivery })).json()).toEqual({
    job: delivery.job,
  });
});

test.each(versions)(
  "the jobs that release %s left done, paused and planned can be undone, resumed and run",
  async (release) => {
    const { at, contents } = await Bun.file(join(FOLDER, `${release}.json`)).json();
    const shop = startTestShop({ products: 21 });
    await using pincer = new Pincer();
    copyFileSync(join(FOLDER, `${release}.db`), pincer.home.database);
    // The shop of that day is gone. This one takes its address, and holds what the journal says that it held.
    using db = new Database(pincer.home.database);
    for (const [table, column] of [
      ["jobs", "header"],
      ["job_parts", "value"],
    ]) {
      db.run(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`, [contents.jobs[0].site, shop.url]);
    }
    const hold = (key: string, values: any) =>
      Object.assign(shop.product(Number(key)), { stock: values.stock, sale: { startsAt: values["sale.startsAt"] } });
    const [planned, paused, done] = ["planned", "paused", "done"].map((state) =>
      contents.jobs.find((job) => job.state === state),
    );
    for (const row of [planned, paused, done].flatMap(({ rows }) => rows))
      hold(row.key, row.state === "done" ? row.after : row.before);
    const since = Date.now();
    await pincer.serveInside({ ...systemClock, now: () => at + Date.now() - since });
    await pincer.logIn(shop);

    const ends = [
      await pincer.json("jobs", "undo", done.id, "--yes"),
      await pincer.json("jobs", "resume", paused.id),
      await pincer.json("jobs", "approve", planned.id),
    ];
    expect(ends.map(({ counts }) => counts.done)).toEqual([3, 3, 3]);
    const stocks = ({ rows }) => rows.map(({ key }) => shop.product(Number(key)).stock);
    expect([done, paused, planned].map(stocks)).toEqual([
      done.rows.map(({ before }) => before.stock),
      ...[paused, planned].map(({ rows }) => rows.map(({ after }) => after.stock)),
    ]);
    await shop.stop();
  },
);

test("a toolkit that was disabled under release 0.1 has its hooks and schedules paused, and says so once", async () => {
  const { at } = await Bun.file(join(FOLDER, "0.1.0.json")).json();
  await using pincer = new Pincer();
  copyFileSync(join(FOLDER, "0.1.0.db"), pincer.home.database);
  using db = new Database(pincer.home.database);
  db.run("UPDATE toolkits SET enabled = 0");
  const start = () => pincer.serveInside({ ...systemClock, now: () => at });
  const notices = () => db.query("SELECT 1 FROM events WHERE event ->> '$.text.code' = 'toolkit.paused'").all().length;
  await (await start()).stop();
  const { parts } = await start();
  const states = () =>
    [...parts.hooks.list(), ...parts.schedules.list()].flatMap((one) => (one.recipe ? one.state : []));
  expect([new Set(states()), notices()]).toEqual([new Set(["paused"]), states().length]);
  parts.library.enableToolkit(parts.library.skills.toolkits()[0].id, true);
  expect(states()).toContain("active");
});
