import { randomBytes } from "node:crypto";
import { and, asc, eq, lt, sql } from "drizzle-orm";
import { DAY } from "../../clock.ts";
import { type Attachment, saveFile } from "../../config/files.ts";
import { atomically } from "../../db/index.ts";
import { cards } from "../../db/schema/chat.ts";
import { messageOf } from "../../errors.ts";
import { hasEnded, isAlert, type Job } from "../../jobs/index.ts";
import { type Language, message } from "../../messages/index.ts";
import type { Question } from "../../tools/index.ts";
import {
  describeDetails,
  FOUND_SHOWN,
  foundCsv,
  inZone,
  listsRows,
  sayIn,
  wentWell,
} from "../../tools/wording/index.ts";
import { splitId } from "../conversations.ts";
import { type Card, cardText } from "../message.ts";
import type { Outbox } from "../outbox.ts";
import type { ChatInputs } from "../parts.ts";
import { OWNER } from "../people.ts";
import type { Queue } from "../queue.ts";
import { pauseCard, planQuestion, reportCard } from "./contents.ts";
import { approvalView, jobView, questionCard } from "./views.ts";

/** A card's own words, as they are stored. Its buttons and progress are added each time it is drawn. */
interface CardBase extends Card {
  /** What a plan's words depend on. They are made again only when that changes, and not for each step of progress. */
  drawnFor?: string;
  /** Cancel was tapped while the job runs, and the card asks whether that was meant. */
  asksToCancel?: boolean;
}

export type StoredCard = Omit<typeof cards.$inferSelect, "base"> & { base: CardBase };

const KEPT = 90 * DAY;
// A longer CSV is written in the background, and follows its card.
const MOST_ROWS_AT_ONCE = 1000;
const GATEWAY = `cli:${OWNER}`;

const drawnFor = ({ state, counts, timing }: Job, language: Language): string =>
  [language, state, state === "planned" && counts.skipped, JSON.stringify(timing)].join();

const cardOf = (row: typeof cards.$inferSelect): StoredCard => ({ ...row, base: row.base as CardBase });

/** The cards that conversations were shown. Each is redrawn from the state of its job or approval. */
export class Cards {
  constructor(
    private readonly parts: Pick<
      ChatInputs,
      "db" | "approvals" | "jobs" | "locales" | "planLinks" | "clock" | "people" | "home"
    >,
    private readonly outbox: Outbox,
    private readonly queue: Queue,
  ) {}

  get(id: string): StoredCard | undefined {
    const row = this.parts.db.select().from(cards).where(eq(cards.id, id)).get();
    return row && cardOf(row);
  }

  about(subject: string): StoredCard[] {
    const rows = this.parts.db.select().from(cards).where(eq(cards.subject, subject)).orderBy(asc(sql`rowid`));
    return rows.all().map(cardOf);
  }

  askerOf({ kind, subject }: StoredCard): string {
    const { approvals, jobs } = this.parts;
    return kind === "approval" ? approvals.get(subject).caller.person : jobs.get(subject).asker;
  }

  showApproval(conversation: string, id: string, continues: boolean): void {
    const { question } = this.parts.approvals.get(id).risk;
    const { language } = this.parts.locales.in(conversation);
    const footer = [...(question.footer ?? []), `${sayIn(language)("details.risk", { risk: question.level })} · ${id}`];
    const card = this.#cardFor(conversation, { ...question, footer }, language);
    this.#add({ conversation, kind: "approval", subject: id, base: card, continues });
  }

  /** Shows the card that fits the job's state. */
  showJob(conversation: string, shown: Job, continues = false): void {
    const { job, language } = this.#jobFor(conversation, shown.id);
    if (hasEnded(job)) return this.#showReport(conversation, job, language);
    const about = { conversation, subject: job.id, continues };
    if (job.state === "paused" || !job.plannedAt) {
      return this.#add({ ...about, kind: "pause", base: pauseCard(this.parts, job, true, language) });
    }
    if (job.state === "planned" && job.origin !== "call") this.#sendCsv(conversation, job, "plan.csv");
    const card = this.#cardFor(conversation, planQuestion(this.parts, job, conversation, language), language);
    this.#add({ ...about, kind: "plan", base: { ...card, job: job.id, drawnFor: drawnFor(job, language) } });
  }

