// Slow: it plans and runs a whole job for most of its cases.
import { describe, expect, test } from "bun:test";
import { openDatabase } from "../../src/db/index.ts";
import { RecipeStore } from "../../src/jobs/index.ts";
import { plus, sameValue } from "../../src/jobs/recipe/values.ts";
import { BY, bundle, desk, failureOf, ok, put, refused, statesOf, stocked } from "./desk.ts";

test.each([
  [{ sett: {} }, 'Unrecognized key: "sett"'],
  [{ source: { skill: "list", page: 1 } }, 'source: Unrecognized key: "page"'],
  [{ source: {} }, "give either skill or rows"],
  [{ inputs: [{ name: "sum" }] }, "would shadow the built-in $sum"],
  [{ inputs: [{ name: "old" }] }, "would shadow the built-in $old"],
  [{ inputs: [{ name: "today" }] }, "would shadow the built-in $today"],
  [{ key: undefined }, "key: is required"],
  [{ where: "stock > 1" }, "where: must be an expression"],
  [{ where: "{% stock == 1 %}" }, "is not valid JSONata"],
  [{ set: { stock: 1 }, add: { stock: 1 } }, "overlaps"],
  [{ set: { "a[*].b": 1 } }, "is not a field"],
  [{ lookups: { x: put("stock") } }, "put is not a safe read"],
  [{ action: put("colour") }, "put has no such parameter"],
  [{ action: { skill: "put" } }, "action.args.id: is required"],
  [{ read: { skill: "nope" } }, 'there is no skill "nope"'],
  [{ join: { table: "sheet", column: "SKU", on: "{% sku %}" } }, "no input of type table"],
  [
    { inputs: [{ name: "id" }], source: { skill: "get", args: { id: "{% $di %}" } } },
    "source.args.id: $di is not among",
  ],
  [{ where: "{% stock < $least %}" }, "where: $least is not among"],
  [{ concurrency: 0 }, "concurrency"],
])("a recipe with %j is refused", (parts, reason) => {
  expect(() => bundle(parts)).toThrow(reason);
});

test("a recipe that is saved again stays in its toolkit", () => {
  const store = new RecipeStore(openDatabase(":memory:"));
  store.save([bundle().recipe], "shop");
  store.save([bundle({ description: "Edited" }).recipe]);
  expect(store.list("shop")).toMatchObject([{ description: "Edited" }]);
});

describe("expressions", () => {
  test("only a string that is wholly an expression is one, and a row's own text never is", async () => {
    const shop = desk([{ id: 1, note: "", title: "{% 1 + 1 %}" }]);
    await shop.run({ set: { note: "a {% id %} b" }, action: put("note") });
    await shop.run({ set: { note: "{% title %}" }, action: put("note") });
    expect(shop.writes().map(({ note }) => note)).toEqual(["a {% id %} b", "{% 1 + 1 %}"]);
  });

  test("inputs are variables, with their types and defaults", async () => {
    const inputs = [
      { name: "amount", type: "number", required: true },
      { name: "times", type: "number", default: 2 },
    ];
    const plan = (given: object) => desk().plan({ inputs, add: { stock: "{% $amount * $times %}" } }, given);
    expect((await plan({ amount: "4" })).rows[0]!.after).toEqual({ stock: 13 });
    expect(await failureOf(plan({}))).toContain("amount: is required");
    expect(await failureOf(plan({ amount: "" }))).toContain("amount:");
    expect(await failureOf(plan({ amount: 1, amuont: 1 }))).toContain('no input "amuont"');
  });

  test("an input with no type has that of its default, and a list's items have theirs", async () => {
    const inputs = [
      { name: "more", default: 1 },
      { name: "ids", items: { type: "number" }, validation: { maxLength: 2 } },
      { name: "code", validation: { pattern: "^[A-Z]+$" } },
    ];
    const parts = { inputs, where: "{% id in $ids %}", set: { stock: "{% stock + $more %}" } };
    const shop = desk();
    await shop.run(parts, { more: "2", ids: "1,3", code: "AB" });
    expect(shop.stocks()).toEqual([7, 5, 7]);
    expect(await failureOf(shop.plan(parts, { ids: "1,2,3" }))).toContain("ids");
    expect(await failureOf(shop.plan(parts, { code: "ab" }))).toContain("must match");
  });

  test.each([
    "($a := 1; id = $a)",
    "$filter([1], function($v) { $v = $$.id })",
    "$count([id]@$one[$one = 1]) > 0",
    "$count([id]#$at[$at = 0 and $ = 1]) > 0",
    "$count([id][$ = 1]#$at[$at = 0]) > 0",
    "$map([id], $string) = '1' and $exists($today)",
  ])("%s needs no input, since it binds its own variables", (source) => {
    expect(bundle({ where: `{% ${source} %}` }).recipe.where).toContain(source);
  });

  test("a default may be an expression, and a given value never is", async () => {
    const inputs = [
      { name: "days", default: 7 },
      { name: "from", required: true, default: "{% $addDays('2027-02-22', $days) %}" },
    ];
    const noteFor = async (given: object) =>
      (await desk([{ id: 1, note: "" }]).plan({ inputs, set: { note: "{% $from %}" }, action: put("note") }, given))
        .rows[0]?.after.note;
    expect([await noteFor({}), await noteFor({ from: "{% 1 %}" })]).toEqual(["2027-03-01", "{% 1 %}"]);
  });

  test("$today is the date in the configured zone, and the plan fixes it", async () => {
    const shop = desk([{ id: 1, note: "" }], "Pacific/Honolulu");
    const plan = await shop.plan({ set: { note: "{% $addDays($today, 7) %}" }, action: put("note") });
    await shop.time.pass(12 * 3_600_000);
    await shop.approve(plan);
    expect(shop.items[0].note).toBe("2027-02-16");
  });

  test("$today is the date in the asker's zone, where the request has one", async () => {
    const shop = desk([{ id: 1, note: "" }], "Pacific/Honolulu");
    const times = { timezone: "Asia/Shanghai" };
    const { rows } = await shop.plan({ set: { note: "{% $today %}" }, action: put("note") }, {}, { times });
    expect(rows[0]!.after.note).toBe("2027-02-10");
  });

  test("results are rounded to 15 digits, and sums are decimal", async () => {
    const shop = desk([{ id: 1, price: 1300, stock: 0.1 }]);
    await shop.run({ set: { price: "{% price * 1.1 %}" }, add: { stock: 0.2 }, action: put("price", "stock") });
    expect(shop.items).toEqual([{ id: 1, price: 1430, stock: 0.3 }]);
    expect([plus("19.90", 1), plus(1.1, -1), plus("007", 1)]).toEqual(["20.90", 0.1, undefined]);
  });
});

