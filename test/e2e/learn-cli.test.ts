import { afterEach, beforeEach, expect, test } from "bun:test";
import { SHOP_LOGIN } from "../../src/demo/shop/index.ts";
import { CLI } from "../../src/gateway/api/shared.ts";
import { until } from "../support/basics.ts";
import { allDone, type Desk, openDesk } from "../support/desk.ts";
import { startTestShop, type TestShop } from "../support/shop.ts";
import { editOneProduct, unstamped, withMoreTents } from "../support/shop-admin.ts";

let shop: TestShop;
let desk: Desk;
let pincer: Desk["pincer"];
let library: Desk["parts"]["library"];
let learner: Desk["parts"]["learner"];
const finish = (...flags: string[]) => pincer.run("skills", "learn", "finish", ...flags);

// One test searches the whole database for what it showed, so each has its own.
beforeEach(async () => {
  shop = startTestShop({ products: 140 });
  desk = await openDesk();
  pincer = desk.pincer;
  ({ library, learner } = desk.parts);
});

afterEach(async () => {
  await desk.close();
  await shop.stop();
});

test("one edit made with the browser commands gives a recipe that changes every tagged product, and no other field", async () => {
  const browser = (...args: string[]) => pincer.json("browser", ...args);
  await pincer.json("skills", "learn", "start", shop.url + SHOP_LOGIN.path);
  await browser("fill", SHOP_LOGIN.selectors.email, SHOP_LOGIN.email);
  await browser("fill", SHOP_LOGIN.selectors.password, SHOP_LOGIN.password);
  await browser("click", SHOP_LOGIN.selectors.submit);
  await browser("select", "[name=tag]", "backpack");
  await browser("click", "[aria-label='Edit BAC-00001']");
  await browser("fill", "#editor [name=stock]", "15");
  await browser("click", "#save");
  const csrfToken = await learner.watchOf(CLI.person)!.page.$eval("meta[name=csrf-token]", (meta) => meta.content);

  const unapproved = await finish();
  expect(unapproved.code).toBe(1);
  expect(unapproved.out).toContain(
    "products: 140 found; can change Stock, Title, Price, Status, Sale starts; can filter by Tag",
  );
  expect(unapproved.out).toContain("GET /admin/api/products · safe · works");
  expect(unapproved.out).toContain("PATCH /admin/api/products/{id} · moderate · not sent");
  expect(library.skills.list()).toEqual([]);

  const { out } = await finish("--yes");
  expect(out).toContain("pincer run local_update_product_stock [--input tag=…] --input amount=…");
  expect(shop.writes).toHaveLength(1);
  const stale = await pincer.run("jobs", "approve", unapproved.err.match(/approve (a\d+)/)![1]);
  expect(stale).toMatchObject({ code: 1, err: expect.stringContaining("was saved since") });
  const stored = Buffer.from(desk.parts.db.$client.serialize()).toString("latin1");
  for (const value of [csrfToken, SHOP_LOGIN.password, SHOP_LOGIN.email, "backpack", shop.product(1).title])
    expect(stored.includes(value), value).toBe(false);

  const before = shop.snapshot();
  const job = await desk.run("local_update_product_stock", { tag: "tent", amount: 10 });
  expect(job).toMatchObject(allDone(20));
  expect(unstamped(shop.snapshot())).toEqual(withMoreTents(before));
  await desk.undo(job);
  expect(unstamped(shop.snapshot())).toEqual(unstamped(before));
});

test("the plain command watches until Enter, and --name begins the ids", async () => {
  const child = Bun.spawn(pincer.command("skills", "learn", shop.loginUrl, "--name", "Acme", "--yes", "--json"), {
    env: pincer.env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const { page } = (await until(() => learner.watchOf(CLI.person)))!;
  await until(() => page.url().endsWith("/admin"));
  await editOneProduct(page, { startsAt: "2027-02-17" });
  child.stdin.write("\n");
  expect(await child.stdout.json()).toMatchObject({
    toolkit: "acme_learned",
    recipes: [{ id: "acme_update_product_starts_at", resource: "products" }],
    resources: ["products"],
  });
  expect(await child.exited).toBe(0);
});

test("Ctrl-C ends the plain command's watch", async () => {
  const child = pincer.spawn(["skills", "learn", shop.loginUrl]);
  let shown = "";
  for await (const chunk of child.stdout.values({ preventCancel: true })) {
    shown += Buffer.from(chunk);
    if (shown.includes("press Enter")) break;
  }
  child.kill("SIGINT");
  expect([await child.exited, await child.stderr.text()]).toEqual([1, expect.stringContaining("nothing was kept")]);
  expect(learner.busy).toBe(false);
});

test("a refusal that quotes a recorded value is shown without it", async () => {
  await editOneProduct(await desk.watch(shop.loginUrl), { price: "79" });
  shop.hook = ({ isApi, url }, next) =>
    isApi ? Response.json({ error: `No access to ${url.searchParams.get("tag")}` }, { status: 400 }) : next();
  const { out } = await finish();
  expect(out).toContain("No access to …");
  expect(out).not.toContain("backpack");
});

test("trying the reads finds a filter that the site insists on, a page size that it takes, and a read that fails", async () => {
  await editOneProduct(await desk.watch(shop.loginUrl), { price: "80" });
  shop.hook = ({ isApi, id, url }, next) => {
    if (id) return Response.json({ error: "Not for scripts" }, { status: 400 });
    return isApi && !url.searchParams.has("tag") ? Response.json({}, { status: 400 }) : next();
  };
  const { out, err } = await finish("--yes", "--json");
  expect(err).toMatch(/local_get_product: .* fails: .*Not for scripts/);
  const { recipes, skills } = JSON.parse(out);
  expect(recipes[0].inputs).toMatchObject([{ name: "tag", required: true }, { name: "price" }]);
  expect(skills[0].parameters).toContainEqual(expect.objectContaining({ name: "limit", default: 100 }));
});

test("learning again shares the skills that are the same, and replaces none that differs", async () => {
  await editOneProduct(await desk.watch(shop.loginUrl), { price: "81" });
  await finish("--yes");
  const own = { ...library.skills.get("local_update_product"), meta: { tags: ["mine"] } };
  library.skills.save([own], { source: "import" });
  await editOneProduct(await desk.watch(shop.loginUrl), { stock: "3" });
  expect((await finish("--yes")).out).toContain("replaces what was learned before");
  expect(library.resources.list()).toMatchObject([
    {
      ref: "products",
      resource: { list: { skill: "local_list_products" }, update: [{ skill: "local_update_product2" }] },
    },
  ]);
  expect(library.skills.get("local_update_product")).toEqual(own);
});

test("finishing too early says what to do and goes on watching, and cancelling keeps nothing", async () => {
  const tab = await desk.watch(shop.url + SHOP_LOGIN.path);
  expect(await finish("--yes")).toMatchObject({ code: 1, err: expect.stringContaining("still being watched") });
  await tab.goto(shop.loginUrl);
  await tab.waitForSelector("tbody tr");
  expect((await finish()).out).toContain("open one item from it, change it, and save");
  await pincer.json("skills", "learn", "cancel");
  expect(await finish("--yes")).toMatchObject({ code: 2, err: expect.stringContaining("No tab is being watched") });
});
