import { expect, test } from "bun:test";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { systemClock } from "../../src/clock.ts";
import { Pincer } from "../support/pincer.ts";
import { contentsOf } from "./contents.ts";

const FOLDER = join(import.meta.dir, "releases");
const versions = readdirSync(FOLDER).flatMap((name) => /(.*)\.db$/.exec(name)?.[1] ?? []);

test("this release has its database kept", () => expect(versions).toContain(version));

test.each(versions)("the database of release %s opens whole, and its jobs and hooks still work", async (release) => {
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
  expect((await client.call("jobs.undo", { id: delivery.job })).text).toContain("3 rows will change");
});
