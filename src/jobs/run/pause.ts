import { messageOf } from "../../errors.ts";
import { type Failure, SiteError } from "../../skills/index.ts";
import type { PauseCause } from "../job.ts";
import { isDiskError } from "../journal/disk.ts";

export interface Pause {
  pausedFor: PauseCause;
  reason: string;
}

/** The pause for a failure that every row would meet. Undefined for one that may be a single row's. */
export function pauseForFailure(failure: Failure): Pause | undefined {
  const reason = failure.message;
  const forBrowser: Pause = {
    pausedFor: "browser",
    reason: `${reason} While pincer serve runs, the job goes on by itself when the browser is back.`,
  };
  switch (failure.kind) {
    case "logged_out":
      return { pausedFor: "login", reason };
    case "lost":
      return forBrowser;
    case "unsent":
      return failure.browser ? forBrowser : { pausedFor: "site", reason };
    case "throttled":
      return { pausedFor: "site", reason: `The site keeps saying to slow down. Resume later. ${reason}` };
    case "conflict":
    case "refused":
    case "unclear":
      return undefined;
  }
}

export function pauseForError(error: unknown): Pause {
  if (isDiskError(error)) {
    return { pausedFor: "disk", reason: "The disk is full, or cannot be written. Free some space, then Resume." };
  }
  const pause = error instanceof SiteError ? pauseForFailure(error.outcome) : undefined;
  return pause ?? { pausedFor: "site", reason: messageOf(error) };
}
