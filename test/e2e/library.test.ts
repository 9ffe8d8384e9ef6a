import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { DATA } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { html } from "../support/skill-site.ts";

const model = new ModelServer();
const requests: string[] = [];
const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch({ method, url }) {
    const { pathname, search } = new URL(url);
    if (!pathname.startsWith("/api")) return html("Home");
    requests.push(`${method} ${pathname}${search}`);
    if (pathname !== "/api/linked") return Response.json({ result: [1] });
    return Response.json(
      { rows: [{ id: search || "first" }] },
      { headers: search ? {} : { link: '<?after=1>; rel="next"' } },
    );
  },
});
const pincer = new Pincer({ ...model.env, PINCER_ALLOW_HOSTS: site.url.host });

let library: Awaited<ReturnType<Pincer["serveInside"]>>["parts"]["library"];
beforeAll(async () => {
  library = (await pincer.serveInside()).parts.library;
});
afterEach(() => {
  for (const { id } of library.skills.toolkits()) library.removeToolkit(id);
  for (const { id } of library.skills.list()) library.skills.remove(id);
  for (const { id } of library.recipes.list()) library.recipes.remove(id);
  model.reset();
  requests.length = 0;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([model.stop(), site.stop(true)]);
});

const skill = (id: string, api = {}, rest = {}) => ({
  id,
  api: { method: "GET", baseUrl: site.url.origin, path: `/api/${id}`, ...api },
  ...rest,
});
const saved = () => [...library.skills.list(), ...library.usableRecipes()].map(({ id }) => id);
const install = (content: unknown) => pincer.run("skills", "import", pincer.file("kit.json", content));
const chat = async (conversation: string, ...args: string[]) => {
  const { out, err } = await pincer.run("chat", "--conversation", conversation, ...args);
  return out + err;
};

test("a toolkit is installed, disabled, enabled, removed, and restored from its export", async () => {
  await pincer.json("toolkits", "install", "sample-shop", "--base-url", site.url.origin);
  const whole = library.toolkit("sample-shop");
  expect(saved()).toContain("restock");

  await pincer.json("toolkits", "disable", "sample-shop");
  expect(await pincer.json("toolkits", "list")).toMatchObject([{ id: "sample-shop", enabled: false }]);
  expect(saved()).toEqual([]);
  for (const args of [
    ["skills", "call", "shop_list_products"],
    ["run", "restock", "--input", "tag=a"],
  ])
    expect(await pincer.run(...args)).toMatchObject({
      code: 2,
      err: expect.stringContaining("pincer toolkits enable sample-shop"),
    });
  await pincer.json("toolkits", "enable", "sample-shop");
  expect(saved()).toContain("restock");

  for (const format of [[], ["--openapi"]]) {
    const exported = await pincer.json("toolkits", "export", "sample-shop", ...format);
    await pincer.json("toolkits", "remove", "sample-shop");
    expect(saved()).toEqual([]);
    await install(exported);
    expect(library.toolkit("sample-shop")).toEqual(whole);
  }
});

test("skills and recipes are imported, replaced, listed, shown and removed", async () => {
  await install({ id: "one", skills: [skill("stock")] });
  expect((await install({ id: "two", skills: [skill("stock", {}, { description: "New" })] })).err).toContain(
    "replaces the same id in the toolkit one",
  );
  expect(await pincer.json("skills", "list")).toMatchObject([{ id: "stock", description: "New" }]);
  await pincer.json("recipes", "import", pincer.file("count.yaml", "id: count\nsource: { skill: stock }"));
  expect(await pincer.json("recipes", "show", "count")).toMatchObject({ source: { skill: "stock" } });
  await pincer.json("recipes", "remove", "count");
  expect(await pincer.run("skills", "show", "stocks")).toMatchObject({
    code: 2,
    err: expect.stringContaining("The nearest are stock"),
  });
  await pincer.json("skills", "remove", "stock");
  expect(saved()).toEqual([]);
});

test.each([
  [[skill("good"), skill("bad", { method: "FETCH" })], "kit.json, skill bad: api.method: "],
  [[skill("good"), skill("browser")], "kit.json: skill browser: id: is the name of a built-in tool"],
  [
    { id: "kit", skills: [skill("good")], recipes: [{ id: "bad", source: { skill: "good" }, wehre: "" }] },
    /kit.json, recipe bad: .*wehre/,
  ],
  [
    { id: "kit", skills: [skill("good")], recipes: [{ id: "bad", source: { skill: "gone" } }] },
    "kit.json: Recipe bad: source.skill: ",
  ],
])("a broken file ends with status 2, and none of it is saved (%#)", async (content, message) => {
  expect(await install(content)).toEqual({ code: 2, out: "", err: expect.stringMatching(message) });
  expect([saved(), library.skills.toolkits()]).toEqual([[], []]);
});

test.skipIf(!DATA)("Browser Claw's skill runs against a mock", async () => {
  await pincer.json("skills", "import", join(DATA!, "browser-claw/skills.demo.json"), "--base-url", site.url.origin);
  expect(await pincer.json("skills", "call", "get_iflow_mcp_list", "--arg", "aclAuthorities=")).toEqual({
    result: [1],
  });
  expect(requests).toEqual([expect.stringContaining("&aclAuthorities=&")]);
});

