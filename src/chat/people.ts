import { randomInt } from "node:crypto";
import { count, eq, lte } from "drizzle-orm";
import { type Clock, MINUTE } from "../clock.ts";
import { atomically, type Db } from "../db/index.ts";
import { pairings, people } from "../db/schema/chat.ts";
import { InputError } from "../errors.ts";
import { type Language, message, worded } from "../messages/index.ts";
import type { Role } from "../tools/call.ts";
import { splitId } from "./conversations.ts";

/** The user id of whoever holds the gateway's token, in the terminal, the console and the CLI. */
export const OWNER = "owner";
/** Whether a person is the owner, at any door. A `#suffix` tells one CLI command's requests from another's. */
export const isOwner = (person: string): boolean => /^(terminal|web|cli|mcp):owner(#|$)/.test(person);

export const PAIRING_MINUTES = 15;
const MOST_PAIRINGS = 100;
// No letters that are easily taken for one another.
const CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

export interface Person {
  id: string;
  name: string;
  role: Role;
  allowedBy: "setting" | "pairing";
}

/** Who may speak, and in which role. */
export class People {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    /** Operators by setting. */
    private readonly allowed: readonly string[],
  ) {}

  roleOf(id: string): Role | undefined {
    if (isOwner(id)) return "operator";
    return this.#find(id)?.role ?? (this.allowed.includes(id) ? "operator" : undefined);
  }

  nameOf(id: string, language?: Language): string {
    if (!isOwner(id)) return this.#find(id)?.name ?? id;
    return worded(message("job.owner", { door: splitId(id)[0] }), language);
  }

  /** Records a person's display name. Of a stranger, nothing is kept beyond their pairing. */
  rename(id: string, name: string): void {
    this.db.update(pairings).set({ name }).where(eq(pairings.person, id)).run();
    if (isOwner(id) || !this.roleOf(id)) return;
    this.db.insert(people).values({ id, name }).onConflictDoUpdate({ target: people.id, set: { name } }).run();
  }

  list(): Person[] {
    const known = this.db.select({ id: people.id }).from(people).all();
    return [...new Set([...this.allowed, ...known.map(({ id }) => id)])].flatMap((id) => {
      const role = this.roleOf(id);
      const allowedBy = this.allowed.includes(id) ? "setting" : "pairing";
      return role ? [{ id, name: this.nameOf(id), role, allowedBy }] : [];
    });
  }

  get(id: string): Person {
    const person = this.list().find((known) => known.id === id);
    if (!person) throw new InputError(`${id} has no access. pincer people list shows who has.`);
    return person;
  }

  /** Gives a stranger their pairing code, or nothing if they were told just now or too many strangers wait. */
  pairingCode(person: string, name: string, conversation: string): string | undefined {
    const now = this.clock.now();
    this.#dropExpiredPairings();
    const open = this.db.select().from(pairings).where(eq(pairings.person, person)).get();
    if (open) {
      if (now - open.toldAt < MINUTE) return undefined;
      this.db.update(pairings).set({ toldAt: now }).where(eq(pairings.person, person)).run();
      return open.code;
    }
    if ((this.db.select({ waiting: count() }).from(pairings).get()?.waiting ?? 0) >= MOST_PAIRINGS) return undefined;
    const code = Array.from({ length: 8 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
    const expiresAt = now + PAIRING_MINUTES * MINUTE;
    this.db.insert(pairings).values({ code, person, name, conversation, expiresAt, toldAt: now }).run();
    return code;
  }

  pair(code: string, role: Role): Person & { conversation: string } {
    return atomically(this.db, () => {
      this.#dropExpiredPairings();
      const pairing = this.db.delete(pairings).where(eq(pairings.code, code.trim().toUpperCase())).returning().get();
      if (!pairing) throw new InputError("That code is wrong, used or expired. Message the bot again for a new one.");
      this.#store(pairing.person, pairing.name, role);
      return { ...this.get(pairing.person), conversation: pairing.conversation };
    });
  }

  setRole(id: string, role: Role): Person {
    this.#store(id, this.get(id).name, role);
    return this.get(id);
  }

  revoke(id: string): void {
    const { name, allowedBy } = this.get(id);
    if (allowedBy === "setting") {
      const variable = `${splitId(id)[0].toUpperCase()}_ALLOWED_USERS`;
      throw new InputError(`${id} is allowed by a setting. Take them out of ${variable}, and restart.`);
    }
    this.#store(id, name, null);
  }

  #store(id: string, name: string, role: Role | null): void {
    this.db.insert(people).values({ id, name, role }).onConflictDoUpdate({ target: people.id, set: { role } }).run();
  }

  #find(id: string): typeof people.$inferSelect | undefined {
    return this.db.select().from(people).where(eq(people.id, id)).get();
  }

  #dropExpiredPairings(): void {
    this.db.delete(pairings).where(lte(pairings.expiresAt, this.clock.now())).run();
  }
}
