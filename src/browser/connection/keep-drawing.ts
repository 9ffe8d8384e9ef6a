import type { Browser, CDPSession, Page, Protocol } from "puppeteer-core";

const TINY_SCREENCAST = { format: "jpeg", maxWidth: 16, maxHeight: 16, everyNthFrame: 1_000_000 } as const;

/** The tabs that a headless browser has as Pincer connects. Undefined where a person could switch tabs unseen. */
export async function firstTabsOf(browser: Browser): Promise<string[] | undefined> {
  if (!(await browser.userAgent()).includes("HeadlessChrome")) return undefined;
  const session = await browser.target().createCDPSession();
  const { targetInfos } = await session.send("Target.getTargets");
  await session.detach();
  return targetInfos.map(({ targetId }) => targetId);
}

/**
 * Chrome stops drawing a tab that is behind another, and in time freezes it: clicks and screenshots then hang. A tab
 * keeps running while it believes that it has the focus, and is drawn while it has a screencast, however small.
 * A screencast slows each action, so a tab with only blank `firstTabs` behind it gets one only when another tab opens.
 */
export async function keepDrawing(page: Page, firstTabs?: string[]): Promise<void> {
  const session = await page.createCDPSession();
  const start = (): Promise<void> => session.send("Page.startScreencast", TINY_SCREENCAST);
  // A tab that is between two documents cannot have a screencast yet.
  const startScreencast = (): Promise<unknown> =>
    start().catch(() => page.once("domcontentloaded", () => start().catch(() => {})));
  await Promise.all([
    session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    firstTabs ? onceNotAlone(page, session, firstTabs, startScreencast) : startScreencast(),
  ]);
}

async function onceNotAlone(page: Page, session: CDPSession, firstTabs: string[], listener: () => unknown) {
  // Puppeteer tells of a new tab only once it has an address, but it is in front before that.
  const browser = session.connection();
  if (!browser) return listener();
  const own = (await session.send("Target.getTargetInfo")).targetInfo.targetId;
  const isOther = ({ type, targetId, url }: Protocol.Target.TargetInfo): boolean =>
    type === "page" && targetId !== own && !(url === "about:blank" && firstTabs.includes(targetId));
  let watching = true;
  const stop = (): void => {
    watching = false;
    browser.off("Target.targetCreated", notice).off("Target.targetInfoChanged", notice);
  };
  const notice = ({ targetInfo }: Protocol.Target.TargetCreatedEvent): void => {
    if (!watching || !isOther(targetInfo)) return;
    stop();
    listener();
  };
  browser.on("Target.targetCreated", notice).on("Target.targetInfoChanged", notice);
  page.once("close", stop);
  for (const targetInfo of (await browser.send("Target.getTargets")).targetInfos) notice({ targetInfo });
}
