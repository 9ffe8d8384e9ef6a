// Slow: it runs seeded histories of retries, undos and cancels.
import { describe, expect, test } from "bun:test";
import { never } from "../support/basics.ts";
import { desk, failureOf, statesOf, stocked } from "./desk.ts";
import { PRODUCTS, productDesk } from "./products.ts";
import { Dice } from "./simulation/time.ts";

type Desk = ReturnType<typeof desk>;

/** Approves a plan, and cancels it during its nth write. */
function cancelAt(shop: Desk, plan: { id: string }, nth: number) {
  const last = shop.writes().length + nth;
  shop.hook = ({ isWrite }) => void (isWrite && shop.writes().length === last && shop.jobs.cancel(plan.id));
  return shop.approve(plan).finally(() => (shop.hook = undefined));
}

describe("a cancelled job", () => {
  test("is finished by a retry, from today's values and without the rows that were left out", async () => {
    const shop = desk(stocked(5));
    const plan = await shop.plan();
    shop.jobs.leaveOut(plan.id, ["3"]);
    const job = await cancelAt(shop, plan, 1);
    shop.items[4].stock = 1;
    expect(shop.jobs.offers(job.id)).toEqual(["undo", "retry"]);
    const rest = await shop.follow("retry", job);
    expect([rest.state, rest.rows.map(({ key, after }) => [key, after.stock])]).toEqual([
      "planned",
      [
        ["2", 15],
        ["4", 15],
        ["5", 11],
      ],
    ]);
    await shop.approve(rest);
    expect(shop.stocks()).toEqual([15, 15, 5, 15, 11]);
  });

  test("creates each record once", async () => {
    const shop = productDesk(0);
    const create = ["A", "B", "C"].map((sku) => ({ sku, title: sku, price: 1 }));
    const job = await cancelAt(shop, await shop.plan({ on: PRODUCTS, create }), 1);
    await shop.approve(await shop.follow("retry", job));
    expect(shop.items.map(({ sku }) => sku)).toEqual(["A", "B", "C"]);
    expect(await failureOf(shop.follow("retry", job))).toContain("has taken its rows");
  });

  test.each([1, 2, 3, 4])("never doubles a row, whatever is retried, undone and cancelled (seed %d)", async (seed) => {
    const [dice, shop] = [new Dice(seed), desk(stocked(10))];
    await cancelAt(shop, await shop.plan(), 1);
    const open = () => shop.jobs.list().flatMap(({ id }) => shop.jobs.offers(id).map((offer) => ({ id, offer })));
    for (let step = 0; step < 200 && open().length > 0; step++) {
      const { id, offer } = dice.pick(open());
      if (offer === "undo" || offer === "retry") await shop.follow(offer, { id });
      if (offer === "approve") await cancelAt(shop, { id }, dice.between(1, 2));
      if (offer === "cancel") shop.jobs.cancel(id);
    }
    const written = Map.groupBy(shop.writes(), ({ id }) => id);
    expect([...written.values()].map((writes) => writes.map(({ stock }) => stock))).toEqual(Array(10).fill([15, 5]));
  });
});

describe("rows of an open plan are chosen", () => {
  const choose = (shop: Desk, { id }, choice: object) => shop.time.wait(shop.jobs.choose(id, choice, never));
  async function planned(recipe: object = { on: PRODUCTS, add: { stock: 1 } }) {
    const shop = productDesk(4);
    for (const item of shop.items.slice(1, 3)) Object.assign(item, { tags: ["red"], cents: 900 });
    return { shop, plan: await shop.plan(recipe) };
  }

  test.each([
    [{ where: "{% 'red' in tags %}" }, ["2", "3"]],
    [{ where: "price < 10 and $key != '2'" }, ["3"]],
    [{ keys: ["1", "T-2", "Tent 4"] }, ["1", "2", "4"]],
  ])("by %j", async (choice, keys) => {
    const { shop, plan } = await planned();
    expect(await choose(shop, plan, choice)).toEqual(keys);
  });

  test("also in a recipe on skills, an undo, and among new records", async () => {
    const { shop, plan } = await planned({});
    const red = { where: "'red' in tags" };
    expect(await choose(shop, plan, red)).toEqual(["2", "3"]);
    expect(await choose(shop, await shop.follow("undo", await shop.approve(plan)), red)).toEqual(["2", "3"]);
    const creating = await shop.plan({ on: PRODUCTS, create: [1, 20].map((price) => ({ sku: `N${price}`, price })) });
    shop.jobs.leaveOut(creating.id, await choose(shop, creating, { where: "price > 10" }));
    expect(statesOf(await shop.settled(creating))).toEqual(["pending", "skipped"]);
  });

  test.each([
    [{ where: "$not('red' in tag)" }, "Is it tags?"],
    [{ where: "price < '10'" }, "same data type"],
    [{ where: "price <" }, "where"],
    [{ keys: ["Tent 44"] }, 'Is it "Tent 4"?'],
  ])("but never by %j", async (choice, reason) => {
    const { shop, plan } = await planned();
    expect(await failureOf(choose(shop, plan, choice))).toContain(reason);
  });
});