describe("set and add", () => {
  test("a sale after the preview does not stop an add, and survives its undo", async () => {
    const shop = desk();
    const plan = await shop.plan();
    shop.items[0].stock--;
    const job = await shop.approve(plan);
    expect(job.rows[0]).toMatchObject({ state: "done", before: { stock: 4 }, after: { stock: 14 } });
    shop.items[1].stock--;
    await shop.undo(job);
    expect(shop.stocks()).toEqual([4, 4, 5]);
  });

  test("a field of set that has moved is left alone, by the job and by its undo", async () => {
    const shop = desk();
    const plan = await shop.plan({ set: { stock: "{% stock * 2 %}" } });
    shop.items[0].stock = 1;
    const job = await shop.approve(plan);
    expect(job.rows[0]).toMatchObject({ state: "skipped", reason: "stock is now 1; it was 5 in the preview" });
    shop.items[1].stock = 9;
    expect(statesOf(await shop.undo(job))).toEqual(["skipped", "done"]);
    expect(shop.stocks()).toEqual([1, 9, 5]);
  });

  test("a field may lie in a list, wherever its entry has moved to", async () => {
    const level = (location: string, onHand: number) => ({ location, onHand });
    const shop = desk([
      { id: 1, levels: [level("1", 5), level("2", 7)] },
      { id: 2, levels: [level("2", 7)] },
    ]);
    const plan = await shop.plan({ add: { "levels[location='1'].onHand": 10 }, action: put("levels") });
    shop.items[0].levels.reverse();
    expect(statesOf(await shop.approve(plan))).toEqual(["done", "skipped"]);
    expect(shop.items[0].levels).toEqual([level("2", 7), level("1", 15)]);
  });

  test("a list that is set to one item stays a list", async () => {
    const shop = desk([["sale", "tent"], ["tent"], ["sale"]].map((tags, at) => ({ id: at + 1, tags })));
    const job = await shop.run({ set: { tags: "{% tags[$ != 'sale'] %}" }, action: put("tags") });
    expect(job.rows).toMatchObject([
      { key: "1", state: "done", after: { tags: ["tent"] } },
      { key: "3", state: "skipped", reason: expect.stringContaining("in [ ]") },
    ]);
    const untagged = desk([{ id: 1, tags: null }]);
    expect(statesOf(await untagged.run({ set: { tags: "new" }, action: put("tags") }))).toEqual(["done"]);
  });

  test("rows keep the source's order, and those that would not change are left out", async () => {
    const shop = desk([9, 3, 7, 1].map((id) => ({ id, stock: id })));
    const { rows } = await shop.plan({ where: "{% id > 1 %}", set: { stock: 3 } });
    expect(rows.map(({ key }) => key)).toEqual(["9", "7"]);
    expect(await shop.plan({ where: "{% false %}" })).toMatchObject({ state: "done", counts: { total: 0 } });
  });

  test.each([
    ["19.90", 19.9, true],
    ["007", 7, false],
    [0, null, false],
    ["", null, true],
    [["a", "b"], ["b", "a"], true],
    [["a", "a"], ["a", "b"], false],
    ["2027-02-17T10:00:00+01:00", "2027-02-17T09:00:00.000Z", true],
    ["2027-02-17T10:00:00+01:00", "2027-02-17T10:00:00Z", false],
    ["2027-02-17", "2027-02-17 00:00:00", true],
  ])("%j and %j are the same value: %p", (a, b, same) => {
    expect([sameValue(a, b), sameValue(b, a)]).toEqual([same, same]);
  });
});

