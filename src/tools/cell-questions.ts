import { randomBytes } from "node:crypto";
import { eq, lt } from "drizzle-orm";
import { type Clock, DAY } from "../clock.ts";
import { type CellQuestion, forgetReadings, rememberReading } from "../datastore/index.ts";
import { atomically, type Db } from "../db/index.ts";
import { cellQuestions } from "../db/schema/readings.ts";
import { InputError } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { Caller } from "./call.ts";
import type { Planning } from "./planning.ts";

/** A question about an ambiguous cell, and the plan that waits for its answer. */
export interface PendingQuestion extends CellQuestion {
  caller: Omit<Caller, "role">;
  /** The schedule or hook that the answer holds for. Without one, it holds for the conversation. */
  trigger?: string | undefined;
  again: { tool: string; args: Record<string, unknown>; given: unknown } | { planning: Planning };
  /** The model asked for the plan, and goes on from it. */
  continues?: boolean;
}

export type StoredQuestion = PendingQuestion & { id: string; answer: string | null };

const KEPT = 7 * DAY;

export class CellQuestions {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** `job` is the unattended job that failed on the cell, if one did. */
  add(asked: PendingQuestion, job?: string): StoredQuestion {
    const id = randomBytes(9).toString("base64url");
    this.db.insert(cellQuestions).values({ id, job, at: this.clock.now(), asked }).run();
    return { ...asked, id, answer: null };
  }

  get(id: string): StoredQuestion {
    const row = this.db.select().from(cellQuestions).where(eq(cellQuestions.id, id)).get();
    if (!row) throw new InputError(message("cell.questionExpired"));
    return { ...(row.asked as PendingQuestion), id, answer: row.answer };
  }

  isAbout(job: string): boolean {
    const about = this.db.select({ id: cellQuestions.id }).from(cellQuestions).where(eq(cellQuestions.job, job));
    return about.get() !== undefined;
  }

  /** Remembers the choice with this index. A later one replaces it, so that a wrong tap can be put right. */
  answer(asked: StoredQuestion, index: number): StoredQuestion {
    const answer = asked.choices[index]?.value;
    if (answer === undefined) throw new InputError(message("cell.questionExpired"));
    atomically(this.db, () => {
      this.db.update(cellQuestions).set({ answer }).where(eq(cellQuestions.id, asked.id)).run();
      rememberReading(this.db, asked.trigger ?? asked.caller.conversation, asked.option, answer);
    });
    return { ...asked, answer };
  }

  forgetAnswers(conversation: string): void {
    forgetReadings(this.db, conversation);
  }

  sweep(): void {
    const old = lt(cellQuestions.at, this.clock.now() - KEPT);
    this.db.delete(cellQuestions).where(old).run();
  }
}
