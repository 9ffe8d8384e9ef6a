import { expect, test } from "bun:test";
import { shapeOf } from "../../../src/learn/endpoints/shapes.ts";
import { html, skillSites } from "../../support/skill-site.ts";

const { world, site } = skillSites();
const json = (text: string) => () => new Response(text, { headers: { "content-type": "application/json" } });
const body = (...parameters: object[]) => ({ parameters: parameters.map((one) => ({ location: "body", ...one })) });

test("a long integer goes back as the number that it was, and one that was text stays text", async () => {
  const record =
    '{"id":9007199254740993,"id_str":"9007199254740993","meta":{"refs":[12345678901234567891],"ean":"12345678901234567892"}}';
  const shop = site({ "/item": json(record), "/api": json("{}") });
  const { data } = await shop.call(shop.skill({ path: "/item" }));
  await shop.call(
    shop.skill({ method: "PUT" }, body({ name: "id" }, { name: "id_str" }, { name: "meta", type: "object" })),
    data,
  );
  await shop.call(shop.skill({ method: "PUT" }, body({ name: "id", type: "string" })), { id: data.id });
  expect(shop.to("/api").map((request) => request.body)).toEqual([record, '{"id":"9007199254740993"}']);
});

test("masked text is never written, unless it is the site's own", async () => {
  const shop = site({ "/item": json('{"text":"Our [secret] recipe"}'), "/api": json("{}") });
  const write = shop.skill({ method: "PUT" }, body({ name: "text" }));
  await shop.call(shop.skill({ path: "/item" }));
  await expect(shop.call(write, { text: ["Contact [secret] for returns"] })).rejects.toThrow("Not sent");
  await shop.call(write, { text: "Our [secret] recipe, improved" });
  expect(shop.to("/api")).toHaveLength(1);
});

test("a site's refusal is masked before it is shortened", async () => {
  const words = `Key plainwordkey refused. ${"Sorry. ".repeat(35)} eyJhbGciOiJIUzI1NiJ9.${"a".repeat(99)}.b`;
  const shop = site({ "/api": () => Response.json({ message: words }, { status: 400 }) });
  const { message } = await shop.call(shop.skill({ path: "/api?api_key=plainwordkey" }));
  expect(message).toMatch(/^HTTP 400: Key \[secret\] refused.* \[secret\]$/);
});

test("a call with a key carries none of the storefront's cookies", async () => {
  const shop = site({ "/": () => html("<script>document.cookie = 'csrftoken=cart'</script>"), "/api": json("{}") });
  Object.assign(world.env, { PINCER_SECRET_KEY: "the-key", PINCER_SECRET_KEY_HOST: new URL(shop.url).hostname });
  const keyed = shop.skill({ method: "POST", auth: { "X-Key": { secret: "KEY" } } });
  await shop.call(shop.skill({ method: "POST" }));
  await shop.call(keyed);
  await shop.call(keyed, {}, { once: true });
  const carried = shop.to("/api").map(({ headers }) => headers.get("cookie") ?? headers.get("x-csrftoken"));
  expect(carried).toEqual(["csrftoken=cart", null, null]);
});

test.each([
  ["; charset=gbk", Buffer.from("22d5cac5f122", "hex")],
  ["", Buffer.from('\ufeff"帐篷"', "utf16le")],
  ["", Buffer.from('\ufeff"帐篷"')],
  ["; charset=utf8mb4", Buffer.from('"帐篷"')],
])("a reply is read by its stated encoding (%s), its byte-order mark, or as UTF-8", async (charset, bytes) => {
  const shop = site({
    "/api": () => new Response(bytes, { headers: { "content-type": `application/json${charset}` } }),
  });
  expect((await shop.call(shop.skill())).data).toBe("帐篷");
});

test("a learned parameter does not take a long integer for text", () => {
  expect([shapeOf(["9007199254740993"]), shapeOf(["42"])]).toEqual([{}, { type: "string" }]);
});
