import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ElicitResult } from "@modelcontextprotocol/client";
import { hooks } from "../../src/db/schema/hooks.ts";
import type { Gateway } from "../../src/gateway/index.ts";
import { tempHome, until } from "../support/basics.ts";
import { startFormSite } from "../support/form-site.ts";
import { McpClient } from "../support/mcp.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";

const shop = startTestShop({ products: 60 });
const site = startFormSite();
const model = new ModelServer();
const pincer = new Pincer({ ...model.env, PINCER_ALLOW_HOSTS: "127.0.0.1" });
const folder = tempHome();
const mcp = new McpClient();
let gateway: Gateway;
beforeAll(async () => {
  gateway = await pincer.serveInside();
  await pincer.use(shop);
  await mcp.connect(pincer, ["mcp"], folder.root);
});
afterAll(async () => {
  await mcp.client.close();
  await pincer[Symbol.asyncDispose]();
  for (const server of [shop, site, model]) server.stop();
  folder.remove();
});

const idIn = (text: string) => text.match(/pincer jobs approve ([aj]\d+)/)![1]!;
const YES: ElicitResult = { action: "accept", content: { approve: true } };

test("a read runs at once, and a large one is a pointer that can be queried", async () => {
  expect(await mcp.toolNames()).toEqual(expect.arrayContaining(["browser_click", "shop_get_product", "plan_batch"]));
  expect(await mcp.call("shop_get_product", { id: 3 })).toContain(shop.product(3).title);
  const [pointer] = (await mcp.call("shop_list_products")).match(/ref_\w+/)!;
  const found = await mcp.call("query_stored_data", { pointer, path: "$.products", filter: { id: 7 } });
  expect(found).toContain(shop.product(7).title);
});

test("a plan waits for pincer jobs approve, whatever the model tries, and the model learns its report", async () => {
  const { description } = (await mcp.client.listTools()).tools.find(({ name }) => name === "plan_batch")!;
  expect(description).toMatch(/JSONata.*Saved recipe restock\(tag, amount\)/s);
  const writes = shop.writes.length;
  const card = await mcp.call("plan_batch", { recipe: "restock", inputs: { tag: "backpack" }, approve: true });
  const id = idIn(card);
  for (const action of ["approve", "resume"])
    expect((await mcp.attempt("manage_jobs", { action, job: id })).isError).toBe(true);
  for (const name of ["jobs.approve", "mcp.answer"])
    expect((await mcp.attempt(name, { id, approved: true })).isError).toBe(true);
  expect(await mcp.call("get_outcome", { id })).toContain("is waiting for approval");
  expect(shop.writes).toHaveLength(writes);

  const outcome = mcp.call("get_outcome", { id, seconds: 45 });
  const { counts } = await pincer.json("jobs", "approve", id);
  expect(await outcome).toContain(`${counts.total} done, 0 failed`);
  expect(shop.writes).toHaveLength(writes + counts.total);
  expect(await mcp.call("manage_jobs", { action: "undo", job: id })).toContain("is waiting for approval");
});

test("the first click on a site asks, later ones do not, and a script asks every time", async () => {
  await using own = await new McpClient().connect(pincer, ["mcp"]);
  await own.call("browser_navigate", { url: site.url });
  const fields = [{ target: "#name", value: "Ann" }];
  const id = idIn(await own.call("browser_fill_form", { fields }));
  expect(await own.call("browser_snapshot")).not.toContain("Ann");
  expect((await mcp.attempt("get_outcome", { id })).text).toContain("not asked for over this connection");
  await pincer.json("jobs", "approve", id);
  expect(await own.call("get_outcome", { id })).toContain("Filled");
  expect(await own.attempt("browser_click", { target: "#save" })).toMatchObject({
    text: expect.stringMatching(/Saved Ann/),
    images: [],
  });

  const script = idIn(await own.call("browser_evaluate", { function: "() => document.title = 'Ran'" }));
  expect((await pincer.run("jobs", "list")).out).toContain(`${script} · waits for approval`);
  expect((await pincer.run("jobs", "show", script)).out).toContain("document.title = 'Ran'");
  await pincer.json("jobs", "cancel", script);
  expect(await own.attempt("get_outcome", { id: script })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/cancelled/),
  });
  expect(await own.call("browser_snapshot")).toContain('"Form"');
  expect(await own.call("browser_navigate", { url: shop.url })).toContain("is waiting for approval");
});

test("each step of ai_browse is under the same policy", async () => {
  await using own = await new McpClient().connect(pincer, ["mcp"]);
  await own.call("browser_navigate", { url: site.url });
  const saves = site.saves;
  model.script(callTool("browser", { action: "click", selector: "#save" }));
  const id = idIn(await own.call("browser_ai_browse", { goal: "Save the order" }));
  expect(site.saves).toBe(saves);
  await pincer.json("jobs", "approve", id);
  expect(await own.call("get_outcome", { id })).toMatch(/Clicked.*browser_ai_browse again/s);
  await until(() => site.saves === saves + 1);
});

