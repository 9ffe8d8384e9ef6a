import { join } from "node:path";
import { type Browsers, DEFAULT_PROFILE } from "../browser/connection/index.ts";
import { type Session, upload } from "../cli/session.ts";
import { SHOP_LOGIN } from "./shop/index.ts";

const TOOLKIT = join(import.meta.dir, "../../skills/sample-shop.json");

/** Logs the browser in to the sample shop at this address, and installs its toolkit. */
export async function connectShop(session: Session, browsers: Browsers, url: string): Promise<void> {
  const { path, selectors, email, password } = SHOP_LOGIN;
  await using page = await browsers.newPage(DEFAULT_PROFILE);
  await page.goto(url + path);
  await page.locator(selectors.email).fill(email);
  await page.locator(selectors.password).fill(password);
  await Promise.all([page.waitForNavigation(), page.click(selectors.submit)]);
  await session.call("library.import", { ...upload(TOOLKIT), baseUrl: url });
}
