import { expect, test } from "bun:test";
import { join } from "node:path";
import { checkChange, Field, parseResource, withChoices } from "../../src/resources/index.ts";
import { parseSkills } from "../../src/skills/index.ts";
import { ROOT } from "../support/basics.ts";

const shop = parseSkills(await Bun.file(join(ROOT, "skills/sample-shop.json")).json(), "shop");
const products = parseResource(shop.resources![0], "shop");
const check = (change: object, resource = products) => checkChange({ id: "r", ...change }, resource, shop.skills[0]!);

test.each([
  [{ set: { prise: 5 } }, "Did you mean price?"],
  [{ set: { "sale.startsAt": "2027-02-17" } }, "Did you mean saleStart?"],
  [{ set: { 库存: 5 } }, "Did you mean stock?"],
  [{ set: { sku: "A" } }, "sku can be given only to a new record"],
  [{ set: { price: "12.99" } }, "price must be a number"],
  [{ set: { price: "price * 1.05" } }, "or as {% … %}"],
  [{ set: { stock: 1.5 } }, "stock must be a whole number"],
  [{ set: { status: "Draft" } }, "Did you mean draft?"],
  [{ set: { saleStart: "17/02/2027" } }, "a date such as"],
  [{ set: { tags: "sale" } }, "$append(tags, 'sale')"],
  [{ set: { title: "{{ title }} (new)" } }, "would be taken as plain text"],
  [{ set: { title: "New {% title %}" } }, "would be taken as plain text"],
  [{ set: { title: "$line.Title" } }, "would be taken as plain text"],
  [{ set: { price: "{% $round($old.cost * 2) %}" } }, 'no field "cost"'],
  [{ add: { tags: "{% 'sale' %}" } }, "add is for numbers"],
  [{ add: { stock: 0.5 } }, "must be a whole number"],
  [{ create: [{ sku: "A", titel: "B" }] }, "create[0].titel"],
  [{ where: "{% stok < 5 %}" }, "Did you mean stock?"],
  [{ where: "{% id = 5 %}" }, "$key"],
  [{ where: "{% status = active %}" }, "Text needs quotes"],
  [{ where: "{% status != 'published' %}" }, "status is never 'published'"],
  [{ where: "{% status in ['active', 'drafts'] %}" }, "Did you mean draft?"],
  [{ where: "{% stock = '5' %}" }, "with no quotes"],
  [{ where: "{% tags = 'tent' %}" }, "'tent' in tags"],
  [{ where: "{% 'tent' in title %}" }, "$contains(title, 'tent')"],
  [{ where: "{% price.amount > 5 %}" }, 'has no part "amount"'],
  [{ join: { on: "{% code %}" } }, "join.on"],
  [{ filter: { tags: "tent" } }, "Did you mean tag?"],
  [{ filter: { price: 5 } }, "To choose by the field price, use where"],
  [{ filter: { limit: 5 } }, "no such filter"],
  [{ filter: { status: "live" } }, "must be one of active, draft, archived"],
  [{ filter: { tag: " " } }, "would choose every record"],
  [{ filter: { tag: "{{tag}}" } }, "would be taken as plain text"],
])("%j is refused, with the remedy", (change, words) => {
  expect(() => check(change)).toThrow(words);
});

test.each([
  {
    filter: { tag: "{% $tag %}", status: "draft" },
    where: "{% 'tent' in tags and saleStart != null and $key != '4' %}",
  },
  { set: { tags: "{% [tags[$ != 'old']] %}", title: "{% '{{ kept }}' & $line.Anything.at.all %}", saleStart: null } },
  { set: { tags: [], price: "{% $sum($map([1], function($v) { $v * price })) %}" }, where: "{% tags[0] = 'a' %}" },
  { where: "{% $count($orders[state = 'open' and sku = $$.sku]) > 0 and saleStart < '2027-01-01' %}" },
  { join: { on: "{% sku %}", unmatched: "create" }, set: { sku: "{% $line.SKU %}" } },
  { create: [{ sku: "A", title: "{{ from a page }}" }], verbatim: true },
])("%j is accepted", (change) => {
  expect(() => check(change)).not.toThrow();
});

test("a field of ids goes by their names, keeps an id that has none, and tells namesakes apart", async () => {
  const choices = { skill: "terms", args: {}, value: "{% id %}", label: "{% name %}" };
  const terms = ["Sale", "Red", "Red"].map((name, at) => ({ id: at + 1, name }));
  const written = { ...products, fields: { tags: { type: "set" as const, choices } } };
  const resource = await withChoices(written, ["tags"], async () => terms);
  const field = new Field("tags", resource.fields.tags!);
  expect(field.read({ tags: [1, 3, 9] })).toEqual(["Sale", "Red #3", "#9"]);
  expect(field.write({ tags: [] }, field.fit(["#9", "Sale", "#1"]))).toEqual({ tags: [9, 1] });
  expect(() => field.fit(["sale"])).toThrow("Did you mean Sale?");
  expect(() => check({ where: "{% 'Sael' in tags %}" }, resource)).toThrow("Did you mean Sale?");
});
