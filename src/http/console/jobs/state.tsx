/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Job } from "../../../jobs/index.ts";
import { Badge, number, type Tone } from "../ui/blocks.tsx";

function standing({ state, counts, halting, dryRun }: Job): [Tone, string] {
  if (dryRun) return ["plain", "Dry run"];
  if (halting) return ["busy", halting === "paused" ? "Pausing" : "Cancelling"];
  switch (state) {
    case "planned":
      return ["warn", "Waits for approval"];
    case "queued":
      return ["busy", "Waits its turn"];
    case "running":
      return ["busy", "Running"];
    case "paused":
      return ["warn", "Paused"];
    case "done":
      return counts.failed + counts.unknown > 0 ? ["bad", "Ended with problems"] : ["good", "Done"];
    case "cancelled":
      return ["plain", "Cancelled"];
    case "failed":
      return ["bad", "Failed"];
  }
}

export function JobBadge({ job }: { job: Job }) {
  const [tone, words] = standing(job);
  return <Badge tone={tone}>{words}</Badge>;
}

export function pendingWord({ state }: Job): string {
  return state === "planned" ? "to change" : state === "cancelled" ? "not done" : "to go";
}

export function tally(job: Job): string {
  const { done, failed, unknown, skipped, pending } = job.counts;
  const present = Object.entries({ done, failed, unknown, [pendingWord(job)]: pending, skipped }).filter(
    ([, n]) => n > 0,
  );
  return present.map(([word, count]) => `${number(count)} ${word}`).join(", ") || "No rows";
}

export function Progress({ job: { counts } }: { job: Job }) {
  return <progress value={counts.total - counts.pending} max={counts.total || 1} aria-label="Rows ended" />;
}
