import { expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const REQUEST = "add 10 to the stock of every product tagged backpack and start their sale a week from today";
const inAWeek = () => new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);

async function setUp(cleanUp: AsyncDisposableStack) {
  const telegram = cleanUp.adopt(new TelegramDouble({ gapMs: 40 }), (double) => double.stop());
  const model = cleanUp.adopt(new ModelServer(), (server) => server.stop());
  const pincer = cleanUp.use(new Pincer({ ...telegram.env(), ...model.env }));
  await pincer.serve();
  return { telegram, model, pincer, owner: telegram.person() };
}

test("a request in Telegram is previewed, made once on approval, and undone, while items sell", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop({ products: 1000 }), (started) => started.stop());
  const { telegram, model, pincer, owner } = await setUp(cleanUp);
  await pincer.use(shop);
  const recipe = {
    source: { skill: "shop_list_products", args: { tag: "backpack" } },
    key: "{% id %}",
    label: "{% title %}",
    add: { stock: 10 },
    set: { "sale.startsAt": "{% $addDays($today, 7) %}" },
    read: { skill: "shop_get_product", args: { id: "{% id %}" } },
    action: {
      skill: "shop_update_product",
      args: { id: "{% id %}", stock: "{% stock %}", startsAt: "{% sale.startsAt %}" },
    },
  };
  model.script(callTool("shop_list_products", { tag: "backpack" }), callTool("plan_batch", { recipe }), "All set.");
  const state = () => shop.products().map(({ id, title, price, stock, sale }) => ({ id, title, price, stock, sale }));
  const expected = structuredClone(state());
  const original = structuredClone(expected);
  const backpacks = shop.products({ tag: "backpack" }).map(({ id }) => id);
  const sell = (id: number) => {
    shop.product(id).stock--;
    expected[id - 1].stock--;
  };

  await owner.say(REQUEST);
  const card = await owner.sees(({ buttons }) => buttons.includes("Approve"));
  expect(card.buttons).toEqual(["Approve", "Edit", "Cancel", "Details"]);
  expect(card.text).toContain("143 rows will change");
  expect(card.text).toContain(`stock ${original[0].stock} → ${original[0].stock + 10}`);
  expect(card.text).toContain("Can be undone");
  expect(card.text).not.toContain("/admin/api");
  const csv = await owner.sees(({ file }) => file?.name === "plan.csv");
  expect(new TextDecoder().decode(csv.file!.bytes).trim().split("\n")).toHaveLength(144);
  expect((await owner.sees("shop_list_products")).text).toContain("plan_batch");
  expect(model.requests).toHaveLength(2);
  expect(state()).toEqual(expected);

  // Sales before the tap, and in the middle of the job: of a row that is written, and of one that is not yet read.
  const inStock = backpacks.filter((id) => shop.product(id).stock > 2);
  sell(inStock[0]);
  const halfway = Promise.withResolvers<void>();
  shop.hook = async ({ isWrite }, next) => {
    if (isWrite && shop.writes.length >= 70) await halfway.promise;
    return next();
  };
  await owner.tap("Approve", card);
  await owner.tap("Approve", card);
  await owner.sees(({ text, buttons }) => /[1-9]\d*\/143/.test(text) && buttons.includes("Pause"));
  await until(() => shop.writes.length >= 70);
  sell(inStock[1]);
  sell(inStock.at(-1)!);
  halfway.resolve();

  const report = await owner.sees(({ buttons }) => buttons.includes("Undo"));
  expect(report.text).toContain("143 done, 0 failed");
  expect((await owner.sees(({ file }) => file?.kind === "photo")).file!.bytes.length).toBeGreaterThan(10_000);
  await owner.sees("All set.");
  expect(model.requests[2].last).toContain("143 done");
  for (const id of backpacks) {
    expected[id - 1].stock += 10;
    expected[id - 1].sale.startsAt = inAWeek();
  }
  expect(state()).toEqual(expected);

  await owner.tap("Approve", card);
  await telegram.redeliver();
  await until(() => owner.notices().length >= 3);
  expect(shop.writes).toHaveLength(143);
  expect(state()).toEqual(expected);

  sell(inStock[2]);
  await owner.tap("Undo");
  const undoCard = await owner.sees(({ buttons }) => buttons.includes("Approve"));
  expect(state()).toEqual(expected);
  await owner.tap("Approve", undoCard);
  await owner.sees(({ id, text }) => id !== report.id && /^Undo.*: 143 done/.test(text));
  for (const id of backpacks) {
    expected[id - 1].stock -= 10;
    expected[id - 1].sale = original[id - 1].sale;
  }
  expect(state()).toEqual(expected);
  expect(shop.writes).toHaveLength(286);
  expect([telegram.refused, model.refusals, model.requests.length]).toEqual([[], [], 3]);
});

