import type { Browser, ConnectOptions, Page } from "puppeteer-core";
import { PincerError } from "../../errors.ts";

/** There is no browser just now. The next call tries again. */
export class BrowserLostError extends PincerError {}

/** An open connection to a browser, which looks the same in each of the three modes. */
export interface Link {
  browser: Browser;
  /** Pincer started this browser, so it also closes it when it is long unused. */
  owned: boolean;
  /** The person is known to have its window in front of them. A Chrome reached by its address may be anywhere. */
  onScreen: boolean;
  /** Where no person can bring a tab to the front: the tabs that were open before any of Pincer's. */
  firstTabs?: string[];
  /** The tabs that a person has shared. */
  lent(): Promise<Page[]>;
  /** Closes an owned browser, and lets go of any other. */
  end(): Promise<void>;
}

/**
 * Options for every mode. No window is resized, and no event is sent that nobody asked for: network events slow a job
 * by a third.
 */
export const PUPPETEER_OPTIONS = {
  defaultViewport: null,
  networkEnabled: false,
  issuesEnabled: false,
} as const satisfies ConnectOptions;