  showDetails({ conversation, subject }: StoredCard, language: Language): void {
    const { jobs } = this.parts;
    const details = describeDetails(jobs.get(subject), jobs.preview(subject), language);
    this.outbox.post(conversation, { kind: "card", card: this.#cardFor(conversation, details, language) });
  }

  /** Has a running job's card ask before it cancels, or stop asking. */
  askToCancel(card: StoredCard, asksToCancel: boolean): void {
    const live = this.about(card.subject).findLast(({ conversation }) => conversation === card.conversation) ?? card;
    this.#save({ ...live, base: { ...live.base, asksToCancel } });
    this.refresh(card.subject);
  }

  /** Redraws every card of a job or an approval. */
  refresh(subject: string): void {
    const all = this.about(subject);
    for (const card of all) {
      const isLatest = ({ kind, conversation }: StoredCard): boolean =>
        kind !== "report" && conversation === card.conversation;
      const view =
        card.kind === "approval" ? this.#approvalView(card) : this.#jobView(card, card === all.findLast(isLatest));
      if (view) this.#post(card, view);
    }
  }

  /** Gives the card whose new values this person is expected to type, and stops expecting them. */
  takeEdit(conversation: string, person: string): StoredCard | undefined {
    const expected = and(eq(cards.conversation, conversation), eq(cards.editor, person));
    const row = this.parts.db.update(cards).set({ editor: null }).where(expected).returning().get();
    return row && cardOf(row);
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

  /** The job as a conversation is shown it: in its asker's language and zone if they asked for it there. */
  #jobFor(conversation: string, id: string): { job: Job; language: Language } {
    const { jobs, locales } = this.parts;
    const job = jobs.get(id);
    const askedHere = job.conversation === conversation && splitId(job.asker)[0] === splitId(conversation)[0];
    const { language, timezone } = askedHere ? locales.of(job.asker) : locales.in(conversation);
    return { job: inZone(language === "en" ? job : jobs.get(id, language), timezone), language };
  }

  #approvalView({ subject, conversation, base }: StoredCard): Card {
    const { approvals, people, locales } = this.parts;
    const approval = approvals.get(subject);
    const { language } = locales.in(conversation);
    return approvalView(base, approval, people.nameOf(approval.answeredBy ?? "", language), language);
  }

  /** Draws a job's card, unless the job has ended and the outbox has forgotten the card: it would be sent anew. */
  #jobView(card: StoredCard, live: boolean): Card | undefined {
    const { jobs, people } = this.parts;
    const { job, language } = this.#jobFor(card.conversation, card.subject);
    if (hasEnded(job) && !this.outbox.find(`card:${card.id}`)) return undefined;
    if (card.kind === "report") return reportCard(this.parts, job, language);
    const { drawnFor: _, asksToCancel, ...base } = this.#upToDate(card, job, live, language);
    const approver = job.approver && people.nameOf(job.approver, language);
    const offers = live && !hasEnded(job) ? jobs.offers(job.id) : [];
    return jobView(base, job, { language, approver, live, offers, asksToCancel });
  }

  /** Words a card again where its job has changed. A pause's card from before there was a plan becomes the plan's. */
  #upToDate(card: StoredCard, job: Job, live: boolean, language: Language): CardBase {
    const asksToCancel = card.base.asksToCancel && job.state === "running";
    if (card.kind === "pause" && job.state !== "planned") {
      if (card.base.asksToCancel && !asksToCancel) this.#save({ ...card, base: { ...card.base, asksToCancel } });
      return { ...pauseCard(this.parts, job, live, language), asksToCancel };
    }
    if (card.base.drawnFor === drawnFor(job, language)) return card.base;
    const plan = questionCard(planQuestion(this.parts, job, card.conversation, language), language).card;
    const base = { ...plan, job: job.id, drawnFor: drawnFor(job, language), asksToCancel };
    this.#save({ ...card, kind: "plan", base });
    return base;
  }

  #save({ id, kind, base }: StoredCard): void {
    this.parts.db.update(cards).set({ kind, base }).where(eq(cards.id, id)).run();
  }

  #showReport(conversation: string, job: Job, language: Language): void {
    if (job.screenshot) this.outbox.post(conversation, { kind: "file", file: job.screenshot });
    const hasRows = job.origin !== "call" && job.counts.total > 0;
    const { jobs, home } = this.parts;
    const preview = hasRows && jobs.preview(job.id);
    const name = `${job.id}.csv`;
    if (listsRows(job) && isAlert(job.bundle) && wentWell(job)) {
      if (job.counts.done > FOUND_SHOWN)
        this.#sendFile(conversation, () => saveFile(home, "document", name, foundCsv(job, jobs)));
    } else if (preview && (!wentWell(job) || job.auto || !preview.endpoint || preview.emptied.length > 0)) {
      this.#sendCsv(conversation, job, name);
    }
    const base = reportCard(this.parts, job, language);
    this.#add({ conversation, kind: "report", subject: job.id, base, continues: false });
  }

  /** Draws a question. If it is too long for a card, the whole of it is sent first, as a file. */
  #cardFor(conversation: string, question: Question, language: Language): Card {
    const { card, cut } = questionCard(question, language);
    if (cut)
      this.#sendFile(conversation, () => saveFile(this.parts.home, "document", "request.txt", cardText(question)));
    return card;
  }

  #sendCsv(conversation: string, { id, counts }: Job, name: string): void {
    const { home, jobs } = this.parts;
    if (counts.total > MOST_ROWS_AT_ONCE) this.queue.add(conversation, GATEWAY, { kind: "csv", job: id, name });
    else this.#sendFile(conversation, () => saveFile(home, "document", name, [...jobs.csv(id)].join("")));
  }

  /** Sends a file, or says why not. A file that cannot be written must not hold back its card. */
  #sendFile(conversation: string, write: () => Attachment): void {
    try {
      this.outbox.post(conversation, { kind: "file", file: write() });
    } catch (error) {
      this.outbox.say(conversation, message("card.fileFailed", { reason: messageOf(error) }));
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

  #post({ id, conversation }: StoredCard, view: Card): void {
    const buttons = view.buttons?.map((shown) => ({ ...shown, id: `${id}:${shown.id}` }));
    this.outbox.post(conversation, { kind: "card", card: { ...view, buttons } }, `card:${id}`);
  }
}
