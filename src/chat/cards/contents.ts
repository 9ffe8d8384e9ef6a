import { hasEnded, type Job } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import type { Question } from "../../tools/index.ts";
import { describeOutcome, describePlan, jobName, present, ROWS_SHOWN, sayIn } from "../../tools/wording/index.ts";
import { CONSOLE } from "../conversations.ts";
import type { Card } from "../message.ts";
import type { ChatInputs } from "../parts.ts";
import { buttonsFor } from "./views.ts";

export function planQuestion(
  { jobs, planLinks }: Pick<ChatInputs, "jobs" | "planLinks">,
  job: Job,
  conversation: string,
  language: Language,
): Question {
  const plan = describePlan(job, jobs.preview(job.id, language), "plan.csv", language);
  const isLarge = job.counts.total - job.counts.skipped > ROWS_SHOWN;
  const link = isLarge && !hasEnded(job) && conversation !== CONSOLE && planLinks.linkTo(job);
  if (!link) return plan;
  const [more, ...rest] = plan.footer ?? [];
  return { ...plan, footer: present([more, sayIn(language)("card.everyRow", { link }), ...rest]) };
}

/** The card of a paused job. It gives the pause's reason only for as long as that lasts. */
export function pauseCard({ jobs }: Pick<ChatInputs, "jobs">, job: Job, live: boolean, language: Language): Card {
  const holds = live && (job.state === "paused" || (job.plannedAt === undefined && !hasEnded(job)));
  return { ...(holds ? describeOutcome(job, jobs, language) : { title: jobName(job, language) }), job: job.id };
}

export function reportCard({ jobs, people }: Pick<ChatInputs, "jobs" | "people">, job: Job, language: Language): Card {
  const say = sayIn(language);
  const { id, approver, counts } = job;
  const offers = jobs.offers(id);
  const followUps = jobs.list({ parent: id }).filter((child) => child.counts.done > 0);
  const footer = present([
    ...followUps
      .reverse()
      .map((child) => say("report.followUp", { kind: child.kind, id: child.id, count: child.counts.done })),
    offers.includes("settle") && say("report.settle", { id }),
    approver ? say("report.approvedBy", { id, name: people.nameOf(approver, language) }) : id,
  ]);
  const danger = job.state === "failed" || counts.failed + counts.unknown > 0;
  return { ...describeOutcome(job, jobs, language), danger, footer, buttons: buttonsFor(offers, say), job: id };
}
