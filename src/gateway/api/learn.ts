import { z } from "zod";
import { HOW_TO_SHOW, linkTo, watchTab } from "../../chat/watched-tab.ts";
import { messageOf } from "../../errors.ts";
import { procedure } from "../../http/procedures.ts";
import type { Parts } from "../parts.ts";
import { CLI, cliCaller, nothing, profile } from "./shared.ts";

export function learnProcedures(
  parts: Pick<Parts, "learner" | "logins" | "dispatcher" | "browsers" | "tabs" | "guard">,
) {
  const { learner, logins, dispatcher } = parts;
  let tappedDone = Promise.withResolvers<"done">();
  return {
    "learn.start": procedure(z.object({ address: z.string().optional(), profile }), async (asked, signal) => {
      const caller = cliCaller(parts, asked.profile);
      const watch = await watchTab(parts, caller, { address: asked.address, guarded: false, signal });
      const started = { url: watch.page.url(), steps: HOW_TO_SHOW, link: undefined, whyNoLink: undefined };
      tappedDone = Promise.withResolvers();
      const { resolve } = tappedDone;
      if (parts.browsers.isOnScreen(watch.profile)) return started;
      // The `pincer browser` commands reach the tab without a link.
      try {
        await parts.guard.check(started.url);
        return { ...started, link: await linkTo(logins, watch, caller, () => resolve("done")) };
      } catch (error) {
        return { ...started, whyNoLink: messageOf(error) };
      }
    }),
    /** Answers when the person taps Done in the live view, or the watch ends. */
    "learn.wait": procedure(nothing, async (_, signal) => {
      const left = new Promise<"cancelled">((resolve) => signal.addEventListener("abort", () => resolve("cancelled")));
      return Promise.race([learner.watchOf(CLI.person)?.ended ?? "cancelled", tappedDone.promise, left]);
    }),
    "learn.finish": procedure(z.object({ name: z.string().default(""), profile }), (asked, signal) =>
      dispatcher.attempt(
        cliCaller(parts, asked.profile),
        "learn_site",
        { action: "finish", name: asked.name },
        { signal },
      ),
    ),
    "learn.cancel": procedure(nothing, () => learner.cancel(CLI.person)),
  };
}
