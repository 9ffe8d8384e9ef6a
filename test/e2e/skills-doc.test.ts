import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { ROOT } from "../support/basics.ts";
import { docBlocks } from "../support/doc-blocks.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { html } from "../support/skill-site.ts";

const blocks = docBlocks("skills.md", "json");
const [toolkit, graphql, withSecrets] = ['"id": "shop"', "rename_product", "supplier_stock"].map((name) =>
  blocks.find((block) => block.includes(name)),
);

test("the examples of docs/skills.md run as written", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop(), (started) => started.stop());
  const secrets = parseEnv(docBlocks("skills.md", "dotenv")[0]!.replaceAll("api.example.com", "127.0.0.1"));
  const pincer = cleanUp.use(new Pincer({ ...(secrets as object), PINCER_ALLOW_HOSTS: "127.0.0.1" }));
  await pincer.logIn(shop);

  pincer.file("shop.json", toolkit);
  const outputs: string[] = [];
  for (const line of docBlocks("skills.md", "sh")[0]!.split("\n")) {
    const { out, err, code } = await pincer.run(
      ...line.replace("https://shop.example.com", shop.url).split(" ").slice(1),
    );
    expect({ line, code, err }).toMatchObject({ code: 0, err: expect.not.stringContaining("Warning") });
    outputs.push(out);
  }
  expect(JSON.parse(outputs[2]!)).toEqual({ titles: shop.products({ tag: "tent" }).map(({ title }) => title) });
  expect(shop.writes).toEqual([{ method: "PATCH", id: 2, body: { stock: 40 } }]);

  const allowing = (request: Request, header: string, value: string, reply: () => unknown) =>
    request.headers.get(header) === value
      ? Promise.resolve(reply()).then(Response.json)
      : new Response(null, { status: 401 });
  using api = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => html(`<script>localStorage.session = '{"token":"from-the-page"}'</script>`),
    routes: {
      "/graphql": (request) =>
        allowing(request, "authorization", "Bearer from-the-page", async () => ({
          data: { rename: (await request.json()).variables },
        })),
      "/stock": (request) => allowing(request, "x-api-key", "the-key", () => ["stock"]),
      "/orders": (request) => allowing(request, "authorization", "Bearer traded-token", () => ["orders"]),
      "/oauth/token": async (request) =>
        Response.json(
          (await request.formData()).get("client_secret") === "client-secret" && { access_token: "traded-token" },
        ),
    },
  });
  for (const text of [graphql, withSecrets]) {
    const { warnings } = await pincer.json(
      "skills",
      "import",
      pincer.file("more.json", text),
      "--base-url",
      api.url.origin,
    );
    expect(warnings).toEqual([]);
  }
  const renamed = await pincer.json(
    "skills",
    "call",
    "rename_product",
    "--arg",
    "id=1",
    "--arg",
    'title=A "pack"',
    "--yes",
  );
  expect(renamed).toEqual({ data: { rename: { id: "1", title: 'A "pack"' } } });
  expect(await pincer.json("skills", "call", "supplier_stock")).toEqual(["stock"]);
  expect(await pincer.json("skills", "call", "supplier_orders")).toEqual(["orders"]);
});

test("it says how each shipped toolkit was tested, as the toolkit itself does", async () => {
  const page = await Bun.file(join(ROOT, "docs/skills.md")).text();
  for (const name of readdirSync(join(ROOT, "skills"))) {
    const { description } = await Bun.file(join(ROOT, "skills", name)).json();
    const row = page.split("\n").find((line) => line.startsWith(`| \`${name.replace(".json", "")}\` |`))!;
    expect([name, row.includes("| Only ")]).toEqual([name, /tested only/i.test(description)]);
  }
});
