import type { Hono } from "hono";
import { isTrustworthy } from "../browser/live/index.ts";
import { ConsoleAccess, consoleRoutes, LINK_LIFE } from "../console/index.ts";
import type { ConsoleParts } from "../console/parts.ts";
import { PincerError } from "../errors.ts";
import type { Lifetime } from "./lifetime.ts";
import type { Parts } from "./parts.ts";

type WebConsoleParts = Omit<ConsoleParts, "markdownSpans" | "passive" | "stopping"> &
  Pick<Parts, "token" | "settings" | "listener">;

/** The web console's place in the gateway. Its pages load at the first request that has a session. */
export class WebConsole {
  readonly routes: Hono;
  readonly #access: ConsoleAccess;

  constructor(
    private readonly parts: WebConsoleParts,
    private readonly lifetime: Lifetime,
  ) {
    this.#access = new ConsoleAccess(parts);
    this.routes = consoleRoutes({
      access: this.#access,
      home: parts.home.root,
      language: parts.locales.forAll,
      onUse: () => this.#keepGateway(),
      onSignOut: () => this.closeLiveViews(),
      loadLinkedPlans: async () => (await import("../console/jobs/linked-plan.tsx")).linkedPlanRoutes(parts),
      async load() {
        const { createApp } = await import("../console/app.tsx");
        const { markdownSpans } = await import("../channels/markdown.ts");
        return createApp({ ...parts, markdownSpans, passive: lifetime.passive, stopping: lifetime.signal });
      },
    });
  }

  /** A new sign-in link. The public address leads to where `serve` listens, so a passive gateway gives its own. */
  link({ local }: { local: boolean }): string {
    const { settings, listener } = this.parts;
    const addresses = [local || this.lifetime.passive ? undefined : settings.server.publicUrl, listener.url];
    const address = addresses.find((url) => url && isTrustworthy(new URL(url)));
    if (!address) {
      throw new PincerError(
        `A session would cross the network unencrypted at ${listener.url}. Set PINCER_PUBLIC_URL to an https:// address, and run pincer serve.`,
      );
    }
    this.#keepGateway();
    return new URL(`/#${this.#access.newCode()}`, address).href;
  }

  /** A live view can use every login of a profile, so it must not outlast the session that opened it. */
  closeLiveViews(): Promise<void> {
    return this.parts.logins.close(({ person }) => person.startsWith("web:"));
  }

  /** Keeps a passive gateway running for as long as a sign-in link lasts. An open page asks more often than that. */
  #keepGateway(): void {
    this.lifetime.touch(LINK_LIFE);
  }
}
