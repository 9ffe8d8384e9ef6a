import type { Job } from "../../jobs/index.ts";
import type { Approval, Question } from "../../tools/index.ts";
import { oneLine, progressLine } from "../../tools/wording/index.ts";
import type { Button, Card } from "../message.ts";

export const VERBS = ["approve", "always", "edit", "cancel", "pause", "resume", "login", "undo", "retry"] as const;
export type Verb = (typeof VERBS)[number];

/** A button whose id is only its verb, until the card has an id of its own. */
export const button = (id: Verb, label: string, style?: Button["style"]): Button => ({ id, label, style });

const MOST_FIELDS = 20;
const LONGEST_VALUE = 700;
const MOST_FOOTER_LINES = 12;

/** Also tells whether anything had to be cut, so that the whole can go along as a file. */
export function questionCard({ level, fields = [], footer = [], ...question }: Question): { card: Card; cut: boolean } {
  const shown = fields
    .slice(0, MOST_FIELDS)
    .map(({ name, value }) => ({ name: oneLine(name, 100), value: oneLine(value, LONGEST_VALUE) }));
  const cut =
    fields.length > MOST_FIELDS ||
    footer.length > MOST_FOOTER_LINES ||
    fields.some(({ value }) => value.length > LONGEST_VALUE);
  const notes = [...(cut ? ["Shortened here. request.txt has all of it."] : []), ...footer.slice(-MOST_FOOTER_LINES)];
  return { card: { ...question, danger: level === "dangerous", fields: shown, footer: notes }, cut };
}

function approveButton({ danger }: Card): Button {
  return button("approve", "Approve", danger ? "danger" : "primary");
}

const CANCEL = button("cancel", "Cancel");
const EDIT = button("edit", "Edit");

function withFooter(card: Card, lines: (string | undefined)[], buttons: Button[] = []): Card {
  return { ...card, footer: [...(card.footer ?? []), ...lines.filter((line) => line !== undefined)], buttons };
}

export function approvalView(base: Card, { state, risk }: Approval, answeredBy: string): Card {
  if (state !== "waiting") {
    const words = { approved: "Approved by", cancelled: "Cancelled by", replaced: "Edited by" };
    return withFooter(base, [state === "expired" ? "Expired" : `${words[state]} ${answeredBy}`]);
  }
  switch (risk.kind) {
    case "ask":
      return withFooter(base, [], [approveButton(base), EDIT, CANCEL]);
    case "open":
      return withFooter(base, [], [button("approve", "Allow", "primary"), CANCEL]);
    case "interact":
      return withFooter(
        base,
        [],
        [button("approve", "Allow for this task", "primary"), button("always", "Allow always"), CANCEL],
      );
  }
}

/** Editing plans a job's whole recipe afresh, which for an undo or a retry would take in the rows already done. */
export const isEditable = ({ parent }: Job): boolean => parent === undefined;

/** Only a job's latest card is `live`: it has the progress and the buttons. */
export function jobView(base: Card, job: Job, { approver, live }: { approver?: string; live: boolean }): Card {
  const approved = approver && `Approved by ${approver}`;
  const progress = progressLine(job.counts);
  if (!live) return withFooter(base, [approved]);
  switch (job.state) {
    case "planned":
      return withFooter(base, [], [approveButton(base), ...(isEditable(job) ? [EDIT] : []), CANCEL]);
    case "queued":
      return withFooter(base, [approved, "Waits for another job on this site"], [CANCEL]);
    case "running":
      if (job.halting) return withFooter(base, [approved, progress, "Finishing the rows in flight…"]);
      return withFooter(base, [approved, progress], [button("pause", "Pause"), CANCEL]);
    case "paused": {
      const login = job.pausedFor === "login" ? [button("login", "Sign in")] : [];
      return withFooter(
        base,
        [approved, progress, "Paused"],
        [...login, button("resume", "Resume", "primary"), CANCEL],
      );
    }
    case "done":
      return withFooter(base, [approved, progress]);
    case "cancelled":
    case "failed":
      return withFooter(base, [approved, approver && progress, job.reason ?? "Cancelled"]);
  }
}
