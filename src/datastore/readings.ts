import { eq } from "drizzle-orm";
import type { Db } from "../db/index.ts";
import { readings } from "../db/schema/readings.ts";
import { type Reading, readingSchema } from "./sheets/options.ts";

/** What people answered about ambiguous cells. `scope` is a conversation, or the id of a schedule or hook. */
export function rememberedReading(db: Db, scope: string): Reading {
  const rows = db.select().from(readings).where(eq(readings.scope, scope)).all();
  return readingSchema.parse(Object.fromEntries(rows.map(({ option, value }) => [option, value])));
}

export function rememberReading(db: Db, scope: string, option: keyof Reading, value: string): void {
  const target = [readings.scope, readings.option];
  db.insert(readings).values({ scope, option, value }).onConflictDoUpdate({ target, set: { value } }).run();
}

export function forgetReadings(db: Db, scope: string): void {
  db.delete(readings).where(eq(readings.scope, scope)).run();
}