describe("the action", () => {
  const byDifference = { skill: "put", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } };

  test("sees the fresh row with the new values, and without them as $old, so that it also undoes", async () => {
    const shop = desk([{ id: 1, stock: 5, note: "old" }]);
    const plan = await shop.plan({ action: { ...byDifference, args: { ...byDifference.args, note: "{% note %}" } } });
    shop.items[0].note = "fresh";
    await shop.undo(await shop.approve(plan));
    expect(shop.writes()).toEqual([10, -10].map((by) => ({ id: 1, by, note: "fresh" })));
  });

  test("is unsafe to repeat if it uses $old or sends a fixed difference, unless it has an idempotency key", async () => {
    const warnings = async (action: object) => (await desk().plan({ action })).preview.warnings.join();
    expect(await warnings(put("stock"))).toBe("");
    expect(await warnings(byDifference)).toStartWith("Unsafe to repeat");
    expect(await warnings({ ...byDifference, skill: "keyed_put" })).toBe("");
    const { preview } = await desk().plan({ action: { skill: "put", args: { id: "{% id %}", by: 10 } } });
    expect(preview.warnings.join()).toMatch(/does not send the new value of stock.*Unsafe to repeat/);
    expect(preview.undoable).toBe(false);
  });

  test.each([
    [{ stock: "{% stock + 10 %}" }, { by: 10 }, true],
    [{ stock: 20 }, { stock: 20 }, false],
  ])("that stands for the set %j by %j is unsafe to repeat: %p", async (set, args, unsafe) => {
    const shop = desk([{ id: 1, stock: 5, status: "draft" }]);
    const { preview } = await shop.plan({ set, action: { skill: "put", args: { id: "{% id %}", ...args } } });
    expect([/Unsafe to repeat/.test(preview.warnings.join()), preview.undoable]).toEqual([unsafe, false]);
  });

  test("gives an array parameter a list, of a single value or of none", async () => {
    const shop = desk([
      { id: 1, tags: ["sale", "tent"] },
      { id: 2, tags: ["sale"] },
    ]);
    const action = { skill: "put", args: { id: "{% id %}", tags: "{% tags[$ != 'sale'] %}" } };
    await shop.run({ add: undefined, action });
    expect(shop.items.map(({ tags }) => tags)).toEqual([["tent"], []]);
  });

  test("simply runs where there is no set or add, and cannot be undone", async () => {
    const shop = desk();
    const job = await shop.run({ add: undefined, action: { skill: "remove", args: { id: "{% id %}" } } });
    expect([statesOf(job), shop.items]).toEqual([["done", "done", "done"], []]);
    expect(job.preview).toMatchObject({ undoable: false, risk: "dangerous" });
    expect(await failureOf(shop.follow("undo", job))).toContain("cannot be undone");
  });
});

