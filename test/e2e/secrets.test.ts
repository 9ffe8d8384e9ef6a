// A site whose records, errors and addresses hold secrets. It must get its values back exactly, and nobody else any.
import { afterAll, beforeAll, expect, spyOn, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { TelegramDouble } from "../support/telegram.ts";

const COOKIE = "returns@shop.test";
const JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJMRUFLIn0.LEAKsignature";
const [TOKEN, CSRF, KEY, LINKED] = ["LEAKaccessvalue", "LEAKpagevalue", "KEYOFTHEskill", "LEAKlinkvalue"];
const SECRETS = new RegExp(`LEAK|${COOKIE}`);
const LONG_ID = "9007199254740993";

const recordOf = (id: number) =>
  `{"id":${id},"title":"Tent ${id}","stock":5,"ref":${LONG_ID},"note":"Contact ${COOKIE} for returns","access_token":"${TOKEN}${id}","feed":"https://cdn.test/a?api_key=${LINKED}","session":"${JWT}","echo":"${CSRF}"}`;
const records = new Map([1, 2, 3].map((id) => [id, recordOf(id)]));
const json = (body: string, status = 200) =>
  new Response(body, { status, headers: { "content-type": "application/json" } });
const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const { pathname } = new URL(request.url);
    const id = Number(pathname.split("/")[2]);
    if (pathname === "/items") return json(`[${[...records.values()]}]`);
    if (!id) {
      const headers = { "content-type": "text/html", "set-cookie": `login=${COOKIE}` };
      return new Response(`<meta name=csrf-token content=${CSRF}><h1>Shop</h1><p>${JWT}`, { headers });
    }
    if (request.method === "PUT") {
      if (id === 3) return json(JSON.stringify({ message: `${JWT} may not use ${KEY}, access_token=${TOKEN}3` }), 400);
      records.set(id, await request.text());
    }
    return json(records.get(id)!);
  },
});

const FIELDS = Object.keys(JSON.parse(recordOf(1))).slice(1);
const id = { name: "id", type: "number", required: true };
const skill = (name: string, method: string, path: string, parameters: object[] = []) => ({
  id: name,
  name,
  description: name,
  binding: { hostPatterns: ["127.0.0.1"] },
  api: { baseUrl: site.url.origin, method, path: `${path}?api_key=${KEY}` },
  parameters,
});
const put = skill("put_item", "PUT", "/items/{id}", [id, ...FIELDS.map((name) => ({ name, location: "body" }))]);
const body = Object.fromEntries(["id", ...FIELDS].map((name) => [name, `{% $${name} %}`]));
const skills = [
  skill("list_items", "GET", "/items"),
  skill("get_item", "GET", "/items/{id}", [id]),
  { ...put, api: { ...put.api, body } },
];
const recipe = (name: string, change: object) => ({
  id: name,
  source: { skill: "list_items" },
  key: "{% id %}",
  label: "{% title %}",
  read: { skill: "get_item", args: { id: "{% id %}" } },
  action: { skill: "put_item", args: Object.fromEntries(["id", ...FIELDS].map((field) => [field, `{% ${field} %}`])) },
  ...change,
});

const telegram = new TelegramDouble();
const model = new ModelServer().always("Right.");
const pincer = new Pincer({
  ...telegram.env(),
  ...model.env,
  PINCER_LOG_LEVEL: "debug",
  PINCER_ALLOW_HOSTS: "127.0.0.1",
});
const owner = telegram.person();
let log, gateway;

beforeAll(async () => {
  log = spyOn(process.stderr, "write").mockImplementation(() => true);
  gateway = await pincer.serveInside();
  await pincer.json("skills", "import", pincer.file("toolkit.json", { id: "shop", name: "Shop", skills }));
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([site.stop(true), telegram.stop(), model.stop()]);
  log.mockRestore();
});

const around = (text: string, secret: RegExp) => text.match(new RegExp(`.{0,80}(${secret.source})`, "s"))?.[0];

async function turn(...calls: ReturnType<typeof callTool>[]) {
  const last = crypto.randomUUID();
  model.script(...calls, last);
  await owner.say(`Look at ${site.url}`);
  await owner.sees(last);
}

test("secrets reach no model, chat, output or log, and the database only as a changed value", async () => {
  const printed: string[] = [];
  const run = async (...args: string[]) => {
    const { out, err } = await pincer.run(...args);
    printed.push(out + err);
    return out;
  };
  await turn(
    callTool("list_items"),
    callTool("browser", { action: "navigate", url: site.url.href }),
    callTool("read_page_content"),
    callTool("plan_batch", { recipe: recipe("look", { read: undefined, action: undefined }) }),
  );
  model.script(
    callTool("plan_batch", {
      recipe: recipe("restock", { where: "{% $exists(access_token) and note != '' %}", add: { stock: 1 } }),
    }),
  );
  await owner.say("Restock");
  await owner.tap("Approve");
  const job = await until(() =>
    gateway.parts.jobs.list().find(({ counts }) => counts.failed === 1 && counts.done === 2),
  );
  await owner.sees("may not use");
  expect(records.get(1)).toBe(recordOf(1).replace('"stock":5', '"stock":6'));
  await run("jobs", "show", job.id, "--json");
  await run("jobs", "undo", job.id, "--yes");
  expect(records.get(1)).toBe(recordOf(1));
  await run("skills", "call", "get_item", "--arg", "id=1");

  const files = readdirSync(pincer.home.root).filter((name) => /\.db/.test(name));
  const stored = files.map((name) => readFileSync(join(pincer.home.root, name), "latin1")).join();
  expect(stored).toContain("Tent 1");
  expect(around(stored, SECRETS)).toBeUndefined();

  // A changed field's secret is kept exactly, so that Undo can put it back.
  const clear = pincer.file(
    "clear.json",
    recipe("clear", { where: "{% id < 3 %}", set: { access_token: "none", note: "none" } }),
  );
  await run("run", clear, "--dry-run");
  const cleared = JSON.parse(await run("run", clear, "--yes", "--json"));
  expect(cleared.counts.done).toBe(2);
  printed.push([...gateway.parts.jobs.csv(cleared.id)].join(""));
  await run("jobs", "show", cleared.id);
  await owner.say(`/undo ${cleared.id}`);
  await owner.tap("Approve");
  await until(() => [1, 2].every((one) => records.get(one) === recordOf(one)));
  await turn();

  const shown = {
    model: JSON.stringify(model.requests),
    chat: JSON.stringify(telegram.sent),
    commands: printed.join(),
    log: log.mock.calls.join(),
  };
  expect(shown.model).toContain("Contact [secret] for returns");
  const leaks = Object.entries(shown).map(([where, text]) => [
    where,
    around(text, new RegExp(`${SECRETS.source}|${KEY}`)),
  ]);
  expect(leaks.filter(([, leak]) => leak)).toEqual([]);
});

test("a very long reply comes as a few messages and a file, and an endless one is stopped", async () => {
  const before = owner.messages().length;
  model.script("A long reply. ".repeat(5000), "On and on. ".repeat(50_000));
  await owner.say("Tell me all");
  await until(() => JSON.stringify(owner.messages().slice(before)).includes("reply.md"));
  await owner.say("And more");
  await owner.sees("ran past 500,000 characters");
  expect(owner.messages().length - before).toBeLessThanOrEqual(10);
});
