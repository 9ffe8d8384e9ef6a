import { type Reading, rememberedReading } from "../../datastore/index.ts";
import type { Job } from "../job.ts";
import type { Journal } from "../journal/journal.ts";

/** How ambiguous cells are read for a job. A schedule or hook has its own answers, as its files come from elsewhere. */
export function readingFor(journal: Journal, job: Job): Reading {
  if (job.parent) return readingFor(journal, journal.get(job.parent));
  return rememberedReading(journal.db, job.trigger?.id ?? job.conversation);
}