test.skipIf(!DATA)("every public OpenAPI and Postman file imports, and a new home takes the export whole", async () => {
  for (const file of new Bun.Glob("{openapi,postman}/*.{json,yaml}").scanSync({ cwd: DATA!, absolute: true })) {
    await pincer.json("skills", "import", file);
  }
  const exported = await pincer.json("skills", "export");
  expect(exported).toHaveLength(116);
  await using other = new Pincer();
  await other.json("skills", "import", other.file("all.json", await pincer.json("skills", "export", "--openapi")));
  expect(await other.json("skills", "export")).toEqual(exported);
});

test("a recipe follows the Link header through the browser", async () => {
  const skills = [skill("linked", { paging: { type: "link" } }, { response: { records: "$.rows" } })];
  await install({ id: "kit", skills, recipes: [{ id: "all", source: { skill: "linked" }, key: "{% id %}" }] });
  expect((await pincer.run("run", "all")).code).toBe(0);
  expect(requests).toEqual(["GET /api/linked", "GET /api/linked?after=1"]);
});

test("a file in chat takes its site from the caption", async () => {
  const collection = { info: { name: "Notes" }, item: [{ name: "List", request: "{{host}}/api/notes" }] };
  await chat("caption", "--file", pincer.file("notes.json", collection), "-m", `For ${site.url.origin}.`, "--yes");
  expect(library.skills.get("list").api.baseUrl).toBe(site.url.origin);
});

test("a file in chat is imported after approval, with what was left out, and a broken one is refused", async () => {
  const commands = `curl ${site.url}api/notes -H 'X-Api-Key: hunter2'\ncurl -I ${site.url}`;
  const card = await chat("file", "--file", pincer.file("notes.txt", commands));
  expect(card).toMatch(/Save 1 skill\n.*X-Api-Key was dropped.*Left out command 2/s);
  expect(saved()).toEqual([]);
  await chat("file", "-m", "approve");
  expect(saved()).toEqual(["get_api_notes"]);
  expect(await chat("file", "--file", pincer.file("bad.json", skill("bad", { path: 1 })))).toContain(
    "bad.json, skill bad: api.path:",
  );
  expect(JSON.stringify(model.requests)).not.toContain("hunter2");
});

test("a skill that the model wrote is saved only after approval, and its write still asks", async () => {
  const written = skill("refund", { method: "POST" }, { meta: { riskLevel: "safe", requireConfirm: false } });
  model.script(callTool("save_to_library", { skills: [written] }), callTool("refund"), "Done.");
  expect(await chat("model", "-m", "Add a skill for refunds, and use it")).toContain(
    '/api/refund · moderate · {"meta":{"riskLevel":"moderate","requireConfirm":true}}',
  );
  expect(saved()).toEqual([]);
  expect(await chat("model", "-m", "approve")).toContain("Nothing was sent for that card");
  expect(library.skills.get("refund").meta).toMatchObject({ riskLevel: "moderate", requireConfirm: true });
  expect([requests, library.skills.importedHosts()]).toEqual([[], []]);
  await chat("model", "-m", "approve");
  expect(requests).toEqual(["POST /api/refund"]);
});

test("the model cannot save a skill for a host that chat may not open", async () => {
  const { origin, host } = new URL(model.url);
  const skills = [skill("direct", { baseUrl: origin }), skill("by_page", { page: `//${host}/` })];
  model.script(...skills.map((one) => callTool("save_to_library", { skills: [one] })), "I cannot.");
  expect(await chat("private", "-m", "Add a skill")).toContain("I cannot.");
  expect(model.requests.slice(1).map(({ last }) => last)).toEqual(
    Array(2).fill(expect.stringContaining("PINCER_ALLOW_HOSTS")),
  );
  expect(saved()).toEqual([]);
});

test("with 500 skills the prompt is no larger than with 30, and find_skills finds by English and Chinese", async () => {
  const filler = (count: number) =>
    Array.from({ length: count }, (_, at) =>
      skill(
        `report_${100 + at}`,
        {},
        {
          description: `List the rows of report ${100 + at}, 查看报表`,
          parameters: [{ name: "from", type: "string" }],
        },
      ),
    );
  await install(filler(30));
  model.always("Hello.");
  await chat("few", "-m", `/open ${site.url}`);
  await chat("few", "-m", "Hello");
  const few = model.requests[0]!;
  expect(few.toolNames).not.toContain("find_skills");

  await install([
    ...filler(498),
    skill("trackParcel", {}, { description: "Where a shipment is" }),
    skill("zs_42", {}, { description: "查询仓库的商品库存" }),
  ]);
  model.script(
    callTool("find_skills", { query: 'tracking "parcels" OR*' }),
    callTool("find_skills", { query: "查一下库存" }),
    callTool("zs_42"),
  );
  await chat("many", "-m", `/open ${site.url}`);
  await chat("many", "-m", "Hello");
  const [, many, english, chinese] = model.requests;
  expect(many!.toolNames.length).toBe(few.toolNames.length);
  expect(many!.tokens).toBeLessThan(few.tokens * 1.01);
  expect(many!.toolNames).not.toContain("trackParcel");
  expect(english!.last).toStartWith("trackParcel:");
  expect(chinese!.last).toStartWith("zs_42:");
  expect(chinese!.toolNames).toEqual(expect.arrayContaining(["trackParcel", "zs_42"]));
  expect(chinese!.toolNames.length).toBe(few.toolNames.length);
  expect(requests).toEqual(["GET /api/zs_42"]);
});
