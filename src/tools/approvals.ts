import { and, eq, lte } from "drizzle-orm";
import { type Clock, DAY } from "../clock.ts";
import { type Db, durably } from "../db/index.ts";
import { approvals } from "../db/schema/approvals.ts";
import { InputError, PincerError } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { Caller, CallOptions, ToolResult } from "./call.ts";
import type { Question, Risk } from "./policy.ts";

/** A call that waits for a person, with all that it needs to run after a restart. */
export interface StoredCall {
  caller: Caller;
  tool: string;
  /** The arguments, with pointers replaced by their values. Edit starts from these. */
  args: Record<string, unknown>;
  /** The arguments with their pointers, which tell a site's text from the caller's own. */
  given: unknown;
  /** What the tool made of the arguments: what runs. */
  prepared: unknown;
  risk: Extract<Risk, { question: Question }>;
  resume?: CallOptions["resume"];
  /** Where the question is about the cost of a recipe's `texts`: the estimate that it shows. */
  textTokens?: number;
}

export interface Approval extends StoredCall {
  id: string;
  state: (typeof approvals.$inferSelect)["state"];
  answeredBy?: string;
  /** The call's result, once it has run. */
  result?: ToolResult;
}

const LIFETIME = DAY;
const KEPT = 30 * DAY;

export const isApprovalId = (id: string): boolean => /^a\d+$/.test(id);

export class Approvals {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  add(call: StoredCall): Approval {
    const row = { state: "waiting", call, at: this.clock.now() } as const;
    return this.#read(this.db.insert(approvals).values(row).returning().get());
  }

  get(id: string): Approval {
    const row = isApprovalId(id) ? this.db.select().from(approvals).where(hasId(id)).get() : undefined;
    if (!row) throw new InputError(message("notice.noRequest", { id }));
    return this.#read(row);
  }

  waiting(): Approval[] {
    const rows = this.db.select().from(approvals).where(eq(approvals.state, "waiting")).all();
    return rows.map((row) => this.#read(row)).filter(({ state }) => state === "waiting");
  }

  /** Records the first answer, and refuses any other. It is on disk before the call runs, so no crash repeats that. */
  answer(id: string, state: "approved" | "cancelled" | "replaced", person: string): Approval {
    return durably(this.db, () => {
      const { state: earlier } = this.get(id);
      if (earlier === "expired") throw new PincerError(message("request.expired"));
      if (earlier !== "waiting") throw new PincerError(message("request.answered", { state: earlier }));
      this.db.update(approvals).set({ state, answeredBy: person }).where(hasId(id)).run();
      return this.get(id);
    });
  }

  recordResult(id: string, { secret: _secret, ...result }: ToolResult): void {
    this.db.update(approvals).set({ result }).where(hasId(id)).run();
  }

  /** Expires the approvals that have waited too long, and returns their ids. */
  sweep(): string[] {
    const now = this.clock.now();
    this.db
      .delete(approvals)
      .where(lte(approvals.at, now - KEPT))
      .run();
    const overdue = and(eq(approvals.state, "waiting"), lte(approvals.at, now - LIFETIME));
    const expired = this.db.update(approvals).set({ state: "expired" }).where(overdue).returning().all();
    return expired.map((row) => this.#read(row).id);
  }

  #read(row: typeof approvals.$inferSelect): Approval {
    const overdue = row.state === "waiting" && this.clock.now() - row.at >= LIFETIME;
    const state = overdue ? "expired" : row.state;
    const result = (row.result ?? undefined) as ToolResult | undefined;
    return { ...(row.call as StoredCall), id: `a${row.id}`, state, answeredBy: row.answeredBy ?? undefined, result };
  }
}

const hasId = (id: string): ReturnType<typeof eq> => eq(approvals.id, Number(id.slice(1)));
