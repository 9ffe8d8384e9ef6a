import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { DESKTOP, MARKUP, PHONE, startConsole, type TestConsole } from "../support/console.ts";
import { withBytes } from "../support/sheets.ts";

let world: TestConsole;

beforeAll(async () => {
  world = await startConsole(21);
});
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

const saved = async (kind: "skills" | "recipes") =>
  (await (await world.pincer.client()).call(`${kind}.list`, {})).map(({ id }) => id);

test("the template is checked without being saved, and then saved", async () => {
  const { user } = world;
  await user.open("skills");
  await user.follow("From the template");
  await user.follow("Check");
  await user.sees("Valid, and not saved yet: my_list_items");
  expect(await saved("skills")).not.toContain("my_list_items");
  await user.follow("Save");
  await user.sees("Saved: my_list_items");
  expect(await saved("recipes")).toContain("my_set_status");
});

test("Check and then Save keeps an uploaded file, and does not save the text beside it", async () => {
  const { user, pincer } = world;
  const skill = { ...(await pincer.json("skills", "show", "shop_get_product")), id: "uploaded_read" };
  await user.open("import?template");
  await (await user.page.$("input[type=file]"))!.uploadFile(pincer.file("uploaded.json", skill));
  await user.follow("Check");
  await user.sees("Use uploaded.json in place of the text");
  await user.follow("Save");
  await user.sees("Saved: uploaded_read");
  expect(await saved("skills")).toContain("uploaded_read");
});

test("a wrong edit names its field, saves nothing and keeps the typed text", async () => {
  const { user, pincer } = world;
  const original = await pincer.json("skills", "show", "shop_get_product");
  await pincer.json("skills", "import", pincer.file("edited.json", { ...original, id: "edited_read" }));
  await user.open("skills/edited_read/edit");
  const skill = { ...JSON.parse(await user.value("text")), description: MARKUP };
  const wrong = `\n${JSON.stringify({ ...skill, api: { ...skill.api, method: "FETCH" } }, null, 1)}`;
  await user.fill("text", wrong);
  await user.follow("Save");
  await user.sees("api.method", "[role=alert]");
  expect(await user.value("text")).toBe(wrong);
  expect((await pincer.json("skills", "show", "edited_read")).description).not.toBe(MARKUP);
  await user.fill("text", JSON.stringify(skill));
  await user.follow("Save");
  await user.follow("edited_read", "#answer");
  await user.sees(MARKUP, ".heading");
});

test("a pasted cURL command becomes a skill, which can be tried", async () => {
  const { user, shop } = world;
  await user.open("import");
  await user.fill("text", `curl '${shop.url}/admin/api/products?tag=tent'`);
  await user.follow("Save");
  await user.follow("", "#answer");
  await user.fill("value.tag", "stove");
  await user.follow("Try");
  await user.sees(shop.products({ tag: "stove" })[0].sku, "#result");
});

test("trying a write checks its arguments, and sends nothing before Approve", async () => {
  const { user, shop } = world;
  shop.writes.length = 0;
  await user.open("skills/shop_update_product");
  await user.fill("value.id", "3");
  await user.fill("value.stock", "many");
  await user.follow("Try");
  await user.sees("stock must be a number", "[role=alert]");
  expect(await user.value("value.id")).toBe("3");
  await user.fill("value.stock", "77");
  await user.follow("Try");
  await user.sees(`PATCH ${shop.url}/admin/api/products/3`);
  expect(shop.writes).toEqual([]);
  await user.follow("Approve");
  await user.sees('"stock": 77', "#result");
});

test("an ambiguous cell in an uploaded sheet is settled by a button, with no second upload", async () => {
  const { user, pincer, shop } = world;
  const recipe = {
    id: "titles",
    inputs: [{ name: "sheet", columns: { SKU: "string", Title: "string" } }],
    source: { skill: "shop_list_products" },
    join: { table: "sheet", column: "SKU", on: "{% sku %}" },
    key: "{% id %}",
    set: { title: "{% $line.Title %}" },
    action: { skill: "shop_update_product", args: { id: "{% id %}", title: "{% title %}" } },
  };
  await pincer.json("recipes", "import", pincer.file("titles.json", recipe));
  await user.open("recipes/titles");
  const file = pincer.file("titles.csv", withBytes(`SKU,Title\n${shop.product(9).sku},<b5c7c9bdb1b3b0fc>`));
  await (await user.page.$("input[type=file]"))!.uploadFile(file);
  await user.follow("Preview");
  await user.sees('titles.csv, row 2, column "Title"', "[role=alert]");
  await user.follow("登山背包 (GBK)");
  await user.sees("登山背包");
  await user.follow("Cancel");
});

