import type { Logins } from "../browser/live/index.ts";
import { addressOf, type TabSet } from "../browser/tabs/index.ts";
import { InputError } from "../errors.ts";
import type { Watch } from "../learn/learner.ts";
import { message, worded } from "../messages/index.ts";
import type { Caller } from "../tools/call.ts";
import type { ToolParts } from "../tools/index.ts";

export const HOW_TO_SHOW = worded(message("watch.how"));

/** Watches the caller's tab from before it opens `address`. With no address, that is the tab in use, or else a lent one. */
export async function watchTab(
  { learner, tabs, guard }: Pick<ToolParts, "learner" | "tabs" | "guard">,
  { person, conversation, profile }: Caller,
  { address, guarded, signal }: { address?: string; guarded: boolean; signal: AbortSignal },
): Promise<Watch> {
  const url = address && addressOf(address);
  if (url && guarded) await guard.check(url);
  const set = tabs.of(conversation, profile, { guarded });
  return set.exclusively(async () => {
    if (!url) await pickOpenTab(set);
    const tab = await set.current();
    const watch = await learner.start(person, { page: tab.page, profile, guarded });
    try {
      if (url) await tab.navigate(url, signal);
      return watch;
    } catch (error) {
      await learner.cancel(person);
      throw error;
    }
  });
}

async function pickOpenTab(set: TabSet): Promise<void> {
  if (set.peek()) return;
  const [only, another] = await set.list();
  if (only && !another) return set.switchTo(set.find(only.id));
  throw new InputError(message(only ? "watch.severalTabs" : "watch.noTab"));
}

/** A link to the watched tab, which ends with the watch. */
export async function linkTo(logins: Logins, watch: Watch, caller: Caller, onDone: () => unknown): Promise<string> {
  const { page, profile } = watch;
  const request = { page, profile, url: page.url(), person: caller.person, conversation: caller.conversation };
  const link = await logins.link(request);
  const stopListening = logins.onDone((done) => done === request && onDone());
  void watch.ended.then(() => {
    stopListening();
    return logins.close((open) => open === request);
  });
  return link;
}
