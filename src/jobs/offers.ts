import { PincerError } from "../errors.ts";
import { type Message, message } from "../messages/index.ts";
import { findingsOf } from "./context.ts";
import { hasEnded, type Job, type PauseCause } from "./job.ts";
import type { Journal } from "./journal/journal.ts";
import { childrenOf, type FollowUp, freeKeys } from "./plan/free-keys.ts";
import { isUndoable } from "./recipe/safety.ts";
import { awaitsEnd, awaitsStart, endOf } from "./timed/times.ts";

/** What a person can ask of a job, in the order in which doors draw it. */
const OFFERS = [
  "approve",
  "edit",
  "leaveOut",
  "login",
  "resume",
  "pause",
  "cancel",
  "undo",
  "retry",
  "settle",
  "move",
  "end",
  "keep",
] as const;

export type Offer = (typeof OFFERS)[number];

/** Pauses that cast no doubt on the rows that were written. */
const INTERRUPTIONS: readonly (PauseCause | undefined)[] = ["person", "login", "browser", "disk", "site", "restored"];

/** What a job offers now. Chat, the console and the CLI draw these, and have no rule of their own. */
export function offersOf(journal: Journal, job: Job): Offer[] {
  return OFFERS.filter((offer) => isNextStep(job, offer) && !refusalOf(journal, job, offer));
}

/** Throws, with the reason, unless the job allows this now. */
export function requireOffer(journal: Journal, job: Job, offer: Offer): void {
  const refusal = refusalOf(journal, job, offer);
  if (refusal) throw new PincerError(refusal);
}

/** Leaves out what is allowed when asked for by name, but would mislead as a button, such as the undo of an undo. */
function isNextStep(job: Job, offer: Offer): boolean {
  if (offer === "resume") return job.state === "paused";
  if (offer === "pause") return job.state !== "scheduled" && !job.halting;
  if (offer === "retry") return hasEnded(job);
  // A plan has Edit, and a job at work has buttons enough.
  if (offer === "move" || offer === "end" || offer === "keep") {
    return job.state === "scheduled" ? offer === "move" : awaitsEnd(job) && (hasEnded(job) || job.state === "paused");
  }
  if (offer === "undo") return job.origin !== "journal" && (hasEnded(job) || !INTERRUPTIONS.includes(job.pausedFor));
  return !job.halting;
}

function refusalOf(journal: Journal, job: Job, offer: Offer): Message | undefined {
  const { id, state } = job;
  const unless = (allowed: boolean): Message | undefined =>
    allowed ? undefined : message("offer.wrongState", { id, state, offer });
  if (job.dryRun) return message("offer.dryRun", { id });
  switch (offer) {
    case "approve":
      return unless(state === "planned");
    case "leaveOut":
      return unless(state === "planned" && job.origin !== "call");
    case "edit":
      // Editing plans the whole recipe afresh, which would take in the rows that the parent has done.
      return job.parent ? message("offer.followUpEdited") : unless(state === "planned");
    case "login":
      return unless(state === "paused" && job.pausedFor === "login");
    case "resume":
      if (job.halting === "cancelled") return message("offer.beingCancelled", { id });
      return state === "planned" ? message("offer.awaitsApproval", { id }) : unless(!hasEnded(job));
    case "pause":
      return unless(state === "running" || state === "queued" || state === "scheduled");
    case "cancel":
      return unless(!hasEnded(job));
    case "settle":
      return unless(job.counts.unknown > 0);
    case "undo":
    case "retry":
      return followUpRefusal(journal, job, offer);
    case "move":
    case "end":
    case "keep":
      return timingRefusal(journal, job, offer);
  }
}

function timingRefusal(journal: Journal, job: Job, offer: "move" | "end" | "keep"): Message | undefined {
  const { id, timing } = job;
  if (timing?.outcome === "ended") return beingEnded(journal, job) ?? message("timed.over", { id });
  if (!timing || (hasEnded(job) && job.approvedAt === undefined)) return message("timed.notTimed", { id });
  if (offer === "move") return undefined;
  if (offer === "end" && awaitsStart(job) && !job.restored) return message("timed.notStarted", { id });
  return endOf(job) === undefined ? message("timed.noEnd", { id }) : undefined;
}

function beingEnded(journal: Journal, { id, endJob: end }: Job): Message | undefined {
  return end && !hasEnded(journal.get(end)) ? message("timed.beingEnded", { id, end }) : undefined;
}

/** A timed change's end holds no rows until it is planned, so the retry of an earlier undo could take them too. */
function endBeingPlanned(journal: Journal, { kind, parent }: Job): Message | undefined {
  if (!parent) return undefined;
  const above = journal.get(parent);
  if (kind === "retry") return endBeingPlanned(journal, above);
  return above.endJob && journal.get(above.endJob).plannedAt === undefined ? beingEnded(journal, above) : undefined;
}

function followUpRefusal(journal: Journal, job: Job, kind: FollowUp): Message | undefined {
  const { id, state } = job;
  if (state === "running" || state === "queued" || job.halting) return message("offer.stillActive", { id, state });
  if (job.approvedAt === undefined && state !== "done" && state !== "failed") {
    return message("offer.neverApproved", { id, kind });
  }
  if (job.timing?.outcome === "ended") {
    const refusal = kind === "retry" ? message("timed.over", { id }) : beingEnded(journal, job);
    if (refusal) return refusal;
  }
  const ending = kind === "retry" ? endBeingPlanned(journal, job) : undefined;
  if (ending) return ending;
  if (kind === "undo" && !isUndoable(job.bundle, findingsOf(journal, job))) {
    return message("offer.notUndoable", { id });
  }
  const earlier = childrenOf(journal, id, kind);
  // A follow-up that nobody has approved yet gives way to a newer one.
  if (earlier.some((child) => child.state === "planned")) return undefined;
  const taken = earlier.find((child) => child.approvedAt !== undefined || child.state === "done");
  if (kind === "retry" && state === "failed" && !taken) return undefined;
  if (freeKeys(journal, job, kind).size > 0) return undefined;
  return taken ? message("offer.rowsTaken", { id, kind, by: taken.id }) : message("offer.noRows", { id, kind });
}
