import { describe, expect, test } from "bun:test";
import { desk, failureOf, ok, put, stocked } from "../desk.ts";

const products = () => [
  { id: 1, title: "Pack", status: "active", stock: 5, price: "100.00", sale: null, tags: [], levels: [], note: null },
  { id: 2, title: "Tent", status: "draft", stock: 0, price: "9.50", sale: { ends: null }, tags: ["a"], levels: [] },
];
const keysOf = async (parts: object, inputs = {}) =>
  (await desk(products()).plan(parts, inputs)).rows.map(({ key }) => Number(key));
const refusalOf = (parts: object, inputs = {}) => failureOf(desk(products()).plan(parts, inputs));

describe("a name that no row has", () => {
  test.each([
    [{ where: "{% staus = 'active' %}" }, "where: no row has staus. Did you mean status?"],
    [{ where: "{% $not(Status = 'active') %}" }, "Did you mean status?"],
    [{ where: "{% true or stok > 1 %}" }, "Did you mean stock?"],
    [{ where: "{% status = active %}" }, "Put a text in quotes"],
    [{ where: "{% sale.end = null %}" }, "no row has sale.end. Did you mean sale.ends?"],
    [{ where: "{% $count(tags[$$.titel = 'x']) = 0 %}" }, "Did you mean title?"],
    [{ where: "{% $exists(sale) and stok > 1 %}" }, "no row has stok"],
    [{ inputs: [{ name: "least", default: 1 }], where: "{% stock > least %}" }, "Did you mean $least?"],
    [{ add: { stock: "{% $count(tag) + 1 %}" } }, "add.stock: no row has tag"],
    [{ set: { note: "{% 'New ' & titel %}" }, action: put("note") }, "set.note: no row has titel"],
    [{ label: "{% name %}" }, "label: no row has name"],
    [{ key: "{% ID %}" }, "key: no row has ID. Did you mean id?"],
    [{ read: { skill: "get", args: { id: "{% productId %}" } } }, "read.args.id: no row has productId"],
    [{ action: { skill: "put", args: { ...put("stock").args, note: "{% notes %}" } } }, "action.args.note"],
    [{ source: { skill: "get", args: { id: "{% id %}" } } }, "source.args.id: there is no row yet"],
    [{ source: { rows: [{ id: 1 }] }, where: "{% staus = 'x' %}" }, "Did you mean status?"],
    [
      { lookups: { rival: { skill: "rival", args: { id: 1 } } }, where: "{% $not($rival.prize > 1) %}" },
      "Did you mean $rival.price?",
    ],
  ])("refuses %j", async (parts, reason) => {
    const shop = desk(products());
    expect(await failureOf(shop.plan(parts))).toContain(reason);
    expect(shop.jobs.list()).toEqual([]);
  });

  test.each([
    ["note = null", [1]],
    ["sale.ends = null", [2]],
    ["$not($exists(archived))", [1, 2]],
    ["$exists(rank) and rank > 1", []],
    ["(rank ?? 0) = 0", [1, 2]],
    ["$count(levels[place = 'A'].onHand) = 0", [1, 2]],
    ["$count($filter(tags, function($tag) { $tag = 'a' })) > 0", [2]],
    ["{ 'n': stock }.n > 0", [1]],
  ])("is not found in %s", async (where, keys) => {
    expect(await keysOf({ where: `{% ${where} %}` })).toEqual(keys);
  });

  test("may be one that only the row's own read has, where the action carries it over", async () => {
    const shop = desk([{ id: 1, stock: 5, note: "kept" }]);
    shop.hook = ({ name }) => (name === "list" ? ok({ items: stocked(1) }) : undefined);
    await shop.run({ action: put("stock", "note") });
    expect(shop.writes()).toEqual([{ id: 1, stock: 15, note: "kept" }]);
  });
});

describe("a comparison", () => {
  test.each([
    ["price < '20'", 'orders the text "100.00" and the text "20"'],
    ["price < 20", 'compares the text "100.00" with the number 20'],
    ["$not(stock = '5')", "$number("],
    ["id != '1'", "compares the number 1"],
    ["id in ['1', '2']", "compares the number 1"],
  ])("like %s is refused with the remedy", async (where, reason) => {
    expect(await refusalOf({ where: `{% ${where} %}` })).toContain(reason);
  });

  test.each([
    ["$number(price) < 20", [2]],
    ["title < 'Q'", [1]],
    ["stock != ''", [1, 2]],
    ["id in [2, 'x']", [2]],
  ])("like %s is made", async (where, keys) => {
    expect(await keysOf({ where: `{% ${where} %}` })).toEqual(keys);
  });
});

describe("an input", () => {
  const filtered = { source: { skill: "paged", args: { tag: "{% $tag %}" } } };

  test.each([
    [{ name: "tag", required: true }, { tag: "" }],
    [{ name: "tag", default: "tent" }, { tag: " " }],
    [{ name: "tag" }, { tag: "" }],
  ])("%j is refused as %j", async (input, given) => {
    expect(await refusalOf({ inputs: [input], ...filtered }, given)).toContain("tag is blank");
  });

  test("that is an optional filter may be left out, and the card says so", async () => {
    const { preview } = await desk().plan({ inputs: [{ name: "tag" }], ...filtered });
    expect(preview.warnings).toEqual([expect.stringContaining("not narrowed by tag")]);
  });

  test("that where needs may be absent only if where asks", async () => {
    const inputs = [{ name: "status" }];
    expect(await refusalOf({ inputs, where: "{% $not(status = $status) %}" })).toContain("status is not given");
    expect(await keysOf({ inputs, where: "{% $status ? status = $status : true %}" })).toEqual([1, 2]);
  });

  test("whose part is missing does not drop the filter", async () => {
    const source = { skill: "paged", args: { tag: "{% $order.tag %}" } };
    const refusal = await refusalOf({ inputs: [{ name: "order", type: "object" }], source }, { order: { tga: "x" } });
    expect(refusal).toContain("source.args.tag: {% $order.tag %} yields nothing");
  });

  test("that is only written may be blank", async () => {
    const parts = { inputs: [{ name: "text" }], set: { note: "{% $text %}" }, action: put("note") };
    const { rows } = await desk([{ id: 1, note: "old" }]).plan(parts, { text: "" });
    expect(rows).toMatchObject([{ after: { note: "" } }]);
  });
});

test("a reply that holds the rows is not taken for one", async () => {
  for (const more of [{}, { key: undefined, action: undefined, add: undefined }]) {
    expect(await refusalOf({ source: { skill: "bare_list" }, ...more })).toContain("Set source.path to $.items");
  }
  expect(await keysOf({ source: { skill: "get", args: { id: 1 } } })).toEqual([1]);
});

test("an empty plan says how many rows were listed, and what left them out", async () => {
  const { state, reason } = await desk(products()).plan({ where: "{% stock > 1 %}", set: { stock: 5 } });
  expect([state, reason]).toEqual([
    "done",
    "2 rows were listed. The condition (where) left out 1: stock > 1. 1 has the new values already.",
  ]);
  const none = await desk([]).plan({ source: { skill: "paged", args: { tag: "tnet" } }, where: "{% anything %}" });
  expect(none.reason).toBe('The source gave no rows for {"tag":"tnet"}.');
});
