import puppeteer, { type Page } from "puppeteer-core";
import { until } from "./basics.ts";
import { startChromium } from "./chromium.ts";
import { ModelServer } from "./model.ts";
import { Pincer } from "./pincer.ts";
import { startTestShop } from "./shop.ts";

export const DESKTOP = { width: 1200, height: 800 };
export const PHONE = { width: 390, height: 780, isMobile: true, hasTouch: true };

/** Trades a sign-in link for its cookie, as the sign-in page does. */
export function trade(link: string) {
  const { origin, hash } = new URL(link);
  return fetch(`${origin}/`, { method: "POST", body: hash.slice(1), headers: { origin } });
}

/** The console over plain HTTP, with a session. */
export async function httpSession(link: string) {
  const { origin } = new URL(link);
  const cookie = (await trade(link)).headers.get("set-cookie")!.split(";")[0];
  const get = (path: string, headers = {}) =>
    fetch(origin + path, { headers: { cookie, ...headers }, redirect: "manual" });
  const post = (path: string, fields: Record<string, string> = {}, headers: Record<string, string> = { origin }) =>
    fetch(origin + path, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers: { cookie, ...headers },
      redirect: "manual",
    });
  return { cookie, get, post };
}

/** A person at the console, in a real browser of their own. */
class ConsoleUser {
  /** Script errors, breaches of the content policy, and requests to other origins. A sound console leaves none. */
  readonly faults: string[] = [];
  readonly questions: string[] = [];

  private constructor(
    readonly page: Page,
    readonly origin: string,
    readonly stop: () => Promise<void>,
  ) {
    page.setDefaultTimeout(45_000);
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (line) => /Content Security Policy/i.test(line.text()) && this.faults.push(line.text()));
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && new URL(request.url()).origin !== origin) this.faults.push(request.url());
    });
    page.on("dialog", (dialog) => {
      this.questions.push(dialog.message() || dialog.type());
      return dialog.accept();
    });
  }

  static async signIn(link: string) {
    const chromium = await startChromium();
    const browser = await puppeteer.connect({ browserWSEndpoint: chromium.socketUrl, defaultViewport: DESKTOP });
    const user = new ConsoleUser(await browser.newPage(), new URL(link).origin, chromium.stop);
    await user.enter(link);
    return user;
  }

  /** Follows a sign-in link to a freshly loaded chat. */
  async enter(link: string) {
    await this.page.goto(link);
    await this.page.waitForSelector("#composer textarea:focus");
  }

  async open(path: string) {
    await this.page.goto(`${this.origin}/console/${path}`);
  }

  texts(selector: string) {
    return this.page.$$eval(selector, (all) =>
      // biome-ignore lint/performance/useDomNodeTextContent: only what is in sight counts
      all.map((element) => (element as HTMLElement).innerText.replace(/\s+/g, " ").trim()),
    );
  }

  /** Waits until the page shows this, and gives the text of the last element that does. */
  sees(text: string, selector = "body") {
    const find = async () => (await this.texts(selector).catch(() => [])).findLast((shown) => shown.includes(text));
    return until(find, `"${text}" in ${selector}`).catch(async (error) => {
      throw new Error(`${error.message}. The page shows: ${(await this.texts("body"))[0].slice(-1500)}`);
    }) as Promise<string>;
  }

  /** Clicks the last button or link in sight whose text begins so. */
  async click(label: string, within = "body") {
    const target = await this.page.waitForFunction(
      (label, within) =>
        [...document.querySelectorAll<HTMLElement>(`${within} :is(button, a, summary)`)].findLast(
          (element) => element.checkVisibility() && element.textContent.trim().startsWith(label),
        ),
      { polling: 30 },
      label,
      within,
    );
    await target.evaluate((element) => element!.scrollIntoView({ block: "center" }));
    await (target.asElement() as any).click();
  }

  /** Clicks what leads to another page. */
  async follow(label: string, within?: string) {
    await Promise.all([this.page.waitForNavigation(), this.click(label, within)]);
  }

  async fill(name: string, text: string) {
    await this.page.$eval(`[name="${name}"]`, (field: any) => {
      field.focus();
      field.select();
    });
    await this.page.keyboard.sendCharacter(text);
  }

  value(name: string) {
    return this.page.$eval(`:is(input:not([type=hidden]), textarea)[name="${name}"]`, (field: any) => field.value);
  }

  async say(text: string) {
    await this.page.focus("#composer textarea");
    await this.page.keyboard.sendCharacter(text);
    await this.click("Send");
    await this.page.waitForFunction(() => !document.querySelector<HTMLTextAreaElement>("#composer textarea")!.value);
  }
}

/** For a file of tests: the sample shop, a scripted model, `pincer serve` logged in to the shop, and a person. */
export async function startConsole(products: number) {
  await using steps = new AsyncDisposableStack();
  const shop = steps.adopt(startTestShop({ products }), (started) => started.stop());
  const model = steps.adopt(new ModelServer(), (server) => server.stop());
  const pincer = steps.use(new Pincer(model.env));
  await pincer.serve();
  await pincer.use(shop);
  const link = async () => (await pincer.client()).call("console.link", {});
  const user = steps.adopt(await ConsoleUser.signIn(await link()), (person) => person.stop());
  const running = steps.move();
  return { shop, model, pincer, user, link, stop: () => running.disposeAsync() };
}

export type TestConsole = Awaited<ReturnType<typeof startConsole>>;

/** Would run, load or break the page, were it taken for markup. */
export const MARKUP = `</td></textarea><img src=x onerror="alert(1)"><b>"bold" & 'bad'</b>`;
