/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Job } from "../../jobs/index.ts";
import type { Say } from "../../tools/wording/index.ts";
import { Badge, formatCount, type Tone } from "../ui/blocks.tsx";

function badgeOf({ state, counts, halting, dryRun }: Job): [Tone, string] {
  if (dryRun) return ["plain", "dryRun"];
  if (halting) return ["busy", halting === "paused" ? "pausing" : "cancelling"];
  switch (state) {
    case "planned":
    case "paused":
      return ["warn", state];
    case "queued":
    case "running":
      return ["busy", state];
    case "done":
      return counts.failed + counts.unknown > 0 ? ["bad", "problems"] : ["good", state];
    case "scheduled":
    case "cancelled":
      return ["plain", state];
    case "failed":
      return ["bad", state];
  }
}

export function JobBadge({ job, say }: { job: Job; say: Say }) {
  const [tone, state] = badgeOf(job);
  return <Badge tone={tone}>{say("jobPage.badge", { state })}</Badge>;
}

/** What a row's state is called. That of a pending row depends on its job's. */
export function stateWord(job: Job, state: string, say: Say): string {
  const pending =
    job.state === "planned" || job.state === "scheduled" ? "toChange" : job.state === "cancelled" ? "notDone" : "toGo";
  return say("row.state", { state: state === "pending" ? pending : state });
}

export function tally(job: Job, say: Say): string {
  const states = (["done", "failed", "unknown", "pending", "skipped"] as const).filter((one) => job.counts[one] > 0);
  const parts = states.map((one) =>
    say("count.inState", { count: formatCount(job.counts[one]), state: stateWord(job, one, say) }),
  );
  return parts.join(say("list.comma")) || say("jobPage.noRows");
}

export function Progress({ job: { counts }, say }: { job: Job; say: Say }) {
  return (
    <progress value={counts.total - counts.pending} max={counts.total || 1} aria-label={say("jobPage.progress")} />
  );
}
