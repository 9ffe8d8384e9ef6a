import { createHmac, randomBytes } from "node:crypto";
import { and, eq, gt, lte } from "drizzle-orm";
import { type Clock, DAY, MINUTE } from "../../clock.ts";
import { type Db, durably } from "../../db/index.ts";
import { consoleSessions } from "../../db/schema/console.ts";
import { Guesses, type Refusal } from "../../guesses.ts";

export const LINK_LIFE = 5 * MINUTE;
export const SESSION_LIFE = 7 * DAY;

interface Link {
  digest: string;
  expiresAt: number;
  guesses: Guesses;
}

const random = (bytes: number): string => randomBytes(bytes).toString("base64url");

/**
 * Single-use codes, and the sessions that they are traded for. Only digests are kept, and those are keyed with the
 * gateway's token, so a new token ends them all.
 */
export class ConsoleAccess {
  readonly #links = new Map<string, Link>();
  // Kept apart from each link's own count, so that a stranger's guesses lock nobody out.
  readonly #strangers: Guesses;

  constructor(private readonly parts: { db: Db; clock: Clock; token: { readonly value: string } }) {
    this.#strangers = new Guesses(parts.clock);
  }

  newCode(): string {
    const { clock } = this.parts;
    const id = random(6);
    const code = `${id}.${random(24)}`;
    this.#links.set(id, {
      digest: this.#digest(code),
      expiresAt: clock.now() + LINK_LIFE,
      guesses: new Guesses(clock),
    });
    return code;
  }

  signIn(code: string): { session: string } | { refused: Refusal } {
    const { db, clock } = this.parts;
    const now = clock.now();
    for (const [id, { expiresAt }] of this.#links) if (expiresAt <= now) this.#links.delete(id);
    const [id = ""] = code.split(".");
    const link = this.#links.get(id);
    if (!link || link.guesses.throttled || link.digest !== this.#digest(code)) {
      return { refused: (link?.guesses ?? this.#strangers).refuse() };
    }
    this.#links.delete(id);
    const session = random(32);
    const row = { digest: this.#digest(session), expiresAt: now + SESSION_LIFE };
    db.delete(consoleSessions).where(lte(consoleSessions.expiresAt, now)).run();
    db.insert(consoleSessions).values(row).run();
    return { session };
  }

  admits(session: string): boolean {
    const { db, clock } = this.parts;
    const live = and(eq(consoleSessions.digest, this.#digest(session)), gt(consoleSessions.expiresAt, clock.now()));
    return db.select().from(consoleSessions).where(live).get() !== undefined;
  }

  signOut(session: string): void {
    const { db } = this.parts;
    const own = eq(consoleSessions.digest, this.#digest(session));
    durably(db, () => db.delete(consoleSessions).where(own).run());
  }

  #digest(secret: string): string {
    return createHmac("sha256", this.parts.token.value).update(secret).digest("hex");
  }
}
