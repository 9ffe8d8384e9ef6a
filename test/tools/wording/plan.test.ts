import { expect, test } from "bun:test";
import { cardText } from "../../../src/chat/message.ts";
import { readSheet } from "../../../src/datastore/index.ts";
import { changedPart } from "../../../src/tools/wording/changed-part.ts";
import { describeDetails, describeOutcome, describePlan, reportText } from "../../../src/tools/wording/index.ts";
import { BY, bundle, desk, put } from "../../jobs/desk.ts";

const priced = (...prices: number[]) => prices.map((price, n) => ({ id: n + 1, title: `Tent ${n + 1}`, price }));
const setting = (field: string, value: unknown) => ({
  label: "{% title %}",
  set: { [field]: value },
  action: put(field),
});

async function cardOf(items: object[], parts: object, inputs = {}) {
  const shop = desk(items);
  const { id } = await shop.plan(parts, inputs);
  return cardText(describePlan(shop.jobs.get(id), shop.jobs.preview(id), "plan.csv"));
}

test.each([
  [[139.5, 19.99, 7.05], "$round(price * 1.05, 2)", "price +5% · total 166.54 → 174.87"],
  [[13950, 1999, 705], "$round(price * 0.875)", "price −12.5%"],
  [[3, 4], "price + 1", "price +1 each"],
  [[10, 12], "11", "price → 11"],
  [[3, 5, 7], "$round(price * 1.3)", "price changes in 3 rows"],
  [[100, 200], "id = 1 ? 105 : 212", "Largest change: Tent 2, price 200 → 212"],
])("prices %j under %s are summed up as: %s", async (prices, expression, line) => {
  expect(await cardOf(priced(...prices), setting("price", `{% ${expression} %}`))).toContain(line);
});

test("money is warned of past a half and at zero, and other numbers are not", async () => {
  expect(await cardOf(priced(10, 20), setting("price", "{% price / 2 %}"))).not.toContain("⚠️");
  expect(await cardOf(priced(10, 20), setting("price", 4.99))).toContain(
    "⚠️ price moves by more than half in 2 rows, such as Tent 1: 10 → 4.99",
  );
  expect(await cardOf(priced(10), setting("price", 0))).toContain("⚠️ price drops to zero or nothing for Tent 1");
  expect(await cardOf([{ id: 1, title: "Tent", stock: 50 }], setting("stock", 0))).not.toContain("⚠️");
});

test("an unattended run asks before it takes a price to zero", async () => {
  const shop = desk(priced(10));
  const auto = { approver: "bob", limits: { maxRows: 10 } };
  const job = await shop.settled(shop.jobs.enqueue({ ...BY, bundle: bundle(setting("price", 0)), inputs: {}, auto }));
  expect([job.state, job.reason, shop.writes()]).toEqual(["planned", expect.stringContaining("to zero"), []]);
});

test("a set shows what comes and goes, and not what stays", async () => {
  const items = [1, 2].map((id) => ({ id, title: "Tent", tags: ["camping", `old${id}`] }));
  const card = await cardOf(items, setting("tags", "{% ['camping', 'sale'] %}"));
  expect(card).toContain("tags + sale (2), − old1 (1), − old2 (1)");
  expect(card).toContain("Tent  tags + sale, − old1");
  expect(card).not.toContain("camping");
});

test("a long text shows the part that changes", async () => {
  const note = `${"A roomy tent. ".repeat(30)}Sleeps four.`;
  const card = await cardOf([{ id: 1, title: "Tent", note }], setting("note", "{% note & '\\nFree returns.' %}"));
  expect(card).toContain("note gains “⏎Free returns.” at its end");
  expect(card).toContain("“…nt. Sleeps four.” → “…nt. Sleeps four.⏎Free returns.”");
});

