import { afterAll, expect, test } from "bun:test";
import { SHOP_LOGIN } from "../../src/demo/shop/index.ts";
import { startTestShop } from "../support/shop.ts";

const shop = startTestShop({ products: 1000 });
afterAll(() => shop.stop());

const postLogin = (password: string) =>
  fetch(shop.url + SHOP_LOGIN.path, {
    method: "POST",
    body: new URLSearchParams({ email: SHOP_LOGIN.email, password }),
    redirect: "manual",
  });

async function signIn() {
  const cookie = (await postLogin(SHOP_LOGIN.password)).headers.get("set-cookie")!.split(";")[0]!;
  const page = await (await fetch(`${shop.url}/admin`, { headers: { cookie } })).text();
  const csrf = page.match(/name="csrf-token" content="(.+?)"/)![1]!;
  return (path: string, method = "GET", body?: object, token = csrf) =>
    fetch(`${shop.url}/admin/api/products${path}`, {
      method,
      headers: { cookie, "X-CSRF-Token": token },
      body: JSON.stringify(body),
    });
}

test("only the right password opens a session, in a cookie that scripts cannot read", async () => {
  expect((await postLogin("wrong")).headers.has("set-cookie")).toBe(false);
  expect((await postLogin(SHOP_LOGIN.password)).headers.get("set-cookie")).toContain("HttpOnly");
});

test("the API answers 401 once the session has ended", async () => {
  const api = await signIn();
  expect((await api("")).status).toBe(200);
  shop.logOutEveryone();
  expect((await api("")).status).toBe(401);
});

test("a listing caps its page silently and counts all that match", async () => {
  const api = await signIn();
  const first = await (await api("?tag=backpack&limit=500")).json();
  const second = await (await api("?tag=backpack&limit=500&page=2")).json();
  expect([first.count, first.products.length, second.products.length]).toEqual([143, 100, 43]);
});

test("a write needs the CSRF token and valid values, and then comes first among recent changes", async () => {
  const api = await signIn();
  expect((await api("/9", "PATCH", { stock: 1 }, "wrong")).status).toBe(403);
  expect(await (await api("/9", "PATCH", { stock: -1 })).json()).toEqual({
    errors: [{ message: "stock cannot be negative" }],
  });
  await api("/9", "PATCH", { stock: 77, startsAt: "2027-02-17" });
  const { products } = await (await api("?sort=updated")).json();
  expect(products[0]).toMatchObject({ id: 9, stock: 77, sale: { startsAt: "2027-02-17" } });
  expect(shop.writes).toEqual([{ method: "PATCH", id: 9, body: { stock: 77, startsAt: "2027-02-17" } }]);
});
