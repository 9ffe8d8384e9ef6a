import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { httpSession, MARKUP, startConsole, type TestConsole } from "../support/console.ts";
import { callTool } from "../support/model.ts";

let world: TestConsole;

beforeAll(async () => {
  world = await startConsole(28);
});
beforeEach(async () => {
  const { user, model, link } = world;
  model.reset();
  await user.enter(await link());
  user.questions.length = 0;
});
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

const backpacks = () => world.shop.products({ tag: "backpack" }).map(({ stock }) => stock);

test("a request shows each call and result, and its card can be edited, approved and undone", async () => {
  const { user, model, shop } = world;
  shop.product(1).title = "<img src=x onerror=alert(1)>";
  const before = backpacks();
  const plan = callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } });
  model.script(callTool("shop_get_product", { id: 8 }), plan, "All **set**.");
  await user.page.keyboard.type("restock the backpacks\n");
  await user.sees("restock the backpacks", ".own");
  expect(await user.sees("4 rows will change", ".card")).toContain(shop.product(1).title);
  await user.click("done: shop_get_product");
  expect(await user.texts("details[open] pre")).toEqual(['{ "id": 8 }', expect.stringContaining(shop.product(8).sku)]);

  await user.fill("text", "half a thought");
  await user.click("Edit");
  await user.sees("amount", "dialog");
  await user.fill("value.amount", "3");
  await user.click("Preview again");
  await user.sees("stock +3 each", ".card");
  await user.sees("Edited by", ".card");
  await user.click("Approve");
  await user.sees("set", ".bold");
  expect(backpacks()).toEqual(before.map((stock) => stock + 3));
  expect([await user.value("text"), (await user.texts("details[open]")).length]).toEqual(["half a thought", 1]);
  await user.page.$eval("#composer", (form: any) => form.reset());

  await user.click("Undo");
  await user.sees("Undo of", ".card");
  await user.click("Approve");
  await until(async () => (await user.texts(".card h2")).some((title) => /^Undo of .*4 done/.test(title)));
  expect(backpacks()).toEqual(before);
  expect(await user.page.$("#transcript img[src=x]")).toBeNull();
});

test("rows that are left out in the table are left out of the chat's card", async () => {
  const { user } = world;
  await user.say("/run restock tag=tent");
  await user.sees("Approve", "#transcript button");
  await user.follow("See every row");
  await user.page.click("#rows input");
  await user.follow("Leave out ticked");
  await user.open("chat");
  await user.sees("3 rows will change", ".card");
  await user.click("Cancel");
  await user.sees("Cancelled by", ".card");
});

test("markup from a person or the model stays text, and loads nothing", async () => {
  const { user, model } = world;
  model.script(`${MARKUP}\n\n[go](javascript:alert(1)) ![seen](https://images.example.com/x.png) the end`);
  await user.say(MARKUP);
  expect(await user.sees("the end", ".is-markdown")).toContain(MARKUP);
  expect(await user.sees(MARKUP, ".own")).toBe(`You: ${MARKUP}`);
  expect(await user.page.$(":is(.is-markdown, .own) :is(img, b, [href^=javascript])")).toBeNull();
  expect(user.questions).toEqual([]);
});

test("a picture shows, a file reaches the model, and a page that is sent in only ever downloads", async () => {
  const { user, model, pincer, shop } = world;
  await user.say(`/open ${shop.url}/admin`);
  await user.say("/screenshot");
  await until(() => user.page.$eval(".message:last-child img", (image) => image.naturalWidth > 0).catch(() => false));

  model.script("Two lines.");
  const files = [pincer.file("stock.csv", "SKU,Quantity\nA-1,4\nB-2,7\n"), pincer.file("zoë's page.html", MARKUP)];
  await (await user.page.$("input[type=file]"))!.uploadFile(...files);
  await user.sees("stock.csv", "#composer");
  await user.say("how many?");
  await user.sees("Two lines.");
  expect(model.requests.at(-1)!.last).toMatch(/Attached table "stock.csv".*Quantity/s);
  const href = await user.page.$$eval(".own a", (links) => links.at(-1)!.getAttribute("href")!);
  const response = await (await httpSession(await world.link())).get(href);
  expect([
    response.headers.get("content-type"),
    response.headers.get("content-disposition"),
    await response.text(),
  ]).toEqual([
    "application/octet-stream",
    expect.stringMatching(/^attachment; .*filename\*=UTF-8''zo%C3%AB%27s%20page\.html$/),
    MARKUP,
  ]);
});

