import { setTimeout as delay } from "node:timers/promises";
import type { Page, Target } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import { type Link, PUPPETEER_OPTIONS } from "../connection/link.ts";
import type { Extension } from "./extension.ts";
import { RelayedBrowser } from "./relayed-browser.ts";

const TIME_TO_ANSWER = 5 * SECOND;

/**
 * Puts puppeteer on top of a connected extension. Ending the link closes the socket, and the extension makes a new one.
 */
export async function linkThrough(extension: Extension): Promise<Link> {
  const { connect } = await import("puppeteer-core");
  const relayed = new RelayedBrowser(extension);
  const browser = await connect({ ...PUPPETEER_OPTIONS, transport: relayed.board });

  /**
   * A shared tab's page. There is none while it shows something that an extension may not touch, or a dialog, which
   * holds every command.
   */
  async function pageIfShared(target: Target): Promise<Page | null> {
    const session = await target.createCDPSession();
    const { targetId } = (await session.send("Target.getTargetInfo")).targetInfo;
    await session.detach();
    if (!extension.tabs.get(targetId)?.shared) return null;
    await relayed.tabs.get(targetId)?.attach();
    return Promise.race([target.page(), delay(TIME_TO_ANSWER, null, { ref: false })]);
  }

  async function lent(): Promise<Page[]> {
    const targets = browser.targets().filter((target) => target.type() === "page");
    const pages = await Promise.all(targets.map((target) => pageIfShared(target).catch(() => null)));
    return pages.filter((page) => page !== null);
  }

  return { browser, owned: false, onScreen: true, lent, end: () => browser.disconnect() };
}
