import type { Text } from "../../messages/index.ts";
import { findingsOf } from "../context.ts";
import type { Job } from "../job.ts";
import type { Journal } from "../journal/journal.ts";

/** Puts a warning, if there is one, at the top of a finished plan's card. */
export function addWarning(journal: Journal, job: Job, warning: Text | undefined): void {
  if (warning === undefined) return;
  const findings = findingsOf(journal, job);
  journal.setPart(job.id, "findings", { ...findings, warnings: [warning, ...findings.warnings] });
}