test("a file over the limit is refused, and the message stays in the box", async () => {
  const { user, pincer } = world;
  await (await user.page.$("input[type=file]"))!.uploadFile(pincer.file("big.csv", new Uint8Array(20 * 2 ** 20 + 1)));
  await user.fill("text", "use this");
  await user.click("Send");
  await user.sees("big.csv is over the limit of 20 MB", "[role=alert]");
  expect(await user.value("text")).toBe("use this");
});

test("files that are picked one after another go in one message, without one that was removed", async () => {
  const { user, model, pincer } = world;
  for (const name of ["north.csv", "wrong.csv", "south.csv"]) {
    await (await user.page.$("input[type=file]"))!.uploadFile(pincer.file(name, "SKU,Stock\nA,1\n"));
  }
  await user.page.click('[aria-label="Remove wrong.csv"]');
  expect(await user.texts("#composer output button")).toEqual(["north.csv", "south.csv"]);
  model.script("Got both.");
  await user.say("add these up");
  await user.sees("Got both.");
  expect(model.requests.at(-1)!.last.match(/\w+\.csv(?="\])/g)).toEqual(["north.csv", "south.csv"]);
  expect(await user.texts("#composer output button")).toEqual([]);
});

test("a message that arrives twice is answered once", async () => {
  const { user, model } = world;
  const { post } = await httpSession(await world.link());
  const asked = model.requests.length;
  model.script("First answer.", "Second answer.");
  for (const text of ["again", "again", "next"]) await post("/console/chat", { verb: "say", draft: "d1", text });
  await user.sees("Second answer.");
  expect(model.requests.slice(asked).map(({ last }) => last.includes("next"))).toEqual([false, true]);
  expect((await user.texts(".own")).filter((text) => text === "You: again")).toHaveLength(1);
});

test("Stop ends a turn that is under way", async () => {
  const { user, model } = world;
  const asked = model.requests.length;
  model.script({ text: "Let me think about that", fault: "stall" });
  await user.say("think");
  await until(() => model.requests.length > asked);
  await user.click("Stop");
  await user.sees("/stop", ".own");
  await until(async () => !(await user.page.$("#working")));
});

test("the secret of a hook that was made in the chat is shown once", async () => {
  const { user, model } = world;
  model.script(callTool("automate", { action: "hook", recipe: "restock" }), "The hook is ready.");
  await user.say("make a hook");
  await user.click("Approve");
  await user.sees("The hook is ready.");
  expect(await user.page.content()).not.toContain("whsec_");
  const key = await user.page.$eval("[name=key]", (field: any) => field.value);
  await user.click("Show the secret");
  await user.sees("whsec_", "dialog");
  await user.open("chat");
  expect(await user.page.content()).not.toContain("whsec_");
  const again = await (await httpSession(await world.link())).post("/console/chat", { verb: "reveal", key });
  expect([again.status, (await again.text()).includes("whsec_")]).toEqual([400, false]);
});

test("an open page goes to the sign-in when the token is revoked", async () => {
  const { user, pincer } = world;
  await pincer.json("revoke-token");
  await user.sees("Sign in to Pincer");
  await user.page.goto(`${user.origin}/#wrong.link`);
  await user.sees("wrong, used or expired", "[role=alert]");
});