describe("the source and the read", () => {
  test("a limit cuts the source, and a path finds its rows", async () => {
    expect((await desk().plan({ source: { skill: "bare_list", path: "$.items", limit: 2 } })).counts.total).toBe(2);
  });

  test("given rows may only name their record, and keep their own fields until the write", async () => {
    const shop = desk();
    const rows = [
      { id: 1, received: 2, slip: "A" },
      { id: 2, received: 0 },
      { id: 8, received: 1 },
    ];
    const action = { skill: "put", args: { ...put("stock").args, note: "{% slip %}" } };
    const job = await shop.run({
      source: { rows },
      where: "{% received > 0 %}",
      add: { stock: "{% received %}" },
      action,
    });
    expect(statesOf(job)).toEqual(["done", "skipped"]);
    expect(shop.writes()).toEqual([{ id: 1, stock: 7, note: "A" }]);
  });

  test.each([
    ["set", 12],
    ["add", 17],
  ])("a given row may hold the value to %s under the field's own name", async (part, stock) => {
    const shop = desk();
    const job = await shop.run({
      source: { rows: [{ id: 1, stock: 12 }, { id: 2 }] },
      [part]: { stock: "{% stock %}" },
    });
    expect(job.rows).toMatchObject([{ state: "done", before: { stock: 5 }, after: { stock } }, { state: "skipped" }]);
    expect(shop.stocks()).toEqual([stock, 5, 5]);
  });

  test("a retry starts given rows from the site's values, and keeps their differences", async () => {
    const shop = desk([{ id: 1, stock: 5, price: 20 }]);
    const job = await shop.run({
      source: { rows: [{ id: 1, stock: 2, price: 10 }] },
      set: { price: "{% price * 2 %}" },
      add: { stock: "{% -stock %}" },
      action: put("stock", "price"),
    });
    expect(statesOf(job)).toEqual(["skipped"]);
    await shop.approve(await shop.follow("retry", job));
    expect(shop.items).toEqual([{ id: 1, stock: 3, price: 40 }]);
  });

  test("a read that returns another row's key writes nothing", async () => {
    const shop = desk();
    const job = await shop.run({ read: { skill: "get", args: { id: 1 } } });
    expect(job.rows[1]).toMatchObject({ state: "skipped", reason: expect.stringContaining("no row with the key 2") });
    expect(shop.stocks()).toEqual([15, 5, 5]);
  });

  test("without a read, rows are checked against a listing, which serves many of them", async () => {
    const shop = desk(stocked(30));
    const plan = await shop.plan({ read: undefined, set: { stock: 9 } });
    shop.items[1].stock = 1;
    shop.hook = ({ isWrite, args }, next) => {
      if (isWrite && args.id !== 3) next();
      return isWrite ? ok({}) : undefined;
    };
    const job = await shop.approve(plan);
    expect(statesOf(job).slice(0, 4)).toEqual(["done", "skipped", "unknown", "done"]);
    expect(shop.calls.filter(({ name }) => name === "list").length).toBeLessThan(15);
  });

  test("without a read, the card warns where the change may take a row out of the listing", async () => {
    const source = { skill: "get", args: { id: 1 } };
    const plan = (set: object) => desk().plan({ source, read: undefined, set });
    expect((await plan({ id: 1, stock: 9 })).preview.warnings.join()).toContain("filters by id");
    expect((await plan({ stock: 9 })).preview.warnings.join()).not.toContain("filters");
  });

  test("a row that the source repeats is planned once, and two rows with one key are refused", async () => {
    const { counts, preview } = await desk([...stocked(2), ...stocked(1)]).plan();
    expect([counts.total, preview.warnings]).toEqual([2, [expect.stringContaining("repeats 1 of its rows")]]);
    const shop = desk([...stocked(2), { id: 1, stock: 6 }]);
    expect(await failureOf(shop.plan())).toContain("Two different rows have the key 1");
    expect(shop.jobs.list()).toEqual([]);
  });

  test("a job holds 100,000 rows, and no more", async () => {
    const shop = desk(stocked(100_001));
    const plan = (limit: number) => {
      const parts = { source: { rows: shop.items, verbatim: true, limit }, add: undefined, action: undefined };
      return shop.jobs.plan({ ...BY, bundle: bundle(parts), inputs: {} });
    };
    expect((await plan(100_000)).counts.total).toBe(100_000);
    expect(await failureOf(plan(100_001))).toContain("at most 100,000 rows");
  }, 120_000);
});

test.each([
  [{ set: { stock: "{% $exists(missing) ? 1 %}" } }, "yields nothing"],
  [{ set: { stock: "{% 'a' + 1 %}" } }, "could not be worked out"],
  [{ set: { stock: "{% 1 / 0 %}" } }, "division by zero"],
  [{ add: { stock: "{% 'many' %}" } }, "must be a number"],
  [{ add: { price: 1 }, action: put("price") }, "price is empty, which is no number to add to"],
  [{ add: { "levels[location='1'].onHand": 1 } }, "Add that on the site first"],
  [{ add: { stock: -6 } }, "stock"],
  [{ set: { id: 7 } }, "would alter the row's key"],
  [{ key: "{% $exists(sku) ? sku %}" }, "key yields no"],
])("with %j a row is in the plan as skipped, with the reason", async (parts, reason) => {
  const { rows } = await desk([{ id: 1, stock: 5, price: null, levels: [] }]).plan(parts);
  expect(rows).toMatchObject([{ state: "skipped", reason: expect.stringContaining(reason) }]);
});

