import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { MINUTE } from "../../src/clock.ts";
import { REAL } from "../support/basics.ts";
import { allDone, type Desk, openDesk } from "../support/desk.ts";
import { startVendure, type Vendure } from "../support/real/vendure.ts";

const SLOW = 5 * MINUTE;
const ELECTRONICS = { facetValueId: "1", variants: 34 };

describe.skipIf(!REAL)("real Vendure", () => {
  let vendure: Vendure;
  let desk: Desk;
  let page: Page;

  beforeAll(async () => {
    vendure = await startVendure();
    desk = await openDesk();
    await desk.install("vendure", vendure.url);
    page = await desk.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await vendure.logIn(page);
  }, 3 * SLOW);

  afterAll(async () => {
    await desk?.close();
    await vendure?.stop();
  }, MINUTE);

  /** Every variant of the shop, by Vendure's own API. */
  async function variants(): Promise<any[]> {
    const { productVariants } =
      await vendure.api(`{ productVariants(options: { take: 1000, sort: { id: ASC } }) { items {
      id name sku price enabled trackInventory stockLevels { stockLocationId stockOnHand } product { facetValues { name } }
    } } }`);
    return productVariants.items;
  }

  const isElectronics = (variant: any) => variant.product.facetValues.some(({ name }: any) => name === "Electronics");

  function restocked(before: any[], location: string) {
    const after = structuredClone(before);
    for (const { stockLevels } of after.filter(isElectronics)) {
      stockLevels.find(({ stockLocationId }: any) => stockLocationId === location).stockOnHand += 10;
    }
    return after;
  }

  async function expectRestockAndUndo(run: () => Promise<any>, location: string) {
    const before = await variants();
    const job = await run();
    expect(job).toMatchObject(allDone(ELECTRONICS.variants));
    expect(await variants()).toEqual(restocked(before, location));
    expect(await desk.undo(job)).toMatchObject(allDone(ELECTRONICS.variants));
    expect(await variants()).toEqual(before);
  }

  test(
    "the toolkit adds 10 to every Electronics variant, and undo takes it back",
    async () => {
      await expectRestockAndUndo(() => desk.run("vendure_restock", { facet: "Electronics" }), "1");
    },
    SLOW,
  );

  test(
    "the toolkit's lists reach every page, also where the rows are nested",
    async () => {
      const { facetValueId } = ELECTRONICS;
      expect(await desk.ids("vendure_list_facet_values", { take: 10 })).toContain(facetValueId);
      expect(await desk.ids("vendure_list_facet_variants", { facetValueId, take: 7 })).toHaveLength(
        ELECTRONICS.variants,
      );
      expect(await desk.ids("vendure_list_stock_locations")).toHaveLength(1);
    },
    SLOW,
  );

  test("a refusal inside a 200 comes in Vendure's words", async () => {
    const outcome = await desk.call("vendure_update_variant", { id: "9999", price: 1 });
    expect(outcome).toMatchObject({ rows: [{ state: "failed", reason: expect.stringContaining("9999") }] });
  });

  test(
    "repricing keeps to whole cents",
    async () => {
      const before = await variants();
      const job = await desk.run("vendure_reprice", { facet: "Furniture", percent: 7 });
      expect(job).toMatchObject(allDone(job.counts.total));
      const risen = (await variants()).filter(({ price }, at) => Math.abs(price - before[at].price * 1.07) <= 0.5);
      expect(risen).toHaveLength(job.counts.total);
      await desk.undo(job);
      expect(await variants()).toEqual(before);
    },
    SLOW,
  );

  test(
    "logging out midway pauses the job, which ends exactly after the next login",
    async () => {
      await expectRestockAndUndo(async () => {
        desk.atWrite(6, () => vendure.logOut(page));
        const paused = await desk.run("vendure_restock", { facet: "Electronics" });
        expect(paused).toMatchObject({ state: "paused", counts: { failed: 0, unknown: 0 } });
        expect(desk.parts.jobs.get(paused.id).pausedFor).toBe("login");
        expect(paused.counts.pending).toBeGreaterThan(20);
        await vendure.logIn(page);
        return desk.resume(paused);
      }, "1");
    },
    SLOW,
  );

  /** Opens the products of a facet, one product and a variant in Vendure's admin UI, and changes one warehouse's stock. */
  async function showOneEdit(warehouse: number, facetValueId: string) {
    const tab = await desk.watch(`${vendure.url}/admin/catalog/products?filters=facetValues:${facetValueId}`);
    await tab.locator("td a[href*='catalog/products/']").click();
    await tab.locator("a[href*='/variants/']").click();
    await tab.waitForSelector("input[formcontrolname=stockOnHand]");
    await (await tab.$$("input[formcontrolname=stockOnHand]"))[warehouse]!.asLocator().fill("77");
    await tab.locator("vdr-ab-right button.btn-primary").click();
    await tab.waitForSelector("vdr-notification");
  }

  async function expectToLearn(warehouse: number) {
    await desk.pincer.json("toolkits", "remove", "vendure");
    expect(await desk.pincer.json("skills", "list")).toEqual([]);
    // Not among the Electronics, so that the recipe cannot have its rows from the recording.
    await showOneEdit(warehouse, "9");
    const { out, err: card } = await desk.pincer.run("skills", "learn", "finish", "--yes", "--json");
    expect(card).not.toContain("fails");
    const { recipes, warnings, toolkit } = JSON.parse(out);
    expect([recipes.length, warnings]).toEqual([1, []]);
    const tokens = await page.evaluate(() => [localStorage.vnd__authToken, localStorage.vnd__activeChannelToken]);
    const recorded = [
      ...tokens.map((token) => JSON.parse(token)),
      "superadmin",
      ...(await variants()).map(({ sku }) => sku),
    ];
    expect(recorded.filter((value) => (out + card).includes(value))).toEqual([]);

    const inputs = { facetValueId: ELECTRONICS.facetValueId, amount: 10 };
    await expectRestockAndUndo(() => desk.run(recipes[0].id, inputs), String(warehouse + 1));
    await desk.pincer.json("toolkits", "remove", toolkit);
    await desk.install("vendure", vendure.url);
  }

  test("watching one edit in the admin UI gives a recipe for the same bulk change", () => expectToLearn(0), SLOW);

  describe("with two warehouses", () => {
    beforeAll(async () => {
      await vendure.api('mutation { createStockLocation(input: { name: "North" }) { id } }');
      const input = (await variants()).map(({ id }) => ({
        id,
        stockLevels: [{ stockLocationId: "2", stockOnHand: 5 }],
      }));
      await vendure.api(
        "mutation ($input: [UpdateProductVariantInput!]!) { updateProductVariants(input: $input) { id } }",
        { input },
      );
    }, SLOW);

    test.each([
      ["vendure_restock", "1"],
      ["vendure_restock_second_warehouse", "2"],
    ])(
      "%s changes warehouse %s alone",
      async (recipe, location) => {
        await expectRestockAndUndo(() => desk.run(recipe, { facet: "Electronics" }), location);
      },
      SLOW,
    );

    test("watching an edit of the second warehouse gives a recipe for that one", () => expectToLearn(1), SLOW);
  });
});

describe.skipIf(!REAL)("real Vendure, by how it keeps a login", () => {
  test.each(["cookie", "bearer"])(
    "the toolkit writes with a %s alone",
    async (method) => {
      const vendure = await startVendure([method]);
      const desk = await openDesk();
      try {
        await vendure.logIn(await desk.newPage());
        await desk.install("vendure", vendure.url);
        await desk.call("vendure_update_variant", { id: "1", price: 1234 });
        expect(await vendure.api('{ productVariant(id: "1") { price } }')).toEqual({ productVariant: { price: 1234 } });
      } finally {
        await desk.close();
        await vendure.stop();
      }
    },
    SLOW,
  );
});