test("an unknown row is settled, and a failed one retried", async () => {
  const { user, shop } = world;
  shop.hook = ({ isWrite, id }, next) => {
    if (isWrite && id === 15) return Response.json({ error: "Stock is locked" }, { status: 422 });
    if (!isWrite || id !== 8) return next();
    shop.product(8).stock = 999;
    return new Response("Gateway time-out", { status: 504 });
  };
  await user.open("recipes/restock");
  await user.fill("value.tag", "backpack");
  await user.follow("Preview");
  await user.follow("Approve 3 rows");
  await user.sees("Ended with problems");
  await user.sees("Stock is locked", "tr.failed");
  await user.follow("Check on the site");
  await user.sees("Found: stock 999", "tr.unknown");
  await user.follow("It was changed");
  await user.sees("2 done, 1 failed", "#summary");
  shop.hook = undefined;
  const { stock } = shop.product(15);
  await user.follow("Retry", ".heading");
  await user.follow("Approve 1 row");
  await user.sees("Done", ".heading .badge");
  expect(shop.product(15).stock).toBe(stock + 10);
});

test("a request from the command line is reviewed in the chat", async () => {
  const { user, pincer, shop } = world;
  const skill = await pincer.json("skills", "show", "shop_get_product");
  const careful = { ...skill, id: "careful_read", meta: { requireConfirm: true } };
  await pincer.json("skills", "import", pincer.file("careful.json", careful));
  await (await pincer.client()).call("skills.call", { id: "careful_read", args: { id: 5 } });
  await user.open("jobs");
  await user.follow("Review in the chat");
  await user.click("Approve");
  await until(() => shop.requests.some(({ id }) => id === 5));
});

test("a schedule is added, paused, resumed and removed, and a wrong time keeps the form", async () => {
  const { user, pincer } = world;
  await user.open("recipes/restock?use=schedule");
  await user.fill("value.tag", "tent");
  await user.fill("cron", "now and then");
  await user.page.click("[name=auto]");
  await user.fill("maxRows", "40");
  await user.follow("Add the schedule");
  await user.sees("now and then", "[role=alert]");
  await user.fill("cron", "0 8 29 2 *");
  await user.follow("Add the schedule");
  await user.sees("up to 40 rows", "#s1");
  await user.follow("Pause", "#s1");
  expect(await pincer.json("schedules", "list")).toMatchObject([
    { state: "paused", auto: { limits: { maxRows: 40 } } },
  ]);
  await user.follow("Resume", "#s1");
  await user.sees("29 Feb", "#s1");
  await user.follow("Remove", "#s1");
  expect(await pincer.json("schedules", "list")).toEqual([]);
});

test("a hook's secret is shown once, and its delivery appears on an open page", async () => {
  const { user } = world;
  await user.open("recipes/restock?use=hook");
  await user.follow("Add the hook");
  const [url, secret] = await user.texts(".copy");
  await user.page.reload();
  expect(await user.page.content()).not.toContain(secret);
  await user.open("schedules");
  expect(await user.texts("#hooks li")).toHaveLength(1);
  const delivery = { method: "POST", body: '{"tag":"tent"}', headers: { authorization: `Bearer ${secret}` } };
  const { job } = await (await fetch(url, delivery)).json();
  await user.sees(`${job}, planned`, "#hooks li");
  expect(await user.page.content()).not.toContain(secret);
  await user.follow("Remove", "#h1");
  expect(await world.pincer.json("hooks", "list")).toEqual([]);
});

test("the browser's state is shown, and its page leads to the live view", async () => {
  const { user, shop } = world;
  await user.open("browser");
  await user.sees("Running", "#profiles");
  await user.follow("Stop");
  await user.sees("Stopped", "#profiles");
  await user.fill("url", `${shop.url}/admin`);
  await user.follow("Open");
  await user.sees("Sign in to your site");
});

test("on a phone, no page is wider than the screen and every control has a name", async () => {
  const { user, pincer } = world;
  const lamps = ["run", "restock", "--input", "tag=lamp"];
  const [done, planned] = [await pincer.json(...lamps, "--yes"), await pincer.json(...lamps, "--dry-run")];
  const hook = await pincer.json("hooks", "add", "restock");
  await user.page.setViewport(PHONE);
  const ofOne = [`jobs/${done.id}`, `jobs/${planned.id}`, "skills/shop_update_product", "recipes/restock?use=schedule"];
  for (const path of ["chat", "jobs", "schedules", "skills", "import", "browser", ...ofOne]) {
    await user.open(path);
    const width = await user.page.evaluate(() => document.documentElement.scrollWidth);
    const all = (node) => [node, ...(node.children ?? []).flatMap(all)];
    const nameless = all(await user.page.accessibility.snapshot()).filter(
      ({ role, name }) => /^(button|link|checkbox|textbox|searchbox|combobox)$/.test(role) && !name,
    );
    expect({ path, width, nameless }).toEqual({ path, width: PHONE.width, nameless: [] });
  }
  await user.page.setViewport(DESKTOP);
  await pincer.json("hooks", "remove", hook.id);
});

test("a page says so when the gateway has gone, and Sign out ends the session", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const { user, pincer, link } = cleanUp.adopt(await startConsole(1), (own) => own.stop());
  await user.follow("Sign out");
  await user.open("jobs");
  await user.sees("Sign in to Pincer");
  await user.page.goto(await link());
  await user.sees("Send", "#composer");
  await pincer.stop();
  await user.sees("The gateway does not answer");
  expect(user.faults).toEqual([]);
});
