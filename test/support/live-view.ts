import type { Page } from "puppeteer-core";
import { until } from "./basics.ts";

export const PHONE = { width: 390, height: 760, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** A person at the live view. They see only its picture; the test looks into `tab` to learn where to point. */
export class Viewer {
  constructor(readonly page: Page) {}

  text(selector: string) {
    return this.page.$eval(selector, (element) => element.textContent ?? "");
  }

  async open(link: string) {
    await this.page.goto(link);
    await this.page.click("#open");
  }

  /** Waits until the picture is of `tab`, laid out for this screen, and as it is now. */
  async sees(tab: Page) {
    await until(async () => {
      const stage = await this.page.$eval("#stage", (element) => [element.clientWidth, element.clientHeight]);
      const shown = await this.page.$eval("#picture", (image) => [image.clientWidth, image.clientHeight]);
      const ready = await tab.evaluate(() => document.readyState === "complete").catch(() => false);
      return ready && `${stage}` === `${shown}` && (await this.text("#host")) === new URL(tab.url()).host;
    }, "the tab's picture");
    await tab.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  }

  async placeOf(tab: Page, selector: string) {
    await tab.waitForSelector(selector);
    await this.sees(tab);
    const { x, y } = await tab.$eval(selector, (element) => {
      const box = element.getBoundingClientRect();
      const view = window.visualViewport!;
      return {
        x: (box.x + box.width / 2 - view.offsetLeft) / view.width,
        y: (box.y + box.height / 2 - view.offsetTop) / view.height,
      };
    });
    const picture = (await (await this.page.$("#picture"))!.boundingBox())!;
    return [picture.x + x * picture.width, picture.y + y * picture.height] as const;
  }

  /** Taps on a phone, and clicks on any other screen. */
  async tap(tab: Page, selector: string) {
    const place = await this.placeOf(tab, selector);
    await (this.page.viewport()?.hasTouch ? this.page.touchscreen.tap(...place) : this.page.mouse.click(...place));
  }

  /** Taps a field until it has the focus and the keyboard is up. A page that still glides takes a tap only to stop. */
  async focus(tab: Page, selector: string) {
    const hasFocus = () => tab.$eval(selector, (element) => element === document.activeElement);
    await until(async () => {
      await this.tap(tab, selector);
      if (!(await this.page.evaluate(() => document.activeElement?.id === "keys"))) return false;
      return until(hasFocus, "the focus", 3000).catch(() => false);
    }, `a tap to focus ${selector}`);
  }
}
