import {
  hasEnded,
  isAlert,
  type Job,
  type JobState,
  type PincerEvent,
  planningText,
  waitsOutOutage,
} from "../jobs/index.ts";
import { worded } from "../messages/index.ts";
import { jobResult } from "../tools/index.ts";
import { wentWell } from "../tools/wording/index.ts";
import { askAboutRun } from "./cell-questions.ts";
import { CONSOLE, isChat } from "./conversations.ts";
import { mergeReport } from "./digest.ts";
import type { ChatParts } from "./parts.ts";

type ReportParts = Pick<
  ChatParts,
  "jobs" | "cards" | "outbox" | "queue" | "locales" | "questions" | "conversations" | "people" | "datastore" | "agent"
>;

/** Turns each event into messages. It commits together with the event's cursor, so none is lost or told twice. */
export function report(parts: ReportParts, event: PincerEvent): void {
  switch (event.type) {
    case "job": {
      const job = parts.jobs.get(event.job);
      const tell = (): void => jobChanged(parts, job, event.state);
      return isUnwatched(parts, job) ? parts.outbox.inBackground(tell) : tell();
    }
    case "halting":
    case "progress":
      return parts.cards.refresh(event.job);
    case "planning":
      return showPlanning(parts, event);
    case "cell": {
      const job = parts.jobs.get(event.job);
      return askAboutRun(parts, job, event.question, destinationOf(parts, job.conversation));
    }
    case "notice":
      return parts.outbox.inBackground(() => parts.outbox.say(destinationOf(parts, event.conversation), event.text));
    case "prompt":
      return parts.queue.add(destinationOf(parts, event.conversation), event.person, {
        kind: "prompt",
        text: event.text,
        profile: event.profile,
      });
  }
}

/** Shows a long plan's progress in one message, which is edited as the plan goes on. */
function showPlanning({ outbox, locales }: ReportParts, event: PincerEvent & { type: "planning" }): void {
  const { conversation, draft } = event;
  if (!isChat(conversation)) return;
  const text = worded(planningText(event), locales.in(conversation).language);
  outbox.post(conversation, { kind: "text", text }, `planning:${draft}`);
}

/** Where to send a conversation's reports: the console, if it is the direct chat of someone who has lost access. */
function destinationOf({ conversations, people }: ReportParts, conversation: string): string {
  const reader = conversations.readerOf(conversation);
  return reader && !people.roleOf(reader) ? CONSOLE : conversation;
}

function jobChanged(parts: ReportParts, job: Job, state: JobState): void {
  const { cards, queue } = parts;
  cards.refresh(job.id);
  // What a report offers, and says was put back, depends on the jobs that follow it.
  if (job.parent) cards.refresh(job.parent);
  // The job has moved on since, and the event for that is still to come.
  if (state !== job.state || job.dryRun) return;
  const shownIn = cards.about(job.id).map(({ conversation }) => conversation);
  const audience = new Set([job.conversation, ...shownIn].filter(isChat).map((id) => destinationOf(parts, id)));

  // Whoever asks for a plan shows its card. An unattended job has nobody to do that.
  const needsAPerson = state === "planned" ? job.trigger : state === "paused" && isPauseWorthACard(parts, job);
  if (needsAPerson) for (const conversation of audience) cards.showJob(conversation, job);
  if (needsAPerson && job.pausedFor === "login" && job.approver && isChat(job.approver)) {
    queue.add(job.conversation, job.approver, { kind: "login", job: job.id });
  }
  if (!hasEnded(job)) return;
  tellTheModel(parts, job);
  if (!isWorthAReport(parts, job)) return;
  // A digest has only counts, and an alert is sent for its names.
  const mayMerge = isUnwatched(parts, job) && !(state === "done" && isAlert(job.bundle));
  for (const conversation of audience) {
    if (!mayMerge || !mergeReport(parts, conversation, job)) cards.showJob(conversation, job);
  }
}

/** Whether nobody waits for this job: it is a run of a schedule or hook, and no person was asked about its plan. */
function isUnwatched({ cards }: ReportParts, { id, trigger }: Job): boolean {
  return trigger !== undefined && !cards.about(id).some(({ kind }) => kind === "plan");
}

/** Whether a pause gets a card. One logout or outage gets one in a chat, however many runs wait and try again. */
function isPauseWorthACard({ jobs, cards }: ReportParts, job: Job): boolean {
  const { pausedFor, triedAgain, conversation } = job;
  if (pausedFor === "person" || pausedFor === "held") return false;
  if (!waitsOutOutage(job)) return true;
  const hasCard = ({ id }: Job): boolean => cards.about(id).some(({ kind }) => kind === "pause");
  const isSame = (other: Job): boolean =>
    other.pausedFor === pausedFor && other.site === job.site && other.profile === job.profile;
  if (hasCard(job)) return triedAgain?.pausedFor !== pausedFor || triedAgain?.pending !== job.counts.pending;
  const others = jobs.list({ conversation, states: ["paused", "queued"] }).reverse();
  return !others.some(
    (other) => isSame({ ...other, pausedFor: other.pausedFor ?? other.triedAgain?.pausedFor }) && hasCard(other),
  );
}

function isWorthAReport({ jobs, questions }: ReportParts, job: Job): boolean {
  // A plan that never ran says so on its own card, or in the error to whoever asked.
  if (job.state === "cancelled") return job.approver !== undefined;
  if (job.state === "failed" && questions.isAbout(job.id)) return false;
  if (job.state === "failed") return job.trigger !== undefined || job.approver !== undefined;
  const isQuiet = job.trigger && (job.trigger.quiet || isAlert(job.bundle));
  if (!isQuiet || !wentWell(job) || job.counts.total > 0) return true;
  return jobs.countUnmatched(job.id) > 0;
}

function tellTheModel(parts: ReportParts, job: Job): void {
  const own = parts.cards.about(job.id).filter(({ conversation }) => conversation === job.conversation);
  if (own.length === 0 || (job.trigger && job.trigger.kind !== "start")) return;
  const { text } = jobResult(parts, job.conversation, job);
  // Days may lie between a timed change and the request for it, so the model does not go on from there.
  if (job.state === "done" && !job.trigger && own.some(({ continues }) => continues)) {
    parts.queue.add(job.conversation, job.asker, { kind: "outcome", text, profile: job.profile });
  } else parts.agent.note(job.conversation, text);
}
