import { afterAll, describe, expect, test } from "bun:test";
import { testBrowsers } from "../../support/browser.ts";

const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Promise<Response>(() => {}) });
afterAll(() => void server.stop(true));

/** Unfilmed behind another, a tab gets a few frames and then one a second at best, so this would outlast the test. */
function drawFrames(count: number) {
  return new Promise((resolve) => {
    const draw = (drawn: number) => {
      document.body.style.background = `rgb(${drawn} 0 0)`;
      if (drawn === count) resolve(drawn);
      else requestAnimationFrame(() => draw(drawn + 1));
    };
    draw(0);
  });
}

describe.each(["lazy_local", "direct_cdp"] as const)("%s", (mode) => {
  test("a tab that was alone is still drawn behind another tab, and behind a pop-up that never loads", async () => {
    const { browsers, close } = await testBrowsers({ mode });
    await using _ = { [Symbol.asyncDispose]: close };
    const first = await browsers.newPage("default");
    const second = await browsers.newPage("default");
    expect(await first.evaluate(drawFrames, 90)).toBe(90);
    await Promise.all([first.close(), second.close()]);

    const opener = await browsers.newPage("default");
    await opener.evaluate((url) => void open(url, "_blank", "noopener"), server.url.href);
    expect(await opener.evaluate(drawFrames, 90)).toBe(90);
  }, 60_000);
});
