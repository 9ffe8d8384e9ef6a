import { join } from "node:path";
import { Hono } from "hono";
import { productsApi } from "./api.ts";
import type { Catalogue } from "./catalogue.ts";
import { adminPage, loginPage } from "./pages.ts";
import type { Sessions } from "./sessions.ts";

/** How to sign in. The shop listens on loopback and holds only made-up products, so the password is no secret. */
export const SHOP_LOGIN = {
  path: "/login",
  email: "owner@shop.example",
  password: "sample-shop",
  selectors: { email: "#email", password: "#password", submit: "#sign-in" },
  landing: "/admin",
} as const;

const asset = (name: string): Response => new Response(Bun.file(join(import.meta.dir, "assets", name)));

export function shopApp(catalogue: Catalogue, sessions: Sessions): Hono {
  return new Hono()
    .get("/", (c) => c.redirect(SHOP_LOGIN.landing))
    .get("/assets/shop.css", () => asset("shop.css"))
    .get("/assets/admin.js", () => asset("admin.js"))
    .get(SHOP_LOGIN.path, (c) => c.html(loginPage()))
    .post(SHOP_LOGIN.path, async (c) => {
      const { email, password } = await c.req.parseBody();
      if (email !== SHOP_LOGIN.email || password !== SHOP_LOGIN.password) {
        return c.html(loginPage("The email or password is wrong."), 401);
      }
      c.header("Set-Cookie", sessions.open(c.req.url));
      return c.redirect(SHOP_LOGIN.landing, 303);
    })
    .post("/logout", (c) => {
      const session = sessions.of(c);
      if (session) sessions.close(session);
      return c.redirect(SHOP_LOGIN.path, 303);
    })
    .get(SHOP_LOGIN.landing, (c) => {
      const session = sessions.of(c);
      if (!session) return c.redirect(SHOP_LOGIN.path);
      c.header("Cache-Control", "no-store");
      return c.html(adminPage(catalogue.list(), session.csrfToken));
    })
    .route("/admin/api/products", productsApi(catalogue, sessions));
}
