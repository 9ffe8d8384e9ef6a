import { randomBytes } from "node:crypto";
import { and, asc, eq, lt, sql } from "drizzle-orm";
import { DAY } from "../../clock.ts";
import { type Attachment, saveFile } from "../../config/files.ts";
import { atomically } from "../../db/index.ts";
import { cards } from "../../db/schema/chat.ts";
import { messageOf } from "../../errors.ts";
import { hasEnded, type Job } from "../../jobs/index.ts";
import type { Question } from "../../tools/index.ts";
import { describeOutcome, describePlan, offersUndo, wentWell } from "../../tools/wording/index.ts";
import { type Card, cardText } from "../message.ts";
import type { Outbox } from "../outbox.ts";
import type { ChatInputs } from "../parts.ts";
import { OWNER } from "../people.ts";
import type { Queue } from "../queue.ts";
import { approvalView, button, jobView, questionCard } from "./views.ts";

export type StoredCard = Omit<typeof cards.$inferSelect, "base"> & { base: Card };

const KEPT = 90 * DAY;
// A longer CSV is written in the background, and follows its card.
const MOST_ROWS_AT_ONCE = 1000;
const GATEWAY = `cli:${OWNER}`;

const typed = (row: typeof cards.$inferSelect): StoredCard => ({ ...row, base: row.base as Card });

/** The cards that conversations were shown. Each is redrawn from the state of its job or approval. */
export class Cards {
  constructor(
    private readonly parts: ChatInputs,
    private readonly outbox: Outbox,
    private readonly queue: Queue,
  ) {}

  get(id: string): StoredCard | undefined {
    const row = this.parts.db.select().from(cards).where(eq(cards.id, id)).get();
    return row && typed(row);
  }

  about(subject: string): StoredCard[] {
    const rows = this.parts.db.select().from(cards).where(eq(cards.subject, subject)).orderBy(asc(sql`rowid`));
    return rows.all().map(typed);
  }

  askerOf({ kind, subject }: StoredCard): string {
    const { approvals, jobs } = this.parts;
    return kind === "approval" ? approvals.get(subject).caller.person : jobs.get(subject).asker;
  }

