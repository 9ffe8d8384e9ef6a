import { randomBytes } from "node:crypto";
import { and, desc, eq, gt, lte, max, notInArray } from "drizzle-orm";
import { type Clock, MINUTE } from "../clock.ts";
import { atomically, type Db } from "../db/index.ts";
import { pointers } from "../db/schema/pointers.ts";
import { InputError } from "../errors.ts";
import { isRecord, selectPath } from "../expressions/index.ts";
import { type Query, runQuery } from "./query.ts";
import { isSheet } from "./sheets/sheet.ts";
import { recordsOf } from "./sheets/table.ts";
import { summarise } from "./summary.ts";

const LONGEST_SHOWN = 3000;
const MOST_POINTERS = 50;
const LIFETIME = 30 * MINUTE;

const NAME = String.raw`ref_\w+_\d+_[0-9a-f]{8}`;
const POINTER = new RegExp(`^(?<name>${NAME})(?:#(?<path>.*))?$`, "s");
const POINTER_VARIABLE = new RegExp(String.raw`(?<=\$)${NAME}`, "g");

/** Large values, which the model knows by a pointer and a summary. Each belongs to one conversation. */
export class DataStore {
  readonly #db: Db;
  readonly #clock: Clock;

  constructor(db: Db, clock: Clock) {
    this.#db = db;
    this.#clock = clock;
  }

  /** A result as the model sees it: whole where it is short, and otherwise a pointer with its summary. */
  present(conversation: string, source: string, value: unknown): string {
    const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
    if (text.length <= LONGEST_SHOWN && !isSheet(value)) return text;
    return this.describe(conversation, this.put(conversation, source, value));
  }

  put(conversation: string, source: string, value: unknown): string {
    return atomically(this.#db, () => {
      const { number, recency } = this.#next(conversation);
      const label = source.replace(/\W+/g, "_").slice(0, 40) || "data";
      const name = `ref_${label}_${number}_${randomBytes(4).toString("hex")}`;
      const json = JSON.stringify(value ?? null);
      this.#db.insert(pointers).values({ name, conversation, number, recency, usedAt: this.#clock.now(), json }).run();
      const own = eq(pointers.conversation, conversation);
      const kept = this.#db.select({ name: pointers.name }).from(pointers).where(own).orderBy(desc(pointers.recency));
      this.#db
        .delete(pointers)
        .where(and(own, notInArray(pointers.name, kept.limit(MOST_POINTERS))))
        .run();
      return name;
    });
  }

  describe(conversation: string, pointer: string): string {
    return summarise(pointer, this.#get(conversation, pointer));
  }

  /** Replaces each `pointer` and `pointer#JSONPath`, at any depth, by its value. */
  resolve(conversation: string, args: unknown): unknown {
    if (typeof args === "string") return POINTER.test(args) ? this.#get(conversation, args) : args;
    if (Array.isArray(args)) return args.map((item) => this.resolve(conversation, item));
    if (!isRecord(args)) return args;
    return Object.fromEntries(Object.entries(args).map(([key, part]) => [key, this.resolve(conversation, part)]));
  }

  async query(conversation: string, query: Query): Promise<unknown> {
    const open = (pointer: string): unknown => opened(this.#get(conversation, pointer));
    const others = query.expression?.match(POINTER_VARIABLE) ?? [];
    return await runQuery(open(query.pointer), query, Object.fromEntries(others.map((name) => [name, open(name)])));
  }

  sweep(): void {
    this.#db
      .delete(pointers)
      .where(lte(pointers.usedAt, this.#clock.now() - LIFETIME))
      .run();
  }

  #next(conversation: string): { number: number; recency: number } {
    const last = this.#db
      .select({ number: max(pointers.number), recency: max(pointers.recency) })
      .from(pointers)
      .where(eq(pointers.conversation, conversation))
      .get();
    return { number: (last?.number ?? 0) + 1, recency: (last?.recency ?? 0) + 1 };
  }

  #get(conversation: string, pointer: string): unknown {
    const { name = pointer, path } = POINTER.exec(pointer)?.groups ?? {};
    const now = this.#clock.now();
    const [stored] = this.#db
      .update(pointers)
      .set({ usedAt: now, recency: this.#next(conversation).recency })
      .where(and(eq(pointers.name, name), eq(pointers.conversation, conversation), gt(pointers.usedAt, now - LIFETIME)))
      .returning({ json: pointers.json })
      .all();
    if (!stored) {
      throw new InputError(`The pointer ${name} has expired, or is not of this conversation. Fetch its data again.`);
    }
    const value: unknown = JSON.parse(stored.json);
    if (!path) return value;
    const part = selectPath(opened(value), path);
    if (part === undefined) throw new InputError(`${name} has nothing at ${path}.`);
    return part;
  }
}

/** Paths and queries see a sheet as a list of its lines. */
function opened(value: unknown): unknown {
  return isSheet(value) ? recordsOf(value) : value;
}
