import type { Browser } from "puppeteer-core";
import { type Clock, DAY, SECOND } from "../../clock.ts";
import type { Home } from "../../config/home.ts";
import type { Log } from "../../config/log.ts";
import type { Browsers } from "../connection/index.ts";
import type { AddressGuard } from "../guard/index.ts";
import { bundleInside } from "../page/index.ts";
import { DownloadFolder } from "./downloads.ts";
import type { Limits } from "./tab.ts";
import { TabSet } from "./tab-set.ts";

const LIMITS: Limits = { element: 5 * SECOND, action: 15 * SECOND, navigation: 30 * SECOND };
/** How long unused tabs stay open: as long as an approval may wait for its page. */
const KEPT_UNUSED = DAY;

interface Parts {
  browsers: Browsers;
  guard: AddressGuard;
  home: Home;
  clock: Clock;
  log: Log;
  limits?: Partial<Limits>;
}

interface Conversation {
  sets: Map<string, TabSet>;
  lastRef: number;
}

/** Every conversation's tabs. */
export class Tabs {
  readonly #conversations = new Map<string, Conversation>();
  readonly #folders = new WeakMap<Browser, DownloadFolder>();
  #source?: Promise<string>;

  constructor(private readonly parts: Parts) {}

  /** Gives a conversation's tabs in a profile, and opens none. Only the `pincer browser` commands go unguarded. */
  of(name: string, profile: string, { guarded }: { guarded: boolean }): TabSet {
    const conversation = this.#conversations.get(name) ?? { sets: new Map<string, TabSet>(), lastRef: 0 };
    this.#conversations.set(name, conversation);
    const key = keyOf(profile, guarded);
    const set =
      conversation.sets.get(key) ??
      new TabSet({
        ...this.parts,
        profile,
        guard: guarded ? this.parts.guard : undefined,
        limits: { ...LIMITS, ...this.parts.limits },
        nextRef: () => ++conversation.lastRef,
        source: () => (this.#source ??= bundleInside()),
        folderOf: (browser) => this.#folderOf(browser),
      });
    conversation.sets.set(key, set);
    return set;
  }

  /** The address of a conversation's current tab. Asking never starts a browser. */
  currentUrl(conversation: string, profile: string): string | undefined {
    const sets = this.#conversations.get(conversation)?.sets;
    const url = (sets?.get(keyOf(profile, true)) ?? sets?.get(keyOf(profile, false)))?.peek()?.url();
    return url === "about:blank" ? undefined : url;
  }

  /** Closes a conversation's tabs. Its refs go on counting, so that an old ref can never name a new element. */
  async close(conversation: string): Promise<void> {
    const sets = [...(this.#conversations.get(conversation)?.sets.values() ?? [])];
    await Promise.all(sets.map((set) => set.closeAll()));
  }

  /** Closes the tabs of conversations that have long been silent. */
  async sweep(): Promise<void> {
    const before = this.parts.clock.now() - KEPT_UNUSED;
    for (const { sets } of this.#conversations.values()) {
      for (const [key, set] of sets) {
        if (set.lastUsed >= before) continue;
        sets.delete(key);
        await set.closeAll();
      }
    }
  }

  #folderOf(browser: Browser): DownloadFolder {
    const folder = this.#folders.get(browser) ?? new DownloadFolder(browser, this.parts);
    this.#folders.set(browser, folder);
    return folder;
  }
}

function keyOf(profile: string, guarded: boolean): string {
  return `${guarded} ${profile}`;
}