  showApproval(conversation: string, id: string, continues: boolean): void {
    const { question } = this.parts.approvals.get(id).risk;
    const card = this.#ask(conversation, {
      ...question,
      footer: [...(question.footer ?? []), `${question.level} · ${id}`],
    });
    this.#add({ conversation, kind: "approval", subject: id, base: card, continues });
  }

  /** Shows the card that fits the job's state. */
  showJob(conversation: string, job: Job, continues = false): void {
    if (hasEnded(job)) return this.#showReport(conversation, job);
    const about = { conversation, subject: job.id, continues };
    if (job.state === "paused" || !job.plannedAt) {
      return this.#add({ ...about, kind: "pause", base: { ...describeOutcome(job, this.parts.jobs), job: job.id } });
    }
    if (job.state === "planned" && job.origin !== "call") this.#sendCsv(conversation, job, "plan.csv");
    const card = this.#ask(conversation, this.#plan(job));
    this.#add({ ...about, kind: "plan", base: { ...card, job: job.id } });
  }

  refresh(subject: string): void {
    const all = this.about(subject).filter(({ kind }) => kind !== "report");
    for (const card of all) {
      const live = card === all.findLast(({ conversation }) => conversation === card.conversation);
      this.#post(card, this.#view(this.#upToDate(card), live));
    }
  }

  /** The card whose new values this person is expected to type. Asking ends the expectation. */
  takeEdit(conversation: string, person: string): StoredCard | undefined {
    const expected = and(eq(cards.conversation, conversation), eq(cards.editor, person));
    const row = this.parts.db.update(cards).set({ editor: null }).where(expected).returning().get();
    return row && typed(row);
  }

  expectEdit({ id, conversation }: StoredCard, person: string): void {
    this.takeEdit(conversation, person);
    this.parts.db.update(cards).set({ editor: person }).where(eq(cards.id, id)).run();
  }

  /** Whether a report of this job has not reached its chat. */
  reportIsMissing(job: string): boolean {
    const posts = this.about(job).flatMap(
      ({ id, kind }) => (kind === "report" && this.outbox.find(`card:${id}`)) || [],
    );
    return posts.some(({ pending, problem }) => pending || problem);
  }

  sweep(): void {
    const old = lt(cards.at, this.parts.clock.now() - KEPT);
    this.parts.db.delete(cards).where(old).run();
  }

  #plan(job: Job): Question {
    return describePlan(job, this.parts.jobs.preview(job.id), "plan.csv");
  }

  /** Until a plan is approved, rows can be left out of it. A card shown before there was a plan has to gain it. */
  #upToDate(card: StoredCard): StoredCard {
    const job = card.kind === "approval" ? undefined : this.parts.jobs.get(card.subject);
    if (job?.state !== "planned" || (card.kind === "plan" && job.counts.skipped === 0)) return card;
    const base = { ...questionCard(this.#plan(job)).card, job: job.id };
    this.parts.db.update(cards).set({ base }).where(eq(cards.id, card.id)).run();
    return { ...card, base };
  }

  #showReport(conversation: string, job: Job): void {
    const { jobs } = this.parts;
    const { failed, skipped, unknown, total } = job.counts;
    const preview = total > 0 ? jobs.preview(job.id) : undefined;
    const { title, lines } = describeOutcome(job, jobs);
    if (job.screenshot) this.outbox.post(conversation, { kind: "file", file: job.screenshot });
    const worthAFile = job.origin !== "call" && total > 0 && (!wentWell(job) || job.auto || !preview?.endpoint);
    if (worthAFile) this.#sendCsv(conversation, job, `${job.id}.csv`);
    const settle =
      unknown > 0 ? [`Check each unknown row on the site, then send /settle ${job.id} KEY done, or failed.`] : [];
    const buttons = [
      ...(offersUndo(job, preview) ? [button("undo", "Undo")] : []),
      ...(preview?.endpoint && failed + skipped > 0 ? [button("retry", "Retry")] : []),
    ];
    const signature = job.approver ? `${job.id} · approved by ${this.parts.people.nameOf(job.approver)}` : job.id;
    const danger = job.state === "failed" || failed + unknown > 0;
    const base = { title, danger, lines, footer: [...settle, signature], buttons, job: job.id };
    this.#add({ conversation, kind: "report", subject: job.id, base, continues: false });
  }

  #ask(conversation: string, question: Question): Card {
    const { card, cut } = questionCard(question);
    if (cut)
      this.#sendFile(conversation, () => saveFile(this.parts.home, "document", "request.txt", cardText(question)));
    return card;
  }

  #sendCsv(conversation: string, { id, counts }: Job, name: string): void {
    const { home, jobs } = this.parts;
    if (counts.total > MOST_ROWS_AT_ONCE) this.queue.add(conversation, GATEWAY, { kind: "csv", job: id, name });
    else this.#sendFile(conversation, () => saveFile(home, "document", name, [...jobs.csv(id)].join("")));
  }

  /** A file that cannot be written must not cost the card that it goes with. */
  #sendFile(conversation: string, write: () => Attachment): void {
    try {
      this.outbox.post(conversation, { kind: "file", file: write() });
    } catch (error) {
      this.outbox.say(conversation, `A file for the next message could not be written: ${messageOf(error)}`);
    }
  }

  #add(fields: Pick<StoredCard, "conversation" | "kind" | "subject" | "base" | "continues">): void {
    const card = { ...fields, id: randomBytes(9).toString("base64url"), editor: null, at: this.parts.clock.now() };
    atomically(this.parts.db, () => {
      this.parts.db.insert(cards).values(card).run();
      if (card.kind === "report") this.#post(card, card.base);
      else this.refresh(card.subject);
    });
  }

  #view({ kind, subject, base }: StoredCard, live: boolean): Card {
    const { approvals, jobs, people } = this.parts;
    if (kind === "approval") {
      const approval = approvals.get(subject);
      return approvalView(base, approval, people.nameOf(approval.answeredBy ?? ""));
    }
    const job = jobs.get(subject);
    return jobView(base, job, { approver: job.approver && people.nameOf(job.approver), live });
  }

  #post({ id, conversation }: StoredCard, view: Card): void {
    const buttons = view.buttons?.map((shown) => ({ ...shown, id: `${id}:${shown.id}` }));
    this.outbox.post(conversation, { kind: "card", card: { ...view, buttons } }, `card:${id}`);
  }
}