test("a row whose undo would not pass validation is skipped", async () => {
  const { rows } = await desk([{ id: 1, stock: -2 }]).plan();
  expect(rows).toMatchObject([{ state: "skipped", reason: expect.stringContaining("could not be undone") }]);
});

describe("lookups", () => {
  const rival = { skill: "rival", args: { id: "{% id %}" } };

  test("are made in order while planning, once for the same arguments, and a failed one skips its row", async () => {
    const shop = desk();
    shop.hook = ({ name, args }) => (name === "rival" && args.id === 3 ? refused(403, "Private") : undefined);
    const lookups = {
      first: { skill: "rival", args: { id: 1 } },
      own: { ...rival, args: { id: "{% id * $first.price / 100 %}" } },
    };
    const job = await shop.run({ lookups, set: { stock: "{% $own.price %}" } });
    expect(shop.stocks()).toEqual([100, 200, 5]);
    expect(job.rows[2]!.reason).toBe("the lookup $own failed: Private");
    expect(shop.calls.filter(({ name }) => name === "rival")).toHaveLength(4);
  });

  test("give the fields of a skill's one record beside its reply", async () => {
    const set = { stock: "{% $all.stock + $count($all.items) %}" };
    const { rows } = await desk(stocked(1)).plan({ lookups: { all: { skill: "list" } }, set });
    expect(rows).toMatchObject([{ state: "pending", after: { stock: 6 } }]);
  });

  test("a recipe with no action needs no approval, and gives its rows with their set fields", async () => {
    const shop = desk();
    const parts = { lookups: { rival }, where: "{% $rival.price > 100 %}", set: { theirs: "{% $rival.price %}" } };
    const job = await shop.plan({ ...parts, action: undefined });
    expect([job.state, shop.writes()]).toEqual(["done", []]);
    expect(shop.jobs.result(job.id)).toEqual([2, 3].map((id) => ({ id, stock: 5, theirs: id * 100 })));
  });
});

describe("a joined table", () => {
  const table = { name: "sheet", type: "table", columns: { SKU: "string", Quantity: "number" } };
  const join = { table: "sheet", column: "SKU", on: "{% id %}" };
  const parts = { inputs: [table], join, set: { stock: "{% $line.Quantity %}" } };
  const line = (SKU: string, Quantity: number | null) => ({ SKU, Quantity });

  test("leaves rows with no line alone, lists lines with no row, and never takes an empty cell for 0", async () => {
    const shop = desk();
    const job = await shop.run(parts, { sheet: [line("1", 0), line("1", 0), line("2", null), line("77", 1)] });
    expect([statesOf(job), shop.stocks()]).toEqual([
      ["done", "skipped"],
      [0, 5, 5],
    ]);
    expect(job.preview.unmatched).toMatchObject({ count: 1, first: [{ key: "77" }] });
    expect([...shop.jobs.csv(job.id)].at(-1)).toStartWith("77,,unmatched");
  });

  test("keeps rows with no line where missing is include", async () => {
    const shop = desk();
    const set = { stock: "{% $exists($line) ? $line.Quantity : 0 %}" };
    await shop.run({ ...parts, join: { ...join, missing: "include" }, set }, { sheet: [line("2", 8)] });
    expect(shop.stocks()).toEqual([0, 8, 0]);
  });

  test("is refused if two lines disagree on a key, or if it is not given", async () => {
    expect(await failureOf(desk().plan(parts, { sheet: [line("1", 2), line("1", 3)] }))).toContain(
      "disagree on Quantity",
    );
    expect(await failureOf(desk().plan(parts))).toContain("sheet: is required");
  });

  test("is fetched at each run if it is a feed, and one that is empty or halved is doubted", async () => {
    const shop = desk(stocked(4));
    const plan = (lines: number, stock: number) => {
      shop.feed = stocked(lines).map(({ id }) => line(String(id), stock));
      return shop.plan({ ...parts, inputs: [{ ...table, from: { skill: "feed" } }] });
    };
    await shop.approve(await plan(4, 1));
    expect(shop.stocks()).toEqual([1, 1, 1, 1]);
    expect((await plan(3, 2)).reason).toBeUndefined();
    expect((await plan(2, 2)).reason).toBe('The feed "sheet" has 2 lines; last time it had 4.');
    expect(await plan(0, 2)).toMatchObject({ state: "planned", reason: 'The feed "sheet" came empty.' });
  });
});
