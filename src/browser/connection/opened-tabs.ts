import { and, eq } from "drizzle-orm";
import type { CDPSession, Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import type { Db } from "../../db/index.ts";
import { openedTabs } from "../../db/schema/browser.ts";

const BRIEFLY = { timeout: 5 * SECOND };

/** The record of the tabs that Pincer opened in one profile. No other tab is ever closed. */
export class OpenedTabs {
  constructor(
    private readonly db: Db,
    private readonly profile: string,
  ) {}

  async record(page: Page): Promise<void> {
    const session = await page.createCDPSession();
    const { targetInfo } = await session.send("Target.getTargetInfo");
    await session.detach();
    const target = targetInfo.targetId;
    this.db.insert(openedTabs).values({ profile: this.profile, target }).onConflictDoNothing().run();
    page.once("close", () => {
      // A lost connection leaves the tab open, to be closed at the next one.
      if (page.browser().connected) this.#forget(target);
    });
  }

  async closeAll(browser: CDPSession): Promise<void> {
    const rows = this.db.select().from(openedTabs).where(eq(openedTabs.profile, this.profile)).all();
    if (rows.length === 0) return;
    const { targetInfos } = await browser.send("Target.getTargets", {}, BRIEFLY);
    const open = targetInfos.filter(({ type }) => type === "page").map(({ targetId }) => targetId);
    // A tab that a silent browser did not close stays on record, for the next connection.
    const close = async ({ target }: { target: string }): Promise<void> => {
      if (open.includes(target)) await browser.send("Target.closeTarget", { targetId: target }, BRIEFLY);
      this.#forget(target);
    };
    await Promise.allSettled(rows.map(close));
  }

  #forget(target: string): void {
    this.db
      .delete(openedTabs)
      .where(and(eq(openedTabs.profile, this.profile), eq(openedTabs.target, target)))
      .run();
  }
}
