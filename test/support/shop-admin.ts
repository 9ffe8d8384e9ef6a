import type { Page } from "puppeteer-core";
import type { Product } from "../../src/demo/shop/index.ts";

/** In the sample shop's admin page: filters the list, and edits the first backpack. */
export async function editOneProduct(tab: Page, fields: Record<string, string>) {
  await tab.waitForSelector("tbody tr");
  await tab.select("[name=tag]", "backpack");
  await tab.waitForSelector("#range::-p-text(of 20)");
  await tab.locator("[aria-label='Edit BAC-00001']").click();
  for (const [name, value] of Object.entries(fields)) await tab.locator(`#editor [name=${name}]`).fill(value);
  await tab.click("#save");
  await tab.waitForSelector("dialog", { hidden: true });
}

export const unstamped = (products: Product[]) => products.map((product) => ({ ...product, updatedAt: "" }));

/** The products, with 10 more of each tent. */
export const withMoreTents = (products: Product[]) =>
  unstamped(products).map((product) => ({
    ...product,
    stock: product.stock + (product.tags.includes("tent") ? 10 : 0),
  }));
