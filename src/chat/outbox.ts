import { and, asc, count, desc, eq, gt, isNotNull, lt, max, or, sql } from "drizzle-orm";
import { type Clock, DAY, MINUTE } from "../clock.ts";
import { mask } from "../config/mask.ts";
import type { Db } from "../db/index.ts";
import { outbox } from "../db/schema/chat.ts";
import { type Language, type Text, worded } from "../messages/index.ts";
import type { Card, Message } from "./message.ts";

export type Posted = Omit<typeof outbox.$inferSelect, "message"> & { message: Message };

const KEPT_DAYS = 14;
const TRANSCRIPT_LENGTH = 200;

const postedOf = (row: typeof outbox.$inferSelect): Posted => ({ ...row, message: row.message as Message });

/** Everything that the bot says. A message stays pending until its platform has taken its latest wording. */
export class Outbox {
  #revision: number;
  #background = false;
  // Prepared once: it runs before and after every call to a platform.
  readonly #pending;
  readonly #listeners = new Set<(conversation: string) => void>();

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    private readonly languageIn: (conversation: string) => Language = () => "en",
  ) {
    const waiting = and(eq(outbox.pending, true), eq(outbox.conversation, sql.placeholder("conversation")));
    this.#pending = db
      .select()
      .from(outbox)
      .where(waiting)
      .orderBy(asc(outbox.background), asc(outbox.id))
      .limit(50)
      .prepare();
    const stored = db.select({ last: max(outbox.revision) }).from(outbox);
    // Starting from the time keeps revisions rising after old rows are swept.
    this.#revision = Math.max(stored.get()?.last ?? 0, clock.now());
  }

  get revision(): number {
    return this.#revision;
  }

  /** Posts a message, or edits the one that was posted under `key`. */
  post(conversation: string, given: Message, key?: string): void {
    // A plain text may be a link or a hook's secret that is meant for this person.
    const message = given.kind === "card" || given.kind === "steps" ? mask(given) : given;
    const earlier = key === undefined ? undefined : this.find(key);
    if (earlier && JSON.stringify(earlier.message) === JSON.stringify(message)) return;
    const change = { message, revision: ++this.#revision, pending: true, background: this.#background };
    if (earlier) this.db.update(outbox).set(change).where(eq(outbox.id, earlier.id)).run();
    else {
      const row = { ...change, conversation, key, sent: [], at: this.clock.now() };
      this.db.insert(outbox).values(row).run();
    }
    this.#announce(conversation);
  }

  say(conversation: string, text: Text): void {
    this.post(conversation, { kind: "text", text: worded(text, this.languageIn(conversation)) });
  }

  /** Marks whatever `post` posts as background messages, which give way to answers to a person. */
  inBackground(post: () => void): void {
    this.#background = true;
    try {
      post();
    } finally {
      this.#background = false;
    }
  }

  /** How many background cards wait for their platform. */
  backlog(conversation: string): number {
    const unsent = sql`${outbox.sent} = '[]' AND ${outbox.message} ->> 'kind' = 'card'`;
    const waiting = and(eq(outbox.pending, true), eq(outbox.conversation, conversation), eq(outbox.background, true));
    return this.db.select({ cards: count() }).from(outbox).where(and(waiting, unsent)).get()?.cards ?? 0;
  }

  /** The latest card that stands for several reports, if it still waits or is under a minute old. */
  recentMerged(conversation: string): Posted | undefined {
    const recent = or(eq(outbox.pending, true), gt(outbox.at, this.clock.now() - MINUTE));
    const merged = and(eq(outbox.conversation, conversation), isNotNull(outbox.merged), recent);
    const row = this.db.select().from(outbox).where(merged).orderBy(desc(outbox.id)).get();
    return row && postedOf(row);
  }

  /** Posts a card that stands for the reports of these jobs, or edits the one that begins with the same job. */
  postMerged(conversation: string, card: Card, merged: string[]): void {
    const key = `merged:${conversation}:${merged[0]}`;
    this.post(conversation, { kind: "card", card }, key);
    this.db.update(outbox).set({ merged }).where(eq(outbox.key, key)).run();
  }

  onPost(listener: (conversation: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  find(key: string): Posted | undefined {
    const row = this.db.select().from(outbox).where(eq(outbox.key, key)).get();
    return row && postedOf(row);
  }

  /** The latest messages that are new or changed since a revision, in the order they were first posted. */
  transcript(conversation: string, after = 0): Posted[] {
    const changed = and(eq(outbox.conversation, conversation), gt(outbox.revision, after));
    const rows = this.db.select().from(outbox).where(changed).orderBy(desc(outbox.id)).limit(TRANSCRIPT_LENGTH);
    return rows.all().reverse().map(postedOf);
  }

  pending(conversation: string): Posted[] {
    return this.#pending.all({ conversation }).map(postedOf);
  }

  waitingConversations(): string[] {
    const rows = this.db.selectDistinct({ id: outbox.conversation }).from(outbox).where(eq(outbox.pending, true));
    return rows.all().map(({ id }) => id);
  }

  /** How many messages wait, or were refused. */
  undelivered(): number {
    const stuck = or(eq(outbox.pending, true), isNotNull(outbox.problem));
    return this.db.select({ messages: count() }).from(outbox).where(stuck).get()?.messages ?? 0;
  }

  /** How many messages have waited for over a minute, and the latest that a platform refused. */
  troubles(): { waiting: number; refused?: Posted } {
    const late = and(eq(outbox.pending, true), lt(outbox.at, this.clock.now() - MINUTE));
    const refused = this.db.select().from(outbox).where(isNotNull(outbox.problem)).orderBy(desc(outbox.id)).get();
    const waiting = this.db.select({ messages: count() }).from(outbox).where(late).get()?.messages ?? 0;
    return { waiting, refused: refused && postedOf(refused) };
  }

  recordSent({ id }: Posted, sent: Posted["sent"], problem?: string): void {
    this.db.update(outbox).set({ sent, problem }).where(eq(outbox.id, id)).run();
  }

  /** Has the cards that wait for an answer delivered again, as their buttons stayed behind in a chat that has moved. */
  repeatOpenCards(conversation: string): void {
    for (const { id, message } of this.transcript(conversation)) {
      if (message.kind !== "card" || !message.card.buttons?.some((button) => button.id.endsWith("cancel"))) continue;
      this.db.update(outbox).set({ pending: true }).where(eq(outbox.id, id)).run();
    }
    this.#announce(conversation);
  }

  recordDelivered({ id }: Posted): void {
    this.db.update(outbox).set({ pending: false }).where(eq(outbox.id, id)).run();
  }

  sweep(): void {
    const old = and(eq(outbox.pending, false), lt(outbox.at, this.clock.now() - KEPT_DAYS * DAY));
    this.db.delete(outbox).where(old).run();
  }

  /** Listeners run after the caller's transaction has ended. */
  #announce(conversation: string): void {
    queueMicrotask(() => {
      for (const listener of this.#listeners) listener(conversation);
    });
  }
}
