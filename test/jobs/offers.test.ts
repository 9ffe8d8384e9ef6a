import { describe, expect, test } from "bun:test";
import { DAY } from "../../src/clock.ts";
import { desk, failureOf, put, refused, stocked } from "./desk.ts";

describe("what a job offers", () => {
  test("follows it from its plan to its undo, and is in its JSON", async () => {
    const shop = desk();
    const { id } = await shop.plan();
    expect(shop.jobs.json(id, { rows: false }).offers).toEqual(["approve", "edit", "leaveOut", "cancel"]);
    shop.jobs.approve(id, "bob");
    expect(shop.jobs.offers(id)).toEqual(["pause", "cancel"]);
    shop.jobs.pause(id);
    expect(shop.jobs.offers(id)).toEqual([]);
    await shop.settled({ id });
    expect(shop.jobs.offers(id)).toEqual(["resume", "cancel"]);
    await shop.settled(shop.jobs.resume(id));
    expect(shop.jobs.offers(id)).toEqual(["undo"]);
    const undo = await shop.follow("undo", { id });
    expect([shop.jobs.offers(id), shop.jobs.offers(undo.id)]).toEqual([["undo"], ["approve", "leaveOut", "cancel"]]);
    await shop.approve(undo);
    expect([shop.jobs.offers(id), shop.jobs.offers(undo.id)]).toEqual([[], []]);
    expect(await failureOf(shop.follow("undo", { id }))).toContain(`${undo.id} has taken its rows`);
  });

  test("has Retry only while a row is left for it, and never for a plan that was not approved", async () => {
    const shop = desk();
    shop.hook = ({ isWrite, args }) => (isWrite && args.id === 2 ? refused(422, "No") : undefined);
    const job = await shop.run();
    expect(shop.jobs.offers(job.id)).toEqual(["undo", "retry"]);
    shop.hook = undefined;
    await shop.approve(await shop.follow("retry", job));
    expect(shop.jobs.offers(job.id)).toEqual(["undo"]);

    const { id } = await shop.plan();
    shop.jobs.leaveOut(id, ["1"]);
    expect(shop.jobs.offers(shop.jobs.cancel(id).id)).toEqual([]);
    expect(await failureOf(shop.follow("retry", { id }))).toContain("never approved");
  });
});

test("two plans overlap where they share a row and a field", async () => {
  const shop = desk(stocked(4).map((item) => ({ ...item, price: 5 })));
  const older = await shop.plan({ where: "{% id < 3 %}" });
  const overlaps = async (parts: object) => shop.jobs.overlap((await shop.plan(parts)).id, older.id);
  expect(await overlaps({ where: "{% id > 1 %}", set: { stock: 7 } })).toBe(true);
  expect(await overlaps({ where: "{% id > 2 %}" })).toBe(false);
  expect(await overlaps({ set: { price: 7 }, action: put("price") })).toBe(false);

  const remove = (where: string) => shop.plan({ where, set: undefined, action: { ...put(), skill: "remove" } });
  const [all, fewer, others] = [
    await remove("{% id < 4 %}"),
    await remove("{% id = 1 %}"),
    await remove("{% id = 4 %}"),
  ];
  expect([fewer, others].map(({ id }) => shop.jobs.overlap(id, all.id))).toEqual([true, false]);
});

test("a repeat of a recent add says so, however the recipe is worded, until it is undone or old", async () => {
  const shop = desk();
  const repeats = async (parts?: object) =>
    (await shop.plan(parts)).preview.warnings.filter((text) => /repeats j/.test(text));
  expect(await repeats()).toEqual([]);
  const job = await shop.run();
  const reworded = { id: "other", add: { stock: "{% 5 + 5 %}" } };
  for (const parts of [undefined, reworded]) expect(await repeats(parts)).toEqual([expect.stringContaining(job.id)]);
  expect(await repeats({ add: { stock: 11 } })).toEqual([]);
  await shop.undo(job);
  expect(await repeats()).toEqual([]);
  await shop.run();
  await shop.time.wait(shop.time.clock().sleep(8 * DAY));
  expect(await repeats()).toEqual([]);
});
