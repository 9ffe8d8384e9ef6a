import { and, eq, or, type SQL } from "drizzle-orm";
import type { Db } from "../db/index.ts";
import { siteMarks } from "../db/schema/approvals.ts";
import { InputError } from "../errors.ts";
import type { Caller } from "./call.ts";
import { hostsNamedIn, type Standing } from "./policy.ts";

type Mark = (typeof siteMarks.$inferSelect)["mark"];

/** What the policy remembers: sites read, named and granted. */
export class SiteMarks {
  constructor(private readonly db: Db) {}

  standing({ conversation, person, role, profile }: Caller): Standing {
    const marks = this.#select(or(eq(siteMarks.scope, conversation), scoped(profile, "always")));
    const sites = (...wanted: Mark[]): string[] =>
      marks.filter((row) => wanted.includes(row.mark) && ["", person].includes(row.person)).map(({ site }) => site);
    return {
      role,
      read: sites("read"),
      named: sites("named"),
      opened: sites("opened"),
      granted: sites("task", "always"),
    };
  }

  mark({ conversation, profile }: Caller, mark: Exclude<Mark, "named">, site: string): void {
    this.#insert({ scope: mark === "always" ? profile : conversation, mark, site, person: "" });
  }

  /** A person's message begins a new task, and may name sites. */
  beginTask({ conversation, person }: Caller, text: string): void {
    this.db.delete(siteMarks).where(scoped(conversation, "task")).run();
    for (const site of hostsNamedIn(text)) this.#insert({ scope: conversation, mark: "named", site, person });
  }

  forget(conversation: string): void {
    this.db.delete(siteMarks).where(eq(siteMarks.scope, conversation)).run();
  }

  /** The sites that are always allowed. */
  grants(): { id: string; profile: string }[] {
    return this.#select(eq(siteMarks.mark, "always")).map(({ site, scope }) => ({ id: site, profile: scope }));
  }

  revoke(site: string): void {
    const granted = and(eq(siteMarks.mark, "always"), eq(siteMarks.site, site));
    if (this.db.delete(siteMarks).where(granted).returning().all().length === 0) {
      throw new InputError(`${site} has no standing grant. pincer sites list shows those that have.`);
    }
  }

  #select(where: SQL | undefined): (typeof siteMarks.$inferSelect)[] {
    return this.db.select().from(siteMarks).where(where).all();
  }

  #insert(row: typeof siteMarks.$inferInsert): void {
    this.db.insert(siteMarks).values(row).onConflictDoNothing().run();
  }
}

function scoped(scope: string, mark: Mark): SQL | undefined {
  return and(eq(siteMarks.scope, scope), eq(siteMarks.mark, mark));
}
