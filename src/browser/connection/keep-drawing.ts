import type { Page } from "puppeteer-core";

const NEXT_TO_NOTHING = { format: "jpeg", maxWidth: 16, maxHeight: 16, everyNthFrame: 1_000_000 } as const;

/**
 * Chrome stops drawing a tab that is behind another, and in time freezes it: clicks and screenshots then hang. A tab
 * keeps running while it believes that it has the focus, and is drawn while it is filmed, even at a size of nothing.
 */
export async function keepDrawing(page: Page): Promise<void> {
  const session = await page.createCDPSession();
  const film = (): Promise<void> => session.send("Page.startScreencast", NEXT_TO_NOTHING);
  // A pop-up that is between two documents cannot be filmed yet.
  const filmLater = (): unknown => page.once("domcontentloaded", () => film().catch(() => {}));
  await Promise.all([session.send("Emulation.setFocusEmulationEnabled", { enabled: true }), film().catch(filmLater)]);
}
