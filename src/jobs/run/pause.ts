import { textOfError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { type Failure, SiteError } from "../../skills/index.ts";
import type { PauseCause } from "../job.ts";
import { isDiskError } from "../journal/disk.ts";

export interface Pause {
  pausedFor: PauseCause;
  reason: Text;
  emptied?: string[];
}

/** The pause for a failure that every row would meet. Undefined for one that may be a single row's. */
export function pauseForFailure(failure: Failure): Pause | undefined {
  const reason = failure.message;
  const forBrowser: Pause = {
    pausedFor: "browser",
    reason: message("pause.browser", { why: reason }),
  };
  switch (failure.kind) {
    case "logged_out":
      return { pausedFor: "login", reason };
    case "lost":
      return forBrowser;
    case "unsent":
      return failure.browser ? forBrowser : { pausedFor: "site", reason };
    case "throttled":
      return { pausedFor: "site", reason: message("pause.throttled", { why: reason }) };
    case "conflict":
    case "refused":
    case "unclear":
      return undefined;
  }
}

export function pauseForError(error: unknown): Pause {
  if (isDiskError(error)) {
    return { pausedFor: "disk", reason: message("pause.disk") };
  }
  const pause = error instanceof SiteError ? pauseForFailure(error.outcome) : undefined;
  return pause ?? { pausedFor: "site", reason: textOfError(error) };
}