test("wherever one letter of a long text changes, both excerpts show it", () => {
  const letters = [..."帐篷🏕️abcdefghij".repeat(12)];
  for (const at of letters.keys()) {
    const [before, after] = changedPart(letters.with(at, "X").join(""), letters.with(at, "Y").join(""));
    expect([before.replace("X", "Y"), after.includes("Y"), after.isWellFormed()]).toEqual([after, true, true]);
  }
});

test("a plain condition is said in words, and any other is left to Details", async () => {
  const inputs = [
    { name: "least", default: 5 },
    { name: "step", default: 2 },
  ];
  const parts = (where: string) => ({ ...setting("price", "{% price + $step %}"), inputs, where: `{% ${where} %}` });
  expect(await cardOf(priced(10), parts("price >= $least and $contains(title, 'Tent')"))).toContain(
    "Only where price is at least 5 · title has Tent\nWith: step 2",
  );
  const shop = desk(priced(10));
  const { id, preview } = await shop.plan(parts("price > 50 or id = 1"));
  const card = cardText(describePlan(shop.jobs.get(id), preview));
  expect(card).toContain("Only where a rule holds (see Details)");
  expect(card).not.toMatch(/50|\{%|\/put/);
  expect(cardText(describeDetails(shop.jobs.get(id), preview))).toMatch(/PUT \/put\/\{id\}.*price > 50 or id = 1/s);
});

test("a delete says so, and that it cannot be undone", async () => {
  const card = await cardOf(priced(1, 2), { add: undefined, action: { skill: "remove", args: { id: "{% id %}" } } });
  expect(card).toMatch(/2 rows will be deleted on shop.example.com.*Cannot be undone/s);
});

test("the card names the file, and each line that matched nothing with its near miss", async () => {
  const card = await cardOf(
    [1, 2].map((id) => ({ id, sku: `TEN-${id}`, title: `Tent ${id}`, stock: 5 })),
    {
      ...setting("stock", "{% $line.qty %}"),
      inputs: [{ name: "sheet", type: "table", columns: { sku: "string", qty: "number" } }],
      join: { table: "sheet", column: "sku", on: "{% sku %}" },
    },
    { sheet: await readSheet(Buffer.from("sku,qty\nTEN-1,7\nTEN 2,8\n"), "supplier.csv") },
  );
  expect(card).toContain("From supplier.csv");
  expect(card).toContain("1 line of supplier.csv matched no row:\nTEN 2 (line 3): nearly TEN-2, Tent 2");
});

test("the card shows a fixed argument once, and a converted value in each row", async () => {
  const action = { skill: "put", args: { id: "{% id %}", by: "{% price * 100 %}", note: "bulk" } };
  const card = await cardOf(priced(10, 20), { ...setting("price", "{% price + 1 %}"), action });
  expect(card).toContain("Also sends note bulk");
  expect(card).toContain("Tent 2  price 20 → 21 · sends by 2100");
});

const reportOf = (shop, { id }) => reportText(describeOutcome(shop.jobs.get(id), shop.jobs));

test("a report says checked only where the site was read, and otherwise accepted", async () => {
  const shop = desk();
  expect(reportOf(shop, await shop.run())).toContain("checked on the site");
  const blind = {
    source: { rows: [{ id: 1 }] },
    read: undefined,
    add: undefined,
    action: { skill: "put", args: { id: "{% id %}", note: "x" } },
  };
  const report = reportOf(shop, await shop.run(blind));
  expect([/accepted/.test(report), /checked/.test(report)]).toEqual([true, false]);
});

test("a report names what the site changed in passing, and gives the old value of what it emptied", async () => {
  const shop = desk([1, 2].map((id) => ({ id, stock: 5, note: "Fragile", version: 1 })));
  shop.hook = ({ isWrite, args }) => void (isWrite && Object.assign(shop.items[args.id - 1], { note: "", version: 2 }));
  const report = reportOf(shop, await shop.run());
  expect(report).toMatch(/also emptied note.*1 had note Fragile.*The site also changed version/s);
});
