import type { Offer } from "../jobs/index.ts";
import type { Text } from "../messages/index.ts";
import { type Approval, isApprovalId } from "./approvals.ts";
import type { ToolParts } from "./parts.ts";
import { PLANNING } from "./planning.ts";

type ProposalParts = Pick<ToolParts, "jobs" | "approvals">;

/** Something that a person is asked about: a job's plan, or a stored call. */
export interface Proposal {
  id: string;
  asker: string;
  conversation: string;
  /** Whether the proposal still waits for an answer. */
  isOpen: boolean;
  offers: (Offer | "always")[];
  /** Ends it without running it, because a person said no or put another in its place. */
  close(how: "cancelled" | "replaced", person: string, reason: Text): void;
}

export function proposalOf({ jobs, approvals }: ProposalParts, id: string): Proposal {
  if (!isApprovalId(id)) {
    const { asker, conversation, state } = jobs.get(id);
    const close: Proposal["close"] = (_how, _person, reason) => void jobs.cancel(id, reason);
    return { id, asker, conversation, isOpen: state === "planned", offers: jobs.offers(id), close };
  }
  const approval = approvals.get(id);
  const { person: asker, conversation } = approval.caller;
  const close: Proposal["close"] = (how, person) => void approvals.answer(id, how, person);
  return { id, asker, conversation, isOpen: approval.state === "waiting", offers: offersOfCall(approval), close };
}

/** What this person asked for and nobody has answered. A schedule's or a hook's plan is nobody's own. */
export function openProposalsOf(parts: ProposalParts, person: string): Proposal[] {
  const plans = parts.jobs.list({ states: ["planned"] }).filter(({ asker, trigger }) => asker === person && !trigger);
  const calls = parts.approvals.waiting().filter(({ caller }) => caller.person === person);
  return [...plans, ...calls].map(({ id }) => proposalOf(parts, id));
}

export function offersOfCall({ state, risk, tool }: Approval): Proposal["offers"] {
  if (state !== "waiting") return [];
  if (risk.kind === "interact") return ["approve", "always", "cancel"];
  return risk.kind === "ask" && tool !== PLANNING ? ["approve", "edit", "cancel"] : ["approve", "cancel"];
}
