import { expect, test } from "bun:test";
import { frameIdOf } from "../../../src/browser/page/index.ts";
import { until } from "../../support/basics.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";
import { startTestShop } from "../../support/shop.ts";

inEachMode((pages) => {
  /** As another extension's content script would: it listens to elements from a world of its own. */
  async function listenFromAnotherWorld() {
    const { client, page } = pages.set.peek()!;
    const world = await client.send("Page.createIsolatedWorld", { frameId: frameIdOf(page.mainFrame()) });
    const expression = `for (const part of document.querySelectorAll("td, input, form")) part.addEventListener("keyup", () => {})`;
    await client.send("Runtime.evaluate", { expression, contextId: world.executionContextId });
  }

  test("prices are edited in the sample shop's own page, again and again", async () => {
    await using cleanUp = new AsyncDisposableStack();
    const shop = cleanUp.adopt(startTestShop({ products: 140 }), (one) => one.stop());
    await pages.text("navigate", { url: shop.loginUrl });
    for (const round of [1, 2, 3, 4]) {
      await pages.text("click", { selector: "tbody tr:first-child button" });
      await pages.text("type", { selector: "#editor [name=price]", text: `1${round}` });
      await pages.text("click", { selector: "#save" });
      await until(() => shop.writes.length === round);
      await pages.text("wait_for", { selector: "#save", gone: true, time: 30 });
      await pages.text("wait_for", { text: `1${round}.00`, time: 30 });
      if (round > 1) await listenFromAnotherWorld();
    }
    expect(new Set(shop.writes.map(({ body }) => body.price)).size).toBe(4);
  });
});
