import { afterAll, afterEach, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { allDone, openDesk } from "../support/desk.ts";
import { type FormShop, startFormShop, unversioned } from "../support/form-shop.ts";
import { html } from "../support/pages.ts";
import { follow } from "../support/real/back-office.ts";

const desk = await openDesk();
const { pincer } = desk;
const { library } = desk.parts;
const finish = () => pincer.run("skills", "learn", "finish", "--yes");
const recipe = (change: object) => pincer.file("change.json", { id: "change", resource: "items", ...change });

afterEach(() => {
  for (const { id } of library.skills.toolkits()) library.removeToolkit(id);
});
afterAll(() => desk.close());

async function save(tab: Page, fields: Record<string, string>) {
  for (const [selector, value] of Object.entries(fields)) await tab.locator(selector).fill(value);
  await follow(tab, "[name=save]");
}

async function showOneEdit(shop: FormShop, stock = "7") {
  const tab = await desk.watch(`${shop.url}/items`);
  await follow(tab, ".cards a");
  await save(tab, { "#stock": stock });
  return tab;
}

test("one edit teaches the whole form, and a create and a delete that are shown", async () => {
  using shop = startFormShop({ firstPage: 0 });
  const tab = await showOneEdit(shop);
  await follow(tab, "nav a[href$=new]");
  await save(tab, { "[method=post] [name=name]": "Shown" });
  await follow(tab, "[name=delete]");
  expect((await finish()).out).toContain(
    "items: 12 found; can change In stock, Name, Grade, Note, Featured, Tags; can filter by Grade; can create; can delete",
  );
  expect(library.resources.get("items").fields).toMatchObject({
    stock: { type: "integer" },
    grade: { type: "string", enum: ["a", "b"], labels: { a: "Grade a" } },
    featured: { type: "boolean" },
    tags: { type: "set", enum: ["red", "blue"] },
  });
  expect(JSON.stringify(library.toolkit("local_learned"))).not.toMatch(/Item \\"|Shown|One/);

  const before = unversioned(shop);
  const job = await desk.run(recipe({ where: "{% stock < 105 %}", set: { tags: ["blue"] } }), {});
  expect(job.counts).toMatchObject({ done: 4, skipped: 1 });
  expect(job.rows[3]).toMatchObject({ label: 'Item "4" & é', reason: expect.stringContaining("cannot show") });
  await desk.undo(job);
  expect(unversioned(shop)).toEqual(before);

  const created = await desk.run(recipe({ create: [{ name: "Made", stock: 3, grade: "b" }] }), {});
  expect(created).toMatchObject({ ...allDone(1), rows: [{ key: "14" }] });
  expect(shop.items.at(-1)).toMatchObject({ name: "Made", stock: 3, grade: "b" });
  expect(await desk.undo(created)).toMatchObject(allDone(1));
  expect(unversioned(shop)).toEqual(before);
});

test("a step that was missed is named, and the watch goes on", async () => {
  using shop = startFormShop();
  const tab = await desk.watch(`${shop.url}/items/2/edit`);
  expect((await finish()).err).toContain("saw nothing being saved");
  await save(tab, { "#stock": "-1" });
  expect((await finish()).err).toContain("not the list");
  await tab.goto(`${shop.url}/items`);
  expect((await finish()).err).toContain("no field changed");
  await follow(tab, ".cards a");
  await save(tab, { "#stock": "5" });
  expect((await finish()).out).toContain("items: 12 found");
});

test("a site that has changed stops a plan and an approved job before any write, and can be learned again", async () => {
  using shop = startFormShop({}, 3);
  await showOneEdit(shop);
  await finish();
  const { id } = JSON.parse((await pincer.run("run", recipe({ add: { stock: 1 } }), "--json")).out);
  shop.habits.stockName = "quantity";
  const offer = `/learn ${shop.url}/items`;
  const { out } = await pincer.run("jobs", "approve", id, "--json");
  expect(JSON.parse(out)).toMatchObject({ state: "paused", reason: expect.stringContaining(offer) });
  await pincer.run("jobs", "cancel", id);
  expect((await pincer.run("run", recipe({ add: { stock: 1 } }), "--yes")).err).toContain(offer);
  expect(shop.posts).toHaveLength(1);

  await showOneEdit(shop, "8");
  await finish();
  expect(await desk.run(recipe({ add: { quantity: 1 } }), {})).toMatchObject(allDone(3));
  expect(shop.items.map(({ stock }) => stock)).toEqual([9, 102, 103]);
});

test("a parameter that says whose records they are stays in the address of the list and of the form", async () => {
  const stocks = { "1": [10, 20, 30], "2": [40, 50, 60] };
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname, searchParams: query } = new URL(request.url);
      if (!query.has("office")) return html("Choose an office");
      const store = query.get("store") === "2" ? "2" : "1";
      const where = `office=&store=${store}`;
      const at = Number(query.get("where[id]")) - 101;
      if (request.method === "POST") {
        stocks[store][at] = Number((await request.formData()).get("value[stock]"));
        return Response.redirect(`/items?${where}`, 303);
      }
      if (pathname === "/edit")
        return html(`<form method="post"><input name="hint[stock]">
          <input id="stock" name="value[stock]" value="${stocks[store][at]}">
          <button name="save">Save</button></form>`);
      const rows = [101, 102, 103].map(
        (id) => `<li><a href="/edit?${where}&edit=items&where[id]=${id}">Item ${id}</a>`,
      );
      return html(`<ul class="rows">${rows.join("")}</ul>`);
    },
  });
  const tab = await desk.watch(`${server.url.origin}/items?office=&store=2`);
  await follow(tab, ".rows a");
  await save(tab, { "#stock": "7" });
  expect((await finish()).out).toContain("items: 3 found; can change Stock, Hint stock");
  expect(library.skills.get("local_list_items").api.path).toBe("/items?office=&store=2");
  expect(await desk.run(recipe({ add: { stock: 1 } }), {})).toMatchObject(allDone(3));
  expect(stocks).toEqual({ "1": [10, 20, 30], "2": [8, 51, 61] });
});