test("the same request works on a shop with other paths, field names and paging, given only its toolkit", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const items = Array.from({ length: 60 }, (_, n) => ({
    code: `A/${n}`,
    name: `Item ${n}`,
    group: n % 2 ? "backpack" : "tent",
    inventory: { onHand: n },
    promoFrom: null as string | null,
  }));
  const site = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname, searchParams } = new URL(request.url);
      const page = "<script>localStorage.session = JSON.stringify({ jwt: 'token-of-the-page' })</script><h1>Depot</h1>";
      if (!pathname.startsWith("/v2/")) return new Response(page, { headers: { "content-type": "text/html" } });
      if (request.headers.get("authorization") !== "Bearer token-of-the-page")
        return new Response(null, { status: 401 });
      const item = items.find(({ code }) => code === decodeURIComponent(pathname.slice("/v2/items/".length)));
      if (item && request.method === "PUT") Object.assign(item, await request.json());
      if (item) return Response.json({ data: item });
      const from = Number(searchParams.get("after") ?? 0);
      return Response.json({
        data: items.slice(from, from + 7),
        next: from + 7 < items.length ? String(from + 7) : null,
      });
    },
  });
  cleanUp.defer(() => site.stop(true));
  const skill = (id: string, api: object, parameters: object[]) => ({
    id,
    name: id,
    description: id,
    api: {
      baseUrl: site.url.origin,
      auth: { Authorization: { localStorage: "session", path: "jwt", prefix: "Bearer " } },
      ...api,
    },
    parameters,
    response: { type: "json", records: "$.data" },
    binding: { hostPatterns: ["127.0.0.1"] },
  });
  const code = { name: "code", type: "string", location: "path", required: true };
  const skills = [
    skill("items", { method: "GET", path: "/v2/items", paging: { type: "cursor", param: "after", next: "$.next" } }, [
      { name: "after", type: "string", location: "query" },
    ]),
    skill("item", { method: "GET", path: "/v2/items/{code}" }, [code]),
    skill("put_item", { method: "PUT", path: "/v2/items/{code}" }, [
      code,
      { name: "inventory", type: "object", location: "body", properties: [{ name: "onHand", type: "number" }] },
      { name: "promoFrom", type: "string", location: "body" },
    ]),
  ];
  const { model, pincer, owner } = await setUp(cleanUp);
  await pincer.json("skills", "import", pincer.file("depot.json", { id: "depot", description: "Depot", skills }));
  const recipe = {
    source: { skill: "items" },
    where: "{% group = 'backpack' %}",
    key: "{% code %}",
    label: "{% name %}",
    add: { "inventory.onHand": 10 },
    set: { promoFrom: "{% $addDays($today, 7) %}" },
    read: { skill: "item", args: { code: "{% code %}" } },
    action: {
      skill: "put_item",
      args: { code: "{% code %}", inventory: "{% inventory %}", promoFrom: "{% promoFrom %}" },
    },
  };
  model.script(callTool("items"), callTool("plan_batch", { recipe }), "Done.");
  const original = structuredClone(items);

  await owner.say(REQUEST);
  await owner.tap("Approve");
  await owner.sees("30 done, 0 failed");
  await owner.sees("Done.");
  const changed = (item: (typeof items)[0]) => ({
    ...item,
    inventory: { onHand: item.inventory.onHand + 10 },
    promoFrom: inAWeek(),
  });
  expect(items).toEqual(original.map((item) => (item.group === "backpack" ? changed(item) : item)));

  await owner.tap("Undo");
  await owner.tap("Approve");
  await owner.sees(/^Undo.*: 30 done/);
  expect(items).toEqual(original);
  expect(model.requests.map(({ text }) => text).join()).not.toContain("token-of-the-page");
});
