import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const recipes = sqliteTable("recipes", {
  id: text().primaryKey(),
  toolkit: text(),
  recipe: text({ mode: "json" }).$type<unknown>().notNull(),
});

export const jobs = sqliteTable(
  "jobs",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    state: text().notNull(),
    /** False for a dry run, and for a plan that is still being made. */
    visible: integer({ mode: "boolean" }).notNull(),
    conversation: text().notNull(),
    trigger: text(),
    parent: integer(),
    /** When a timed change is to end, until its end has been started or called off. */
    endsAt: integer("ends_at"),
    createdAt: integer("created_at").notNull(),
    header: text({ mode: "json" }).$type<unknown>().notNull(),
  },
  (table) => [
    index("jobs_state").on(table.state),
    index("jobs_conversation").on(table.conversation),
    index("jobs_trigger").on(table.trigger),
    index("jobs_parent").on(table.parent),
    index("jobs_ends_at").on(table.endsAt),
  ],
);

const job = () =>
  integer()
    .notNull()
    .references(() => jobs.id, { onDelete: "cascade" });

/** The large parts of a job, apart so that listing jobs does not read them. */
export const jobParts = sqliteTable(
  "job_parts",
  { job: job(), name: text().notNull(), value: text({ mode: "json" }).$type<unknown>() },
  (table) => [primaryKey({ columns: [table.job, table.name] })],
);

export const jobCounts = sqliteTable(
  "job_counts",
  { job: job(), state: text().notNull(), count: integer().notNull() },
  (table) => [primaryKey({ columns: [table.job, table.state] })],
);

export const jobRows = sqliteTable(
  "job_rows",
  {
    job: job(),
    position: integer().notNull(),
    key: text().notNull(),
    label: text().notNull(),
    state: text().notNull(),
    /** JSON: the row's values, and what was sent and answered. */
    entry: text().notNull(),
    /** JSON: the record and variables that the row was planned from. */
    basis: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.job, table.position] }),
    uniqueIndex("job_rows_key").on(table.job, table.key),
    index("job_rows_state").on(table.job, table.state, table.position),
    // All that a row is known by, so that a search of the history reads no row. A row enters it once, when it ends.
    index("job_rows_names")
      .on(
        table.job,
        table.position,
        table.key,
        table.label,
        sql`entry ->> 'code'`,
        sql`entry ->> 'otherCodes'`,
        sql`entry ->> 'newLabel'`,
        sql`basis ->> '$.record.sku'`,
        table.state,
      )
      .where(sql`state IN ('done', 'failed', 'unknown')`),
  ],
);