test("the address guard holds, and the model's own browser tool is no way round", async () => {
  await using strict = new Pincer();
  await using guarded = await new McpClient().connect(strict, ["mcp"]);
  const refused = await guarded.attempt("browser_navigate", { url: site.url });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining("PINCER_ALLOW_HOSTS") });
  expect((await mcp.attempt("browser_navigate", { url: gateway.url })).isError).toBe(true);
  expect((await mcp.attempt("browser", { action: "cookies" })).isError).toBe(true);
});

test("only a plain file of the client's folder can be uploaded, after approval, and no file there is overwritten", async () => {
  await using own = await new McpClient().connect(pincer, ["mcp"], folder.root);
  await own.call("browser_navigate", { url: site.url });
  for (const name of ["note.txt", ".env"]) writeFileSync(join(folder.root, name), "a note");
  const outside = pincer.file("outside.txt", "private");
  symlinkSync(outside, join(folder.root, "link.txt"));
  for (const path of [".env", outside, "link.txt", "missing.txt"]) {
    expect((await own.attempt("browser_file_upload", { paths: [path] })).isError, path).toBe(true);
  }
  await pincer.json("jobs", "approve", idIn(await own.call("browser_file_upload", { paths: ["note.txt"] })));
  await own.call("browser_wait_for", { text: "Got a note" });
  const saved = (await own.call("browser_snapshot", { filename: "note.txt" })).replace("Saved to ", "");
  expect(await Bun.file(saved).text()).toContain("Order");
  expect(await Bun.file(join(folder.root, "note.txt")).text()).toBe("a note");
});

describe.each([
  ["a 2025 client", "legacy"],
  ["a 2026 client", { pin: "2026-07-28" }],
] as const)("with elicitation, in %s", (_, mode) => {
  const asking = new McpClient({ capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } });
  const questions: string[] = [];
  let answer = async (): Promise<ElicitResult> => YES;
  asking.client.setRequestHandler("elicitation/create", ({ params }) => {
    questions.push(params.message);
    return answer();
  });
  beforeAll(() => asking.connect(pincer, ["mcp"]));
  afterAll(() => asking.client.close());

  async function update(reply: typeof answer) {
    answer = reply;
    questions.length = 0;
    const writes = shop.writes.length;
    const result = await asking.attempt("shop_update_product", { id: 2, stock: shop.product(2).stock + 1 });
    return { ...result, writes: shop.writes.length - writes };
  }

  test("the person sees the request, and a yes sends it once", async () => {
    expect(await update(async () => YES)).toMatchObject({
      text: expect.stringMatching(/1 done/),
      isError: false,
      writes: 1,
    });
    expect(questions).toEqual([expect.stringContaining("PATCH")]);
  });

  test("a no cancels it, and a closed form leaves it to the command line", async () => {
    const refused = { text: expect.stringMatching(/cancelled/), isError: true, writes: 0 };
    expect(await update(async () => ({ action: "decline" }))).toMatchObject(refused);
    expect(await update(async () => ({ action: "accept", content: { approve: false } }))).toMatchObject(refused);
    const closed = await update(async () => ({ action: "cancel" }));
    expect(closed.writes).toBe(0);
    expect((await pincer.json("jobs", "approve", idIn(closed.text))).counts.done).toBe(1);
  });

  test("a yes in both places writes once", async () => {
    const twice = await update(() => pincer.json("jobs", "approve", idIn(questions.at(-1)!)).then(() => YES));
    expect(twice).toMatchObject({ text: expect.stringMatching(/1 done/), writes: 1 });
  });

  test("a hook's secret goes to the console, and into nothing that the model can read", async () => {
    answer = async () => YES;
    const added = await asking.call("automate", { action: "hook", recipe: "restock" });
    const { secret } = gateway.parts.db.select().from(hooks).all().at(-1)!;
    const outcome = await asking.call("get_outcome", { id: idIn(questions.at(-1)!) });
    const listed = await asking.call("automate", { action: "list" });
    expect(secret.length).toBeGreaterThan(20);
    expect([added, outcome, listed, ...questions].join()).not.toContain(secret);
    const posted = gateway.parts.db.$client.query("SELECT * FROM outbox WHERE conversation = 'web:main'").all();
    expect(JSON.stringify(posted)).toContain(secret);
  });
});

test("the client is told when skills change, and past 30 it finds them", async () => {
  await using pincer = new Pincer();
  await using mcp = await new McpClient().connect(pincer, ["mcp"]);
  let changes = 0;
  mcp.client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
  await mcp.toolNames();
  const skills = Array.from({ length: 40 }, (_, n) => ({
    id: `parcel_${n}`,
    name: `Parcel ${n}`,
    description: n === 39 ? "Weigh a giraffe" : "Track a parcel",
    api: { method: "GET", baseUrl: "https://parcels.example", path: `/${n}` },
    binding: { hostPatterns: ["parcels.example"] },
  }));
  await pincer.json("skills", "import", pincer.file("many.json", skills));
  await until(() => changes === 1);
  expect(await mcp.toolNames()).toContain("find_skills");
  expect(await mcp.toolNames()).not.toContain("parcel_39");
  expect(await mcp.call("find_skills", { query: "giraffe" })).toContain("parcel_39");
  await until(() => changes === 2);
  expect(await mcp.toolNames()).toContain("parcel_39");
});
