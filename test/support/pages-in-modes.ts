import { afterAll, beforeAll, describe } from "bun:test";
import { MODE, MODES, type Mode } from "./browser.ts";
import { type TestPages, testPages } from "./pages.ts";

/** Declares the same tests for each mode, with one browser each. `pages` is filled in before the first test. */
export function inEachMode(declare: (pages: TestPages, mode: Mode) => void) {
  describe.each(process.env.PINCER_TEST_MODE ? [MODE] : MODES)("%s", (mode) => {
    const pages = {} as TestPages;
    beforeAll(async () => void Object.assign(pages, await testPages(mode)), 120_000);
    afterAll(() => pages.close(), 60_000);
    declare(pages, mode);
  });
}
