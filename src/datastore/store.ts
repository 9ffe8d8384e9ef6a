import { randomBytes } from "node:crypto";
import { and, desc, eq, gt, lte, max, notInArray } from "drizzle-orm";
import { type Clock, MINUTE } from "../clock.ts";
import { atomically, type Db } from "../db/index.ts";
import { pointers } from "../db/schema/pointers.ts";
import { InputError } from "../errors.ts";
import { isRecord, selectPath } from "../expressions/index.ts";
import { type Query, runQuery } from "./query.ts";
import { rememberedReading } from "./readings.ts";
import { redecoded } from "./sheets/encoding.ts";
import { isSheet, type Sheet } from "./sheets/sheet.ts";
import { recordsOfSheet } from "./sheets/table.ts";
import { summarise } from "./summary.ts";

const LONGEST_SHOWN = 3000;
const MOST_POINTERS = 50;
const LIFETIME = 30 * MINUTE;

const NAME = String.raw`ref_\w+_\d+_[0-9a-f]{8}`;
const POINTER = new RegExp(`^(?<name>${NAME})(?:#(?<path>.*))?$`, "s");
const POINTER_VARIABLE = new RegExp(String.raw`(?<=\$)${NAME}`, "g");

/** Whether a value is all of a list, and what it is in words: "only 25 of the list's 94 items". */
export type Extent = NonNullable<(typeof pointers.$inferSelect)["extent"]>;

/** Large values, which the model knows by a pointer and a summary. Each belongs to one conversation. */
export class DataStore {
  readonly #db: Db;
  readonly #clock: Clock;

  constructor(db: Db, clock: Clock) {
    this.#db = db;
    this.#clock = clock;
  }

  /** A result as the model sees it: whole where it is short, and otherwise a pointer with its summary. */
  present(conversation: string, source: string, value: unknown, extent?: Extent): string {
    const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
    if (text.length <= LONGEST_SHOWN && !isSheet(value))
      return extent?.whole === false ? `${extentLine(extent)}\n${text}` : text;
    return this.describe(conversation, this.put(conversation, source, value, extent));
  }

  put(conversation: string, source: string, value: unknown, extent?: Extent): string {
    return atomically(this.#db, () => {
      const { number, recency } = this.#next(conversation);
      const label = source.replace(/\W+/g, "_").slice(0, 40) || "data";
      const name = `ref_${label}_${number}_${randomBytes(4).toString("hex")}`;
      const json = JSON.stringify(value ?? null);
      this.#db
        .insert(pointers)
        .values({ name, conversation, number, recency, usedAt: this.#clock.now(), extent, json })
        .run();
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
    const value = this.#get(conversation, pointer);
    const summary = summarise(pointer, isSheet(value) ? this.#decoded(conversation, value) : value);
    const extent = this.#extentOf(conversation, pointer);
    return extent ? `${summary}\n${extentLine(extent)}` : summary;
  }

  /** The first pointer in `args`, at any depth, that stands for a list of which it holds only a part. */
  partialIn(conversation: string, args: unknown): { pointer: string; says: string } | undefined {
    if (typeof args === "object" && args !== null) {
      return Object.values(args)
        .map((part) => this.partialIn(conversation, part))
        .find(Boolean);
    }
    if (typeof args !== "string" || !POINTER.test(args)) return undefined;
    const extent = this.#extentOf(conversation, args);
    if (extent?.whole !== false) return undefined;
    const value = this.#get(conversation, args);
    const isOneValue = args.includes("#") && !Array.isArray(value);
    return isOneValue ? undefined : { pointer: args, says: extent.says };
  }

  /** Replaces each `pointer` and `pointer#JSONPath`, at any depth, by its value. */
  resolve(conversation: string, args: unknown): unknown {
    if (typeof args === "string") return POINTER.test(args) ? this.#get(conversation, args) : args;
    if (Array.isArray(args)) return args.map((item) => this.resolve(conversation, item));
    if (!isRecord(args)) return args;
    return Object.fromEntries(Object.entries(args).map(([key, part]) => [key, this.resolve(conversation, part)]));
  }

  async query(conversation: string, query: Query): Promise<unknown> {
    const open = (pointer: string): unknown => this.#opened(conversation, this.#get(conversation, pointer));
    const others = query.expression?.match(POINTER_VARIABLE) ?? [];
    return await runQuery(open(query.pointer), query, Object.fromEntries(others.map((name) => [name, open(name)])));
  }

  /** How much of the site's list a query's result rests on. */
  extentOfQuery(conversation: string, query: Query, result: unknown): Extent | undefined {
    const names = [query.pointer, ...(query.expression?.match(POINTER_VARIABLE) ?? [])];
    const partial = names.map((name) => this.#extentOf(conversation, name)).find((extent) => extent?.whole === false);
    if (partial) return { whole: false, says: `worked out from ${partial.says.replace(/^worked out from /, "")}` };
    const isCut = query.limit === undefined && isRecord(result) && "nextOffset" in result && "items" in result;
    return isCut
      ? { whole: false, says: `only one page of the query's ${result.total} items`, byQuery: true }
      : undefined;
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

  #extentOf(conversation: string, pointer: string): Extent | undefined {
    const { name = pointer } = POINTER.exec(pointer)?.groups ?? {};
    const own = and(eq(pointers.name, name), eq(pointers.conversation, conversation));
    return this.#db.select({ extent: pointers.extent }).from(pointers).where(own).get()?.extent ?? undefined;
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
    const part = selectPath(this.#opened(conversation, value), path);
    if (part === undefined) throw new InputError(`${name} has nothing at ${path}.`);
    if (isSheet(value) && JSON.stringify(part).includes("\uFFFD")) {
      throw new InputError(`${pointer} holds text that is not UTF-8. Give ${name} whole, as a recipe's table input.`);
    }
    return part;
  }

  /** Paths and queries see a sheet as a list of its lines. */
  #opened(conversation: string, value: unknown): unknown {
    return isSheet(value) ? recordsOfSheet(this.#decoded(conversation, value)) : value;
  }

  #decoded(conversation: string, sheet: Sheet): Sheet {
    return redecoded(sheet, { remembered: rememberedReading(this.#db, conversation) });
  }
}

function extentLine({ whole, says, byQuery }: Extent): string {
  if (whole) return `This is ${says}.`;
  const remedy = byQuery
    ? "Give a larger limit for the rest."
    : "A count, a sum or a top 10 of it is not the list's. For every row, call plan_batch with the skill as source and no action.";
  return `Not the whole list: this is ${says}. ${remedy}`;
}
