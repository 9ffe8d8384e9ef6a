import type { Page } from "puppeteer-core";

export const PASSWORD = "pincer-test";

/** A real back office with rows of its own, as the learning tests use it. */
export interface BackOffice {
  url: string;
  /** The address of the list. */
  list: string;
  logIn(page: Page): Promise<void>;
  logOut(page: Page): Promise<void>;
  /** Each record as the database holds it, with what belongs to it in other tables, by its key. */
  records(): Promise<Record<string, any>>;
  stop(): Promise<void>;
}

/** Clicks, and waits for the page that this loads. */
export async function follow(page: Page, selector: string) {
  await Promise.all([page.waitForNavigation(), page.locator(selector).click()]);
}

export const byId = (rows: any[]) => Object.fromEntries(rows.map((row) => [row.id, row]));
