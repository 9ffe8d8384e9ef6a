import { createHmac, randomBytes } from "node:crypto";
import { and, gt, inArray, lte, type SQL } from "drizzle-orm";
import { AttemptLimit, type Refusal } from "../brute-force.ts";
import { type Clock, DAY, MINUTE } from "../clock.ts";
import { type Db, durably } from "../db/index.ts";
import { consoleSessions } from "../db/schema/console.ts";

export const LINK_LIFE = 5 * MINUTE;
export const SESSION_LIFE = 7 * DAY;

interface SignInLink {
  digest: string;
  expiresAt: number;
  guesses: AttemptLimit;
}

/** What a request brings: its cookie, and the key that its browser keeps for this port alone. */
export interface Credentials {
  session: string;
  key?: string;
}

const random = (bytes: number): string => randomBytes(bytes).toString("base64url");

/**
 * Single-use codes, and the sessions that they are traded for. Only digests are kept, and those are keyed with the
 * gateway's token, so a new token ends them all.
 */
export class ConsoleAccess {
  readonly #links = new Map<string, SignInLink>();
  // Kept apart from each link's own count, so that a stranger's guesses lock nobody out.
  readonly #strangers: AttemptLimit;

  constructor(private readonly parts: { db: Db; clock: Clock; token: { readonly value: string } }) {
    this.#strangers = new AttemptLimit(parts.clock);
  }

  newCode(): string {
    const { clock } = this.parts;
    const id = random(6);
    const code = `${id}.${random(24)}`;
    this.#links.set(id, {
      digest: this.#digest(code),
      expiresAt: clock.now() + LINK_LIFE,
      guesses: new AttemptLimit(clock),
    });
    return code;
  }

  /** Trades a sign-in code for a session. With a `key`, the session is admitted only together with that key. */
  signIn(code: string, key?: string): { session: string } | { refused: Refusal } {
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
    const row = { digest: this.#digest(key ? `${session} ${key}` : session), expiresAt: now + SESSION_LIFE };
    db.delete(consoleSessions).where(lte(consoleSessions.expiresAt, now)).run();
    db.insert(consoleSessions).values(row).run();
    return { session };
  }

  admits(credentials: Credentials): boolean {
    const { db, clock } = this.parts;
    const live = and(this.#rowOf(credentials), gt(consoleSessions.expiresAt, clock.now()));
    return db.select().from(consoleSessions).where(live).get() !== undefined;
  }

  signOut(credentials: Credentials): void {
    const { db } = this.parts;
    durably(db, () => db.delete(consoleSessions).where(this.#rowOf(credentials)).run());
  }

  #rowOf({ session, key }: Credentials): SQL {
    return inArray(consoleSessions.digest, [this.#digest(session), this.#digest(`${session} ${key}`)]);
  }

  #digest(secret: string): string {
    return createHmac("sha256", this.parts.token.value).update(secret).digest("hex");
  }
}
