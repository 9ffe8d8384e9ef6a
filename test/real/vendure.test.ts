import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { MINUTE } from "../../src/clock.ts";
import { never, REAL } from "../support/basics.ts";
import { startVendure, type Vendure } from "../support/real/vendure.ts";
import { allDone, openWorkbench, shippedToolkit, type Workbench } from "../support/workbench.ts";

const SLOW = 5 * MINUTE;
const ELECTRONICS = { facetValueId: "1", variants: 34 };

describe.skipIf(!REAL)("real Vendure", () => {
  let vendure: Vendure;
  let bench: Workbench;
  let page: Page;
  let shipped: ReturnType<Workbench["use"]>;

  beforeAll(async () => {
    vendure = await startVendure();
    bench = await openWorkbench();
    shipped = bench.use(await shippedToolkit("vendure", vendure.url));
    page = await bench.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await vendure.logIn(page);
  }, 3 * SLOW);

  afterAll(async () => {
    await bench?.close();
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

  async function expectRestockAndUndo(run: () => ReturnType<Workbench["finish"]>, location: string) {
    const before = await variants();
    const job = await run();
    expect(job).toMatchObject(allDone(ELECTRONICS.variants));
    expect(await variants()).toEqual(restocked(before, location));
    expect(await bench.undo(job)).toMatchObject(allDone(ELECTRONICS.variants));
    expect(await variants()).toEqual(before);
  }

  test(
    "the toolkit adds 10 to every Electronics variant, and undo takes it back",
    async () => {
      await expectRestockAndUndo(() => shipped.run("vendure_restock", { facet: "Electronics" }), "1");
    },
    SLOW,
  );

  test(
    "the toolkit's lists reach every page, also where the rows are nested",
    async () => {
      const { facetValueId } = ELECTRONICS;
      expect(await shipped.list("vendure_list_facet_values", { take: 10 })).toContainEqual(
        expect.objectContaining({ id: facetValueId, name: "Electronics" }),
      );
      expect(await shipped.list("vendure_list_facet_variants", { facetValueId, take: 7 })).toHaveLength(
        ELECTRONICS.variants,
      );
      expect(await shipped.list("vendure_list_stock_locations")).toHaveLength(1);
    },
    SLOW,
  );

  test("a refusal inside a 200 comes in Vendure's words", async () => {
    const outcome = await shipped.call("vendure_update_variant", { id: "9999", price: 1 });
    expect(outcome).toMatchObject({ kind: "refused", message: expect.stringContaining("9999") });
  });

  test(
    "repricing keeps to whole cents",
    async () => {
      const before = await variants();
      const job = await shipped.run("vendure_reprice", { facet: "Furniture", percent: 7 });
      expect(job).toMatchObject(allDone(job.counts.total));
      const risen = (await variants()).filter(({ price }, at) => Math.abs(price - before[at].price * 1.07) <= 0.5);
      expect(risen).toHaveLength(job.counts.total);
      await bench.undo(job);
      expect(await variants()).toEqual(before);
    },
    SLOW,
  );

  test(
    "logging out midway pauses the job, which ends exactly after the next login",
    async () => {
      await expectRestockAndUndo(async () => {
        bench.atWrite(6, () => vendure.logOut(page));
        const paused = await shipped.run("vendure_restock", { facet: "Electronics" });
        expect(paused).toMatchObject({ state: "paused", pausedFor: "login", counts: { failed: 0, unknown: 0 } });
        expect(paused.counts.pending).toBeGreaterThan(20);
        await vendure.logIn(page);
        return bench.resume(paused);
      }, "1");
    },
    SLOW,
  );

  /** Opens the list, a product and a variant in Vendure's admin UI, and changes one warehouse's stock. */
  async function watchOneEdit(warehouse: number) {
    await bench.learner.start(page);
    await page.goto(`${vendure.url}/admin/catalog/products`);
    await page.locator("td a[href*='catalog/products/']").click();
    await page.locator("a[href*='/variants/']").click();
    await page.waitForSelector("input[formcontrolname=stockOnHand]");
    await (await page.$$("input[formcontrolname=stockOnHand]"))[warehouse]!.asLocator().fill("77");
    await page.locator("vdr-ab-right button.btn-primary").click();
    await page.waitForSelector("vdr-notification");
    return bench.learner.finish({ profile: "default", signal: never });
  }

  async function expectToLearn(warehouse: number) {
    const lesson = await watchOneEdit(warehouse);
    expect(lesson).toMatchObject({ failed: [], notes: [], recipes: [expect.anything()] });
    const tokens = await page.evaluate(() => [localStorage.vnd__authToken, localStorage.vnd__activeChannelToken]);
    const recorded = [
      ...tokens.map((token) => JSON.parse(token)),
      "superadmin",
      ...(await variants()).map(({ sku }) => sku),
    ];
    expect(recorded.filter((value) => JSON.stringify(lesson).includes(value))).toEqual([]);

    const learned = bench.use(lesson);
    const products = await learned.list("local_product_list", {
      filter: { facetValueId: { eq: ELECTRONICS.facetValueId } },
    });
    const inputs = { filterBy: { productId: { in: products.map(({ id }) => id) } }, amount: 10 };
    await expectRestockAndUndo(() => learned.run(lesson.recipes[0]!.id, inputs), String(warehouse + 1));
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
        await expectRestockAndUndo(() => shipped.run(recipe, { facet: "Electronics" }), location);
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
      const bench = await openWorkbench();
      try {
        await vendure.logIn(await bench.newPage());
        const shipped = bench.use(await shippedToolkit("vendure", vendure.url));
        await shipped.call("vendure_update_variant", { id: "1", price: 1234 });
        expect(await vendure.api('{ productVariant(id: "1") { price } }')).toEqual({ productVariant: { price: 1234 } });
      } finally {
        await bench.close();
        await vendure.stop();
      }
    },
    SLOW,
  );
});
