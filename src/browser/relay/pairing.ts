import { randomBytes, randomInt } from "node:crypto";
import { eq, lte } from "drizzle-orm";
import { AttemptLimit, type Refusal } from "../../brute-force.ts";
import { type Clock, MINUTE } from "../../clock.ts";
import { atomically, type Db } from "../../db/index.ts";
import { relayCodes, relayPairings } from "../../db/schema/browser.ts";

// No 0, 1, I or O, which are mistaken for each other.
const ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const CODE_LIFE = 10 * MINUTE;

export type Trade = { kind: "paired"; token: string } | { kind: Refusal };

const hashOf = (secret: string): string => Bun.SHA256.hash(secret, "hex");
const hashOfCode = (code: string): string => hashOf(code.toUpperCase().replace(/[\s-]/g, ""));

/** One-time codes, and the token that one is traded for. Only their hashes are stored. */
export class Pairing {
  readonly #guesses: AttemptLimit;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {
    this.#guesses = new AttemptLimit(clock);
  }

  newCode(): { code: string; expiresAt: number } {
    const half = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    const code = `${half()}-${half()}`;
    const expiresAt = this.clock.now() + CODE_LIFE;
    this.db
      .insert(relayCodes)
      .values({ hash: hashOfCode(code), expiresAt })
      .run();
    return { code, expiresAt };
  }

  /** Trades a code for a token, which replaces any other: a job must never move between two people's logins. */
  trade(code: string): Trade {
    const now = this.clock.now();
    if (this.#guesses.throttled) return { kind: "throttled" };
    return atomically(this.db, (): Trade => {
      this.db.delete(relayCodes).where(lte(relayCodes.expiresAt, now)).run();
      const given = eq(relayCodes.hash, hashOfCode(code));
      if (!this.db.delete(relayCodes).where(given).returning().get()) return { kind: this.#guesses.refuse() };
      const token = randomBytes(32).toString("base64url");
      this.revoke();
      this.db
        .insert(relayPairings)
        .values({ hash: hashOf(token), pairedAt: now })
        .run();
      return { kind: "paired", token };
    });
  }

  accepts(token: string): boolean {
    return (
      this.db
        .select()
        .from(relayPairings)
        .where(eq(relayPairings.hash, hashOf(token)))
        .get() !== undefined
    );
  }

  pairedAt(): number | undefined {
    return this.db.select().from(relayPairings).get()?.pairedAt;
  }

  /** Voids the token, and every code that is not yet used. */
  revoke(): void {
    this.db.delete(relayPairings).run();
    this.db.delete(relayCodes).run();
  }
}
