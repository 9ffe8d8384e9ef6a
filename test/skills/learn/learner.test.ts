import { afterAll, afterEach, expect, test } from "bun:test";
import { SHOP_LOGIN } from "../../../src/demo/shop/index.ts";
import { never } from "../../support/basics.ts";
import { startTestShop } from "../../support/shop.ts";
import { allDone, openWorkbench } from "../../support/workbench.ts";

const shop = startTestShop({ products: 140 });
const bench = await openWorkbench();
const page = await bench.newPage();
await page.goto(shop.url + SHOP_LOGIN.path);
await page.type(SHOP_LOGIN.selectors.email, SHOP_LOGIN.email);
await page.type(SHOP_LOGIN.selectors.password, SHOP_LOGIN.password);
await Promise.all([page.waitForNavigation(), page.click(SHOP_LOGIN.selectors.submit)]);

afterEach(() => {
  shop.hook = undefined;
});

afterAll(async () => {
  await bench.close();
  await shop.stop();
});

const finish = () => bench.learner.finish({ profile: "default", signal: never });

/** Filters the list, and edits the first backpack. */
async function watchEdit(fields: Record<string, string>) {
  await bench.learner.start(page);
  await page.goto(`${shop.url}/admin`);
  await page.waitForSelector("tbody tr");
  await page.select("[name=tag]", "backpack");
  await page.waitForSelector("#range::-p-text(of 20)");
  await page.locator("[aria-label='Edit BAC-00001']").click();
  for (const [name, value] of Object.entries(fields)) await page.locator(`#editor [name=${name}]`).fill(value);
  await page.click("#save");
  await page.waitForSelector("dialog", { hidden: true });
}

test("one watched edit gives a recipe that changes every tagged product, and no other field", async () => {
  await watchEdit({ stock: "15", startsAt: "2027-02-17" });
  const lesson = await finish();
  expect(lesson).toMatchObject({ worked: ["local_list_products", "local_get_product"], failed: [], notes: [] });
  expect(shop.writes).toHaveLength(1);
  const csrfToken = await page.$eval("meta[name=csrf-token]", (meta) => meta.content);
  expect(JSON.stringify(lesson)).not.toMatch(new RegExp(`${csrfToken}|Trail|backpack|2027`));

  const before = shop.snapshot();
  const job = await bench.use(lesson).run(lesson.recipes[0]!.id, { tag: "tent", amount: 10, startsAt: "2027-03-01" });
  expect(job).toMatchObject(allDone(20));
  const changed = (product: (typeof before)[number]) => ({
    stock: product.stock + 10,
    sale: { startsAt: "2027-03-01" },
  });
  const unstamped = (products: typeof before) => products.map((product) => ({ ...product, updatedAt: "" }));
  expect(unstamped(shop.snapshot())).toEqual(
    unstamped(before.map((product) => (product.tags.includes("tent") ? { ...product, ...changed(product) } : product))),
  );
  await bench.undo(job);
  expect(unstamped(shop.snapshot())).toEqual(unstamped(before));
});

test("trying the reads finds a filter that the site insists on, a page size that it takes, and a read that fails", async () => {
  await watchEdit({ price: "80" });
  shop.hook = ({ isApi, id, url }, next) => {
    if (id) return Response.json({ error: "Not for scripts" }, { status: 400 });
    return isApi && !url.searchParams.has("tag") ? Response.json({}, { status: 400 }) : next();
  };
  const { failed, recipes, skills } = await finish();
  expect(failed).toEqual([{ skill: "local_get_product", reason: expect.stringContaining("Not for scripts") }]);
  expect(recipes[0]!.inputs).toMatchObject([{ name: "tag", required: true }, { name: "price" }]);
  expect(skills[0]!.parameters).toContainEqual(expect.objectContaining({ name: "limit", default: 100 }));
});

test("finishing with nothing seen says what to do", async () => {
  await expect(finish()).rejects.toThrow("Start learning first");
  await bench.learner.start(page);
  await page.goto(shop.url + SHOP_LOGIN.path);
  await expect(finish()).rejects.toThrow("load the list");
});
