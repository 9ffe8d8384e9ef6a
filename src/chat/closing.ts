import type { Job } from "../jobs/index.ts";
import { message } from "../messages/index.ts";
import { openProposalsOf } from "../tools/index.ts";
import type { WorkContext } from "./parts.ts";

/** Closes the person's plans from earlier turns that a new plan corrects, so that an old card cannot be approved. */
export function closeCorrected(
  { jobs, caller, plansBefore }: Pick<WorkContext, "jobs" | "caller" | "plansBefore">,
  plan: Job,
): void {
  const earlier = jobs.list({ states: ["planned"] }).filter(({ id }) => plansBefore.includes(id));
  for (const { id, asker, trigger } of earlier) {
    if (asker !== caller.person || trigger || !jobs.overlap(plan.id, id)) continue;
    jobs.cancel(id, message("plan.replaced", { id: plan.id }));
  }
}

/** Closes what the person has left open in this conversation. */
export function closeOwn(context: Pick<WorkContext, "jobs" | "approvals" | "cards" | "caller">): void {
  const { person, conversation } = context.caller;
  const own = openProposalsOf(context, person).filter((proposal) => proposal.conversation === conversation);
  for (const { id, close } of own) {
    close("cancelled", person, message("plan.closedByNew"));
    context.cards.refresh(id);
  }
}
