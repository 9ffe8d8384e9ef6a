import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import type { Browser, Page } from "puppeteer-core";
import { InputError } from "../../errors.ts";
import { judge, type Rules } from "./rules.ts";
import { Watch } from "./watch.ts";

interface Options {
  allowHosts: () => string[];
  ownPorts: () => number[];
  publicUrl?: string;
  /** The IP addresses of a name; none if it is unknown. */
  resolve?: (host: string) => Promise<string[]>;
}

/** Keeps the tabs that chat drives away from private addresses, and from the gateway itself. */
export class AddressGuard {
  readonly #watches = new WeakMap<Browser, Promise<Watch>>();
  readonly #protected = new WeakMap<Page, Promise<void>>();
  readonly #refusals = new WeakMap<Page, string>();

  constructor(private readonly options: Options) {}

  async check(url: string): Promise<void> {
    const refusal = await this.#refusalOf(url);
    if (refusal) throw new InputError(refusal);
  }

  /** Refuses what it can without DNS. A look-up tells a name's owner the name, so an unapproved address gets none. */
  checkSpelling(url: string): void {
    const verdict = judge(url, this.#rules());
    if (verdict.kind === "refused") throw new InputError(verdict.message);
  }

  /** From now on, each document that the page, its frames or its pop-ups ask for is checked before the request leaves. */
  protect(page: Page): Promise<void> {
    const protecting = this.#protected.get(page) ?? this.#protect(page);
    this.#protected.set(page, protecting);
    return protecting;
  }

  /** Why a navigation of the page or of one of its pop-ups was stopped, if one was since the last call. */
  refusal(page: Page): string | undefined {
    const message = this.#refusals.get(page);
    this.#refusals.delete(page);
    return message;
  }

  async #protect(page: Page): Promise<void> {
    const browser = page.browser();
    const watch = this.#watches.get(browser) ?? Watch.start(browser, (url) => this.#refusalOf(url));
    this.#watches.set(browser, watch);
    await (await watch).add(page, (message) => this.#refusals.set(page, message));
  }

  #rules(): Rules {
    const { allowHosts, ownPorts, publicUrl } = this.options;
    return { allowHosts: allowHosts(), ownPorts: ownPorts(), ownAddresses: ownAddresses(), publicUrl };
  }

  async #refusalOf(url: string): Promise<string | undefined> {
    const { resolve = resolveName } = this.options;
    const rules = this.#rules();
    let verdict = judge(url, rules);
    if (verdict.kind === "resolve") verdict = judge(url, rules, await resolve(verdict.host));
    return verdict.kind === "refused" ? verdict.message : undefined;
  }
}

async function resolveName(host: string): Promise<string[]> {
  const found = await lookup(host, { all: true }).catch(() => []);
  return found.map(({ address }) => address);
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
}
