import { and, count, eq, isNull, or, type SQL } from "drizzle-orm";
import type { Clock } from "../../clock.ts";
import { atomically, type Db } from "../../db/index.ts";
import { skills, toolkits } from "../../db/schema/skills.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { hostsOf } from "../binding.ts";
import type { Toolkit } from "../format/parse.ts";
import type { Skill } from "../format/skill.ts";
import { withoutWaivers } from "../risk.ts";
import { indexSkills, searchIndex } from "./search.ts";

type Source = (typeof skills.$inferSelect)["source"];

const ENABLED = or(isNull(skills.toolkit), eq(toolkits.enabled, true));

/** The installed skills and toolkits. The skills of a disabled toolkit are kept, but not found or listed. */
export class SkillStore {
  #indexed = false;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** Saves all of the skills or none. A skill whose id exists is replaced. */
  save(saved: readonly Skill[], { toolkit, source }: { toolkit?: Toolkit; source: Source }): void {
    this.#change(() => {
      if (toolkit)
        this.db.insert(toolkits).values(toolkit).onConflictDoUpdate({ target: toolkits.id, set: toolkit }).run();
      for (const skill of saved) {
        const definition = JSON.stringify(source === "model" ? withoutWaivers(skill) : skill);
        // Without a toolkit, a skill that is replaced stays in the one it had.
        const row = { id: skill.id, toolkit: toolkit?.id, source, definition, savedAt: this.clock.now() };
        this.db.insert(skills).values(row).onConflictDoUpdate({ target: skills.id, set: row }).run();
      }
    });
  }

  find(id: string): Skill | undefined {
    return this.#select(and(ENABLED, eq(skills.id, id)))[0];
  }

  /** The toolkit that a skill is in, enabled or not. */
  toolkitOf(id: string): string | undefined {
    return (
      this.db.select({ toolkit: skills.toolkit }).from(skills).where(eq(skills.id, id)).get()?.toolkit ?? undefined
    );
  }

  get(id: string): Skill {
    const skill = this.find(id);
    if (skill) return skill;
    const toolkit = this.toolkitOf(id);
    if (toolkit) throw new InputError(message("notice.skillDisabled", { id, toolkit }));
    throw this.#unknown(id);
  }

  list(): Skill[] {
    return this.#select(ENABLED);
  }

  remove(id: string): void {
    const removed = this.#change(() => this.db.delete(skills).where(eq(skills.id, id)).returning().all());
    if (removed.length === 0) throw this.#unknown(id);
  }

  /** Finds the skills that match a query, best first. */
  search(query: string, limit = 10): Skill[] {
    if (!this.#indexed) atomically(this.db, () => indexSkills(this.db.$client, this.list()));
    // A transaction that is rolled back takes the index with it.
    this.#indexed = !this.db.$client.inTransaction;
    return searchIndex(this.db.$client, query, limit).flatMap((id) => this.find(id) ?? []);
  }

  /** The hosts of the skills that the operator imported. */
  importedHosts(): string[] {
    return [...new Set(this.#select(and(ENABLED, eq(skills.source, "import"))).flatMap(hostsOf))];
  }

  toolkits(): (Toolkit & { enabled: boolean; skills: number })[] {
    return this.db
      .select({
        id: toolkits.id,
        description: toolkits.description,
        enabled: toolkits.enabled,
        skills: count(skills.id),
      })
      .from(toolkits)
      .leftJoin(skills, eq(skills.toolkit, toolkits.id))
      .groupBy(toolkits.id)
      .all();
  }

  /** A toolkit with its skills, enabled or not. With its recipes added, this is its file. */
  toolkit(id: string): Toolkit & { skills: Skill[] } {
    const found = this.db.select().from(toolkits).where(eq(toolkits.id, id)).get();
    if (!found) {
      const known = this.toolkits().map((toolkit) => toolkit.id);
      throw new InputError(`There is no toolkit ${id}. Installed: ${known.join(", ") || "none"}.`);
    }
    return { id, description: found.description, skills: this.#select(eq(skills.toolkit, id)) };
  }

  enableToolkit(id: string, enabled: boolean): void {
    this.toolkit(id);
    this.#change(() => this.db.update(toolkits).set({ enabled }).where(eq(toolkits.id, id)).run());
  }

  /** Removes a toolkit, and its skills with it. */
  removeToolkit(id: string): void {
    this.toolkit(id);
    this.#change(() => this.db.delete(toolkits).where(eq(toolkits.id, id)).run());
  }

  #select(where: SQL | undefined): Skill[] {
    return this.db
      .select({ definition: skills.definition })
      .from(skills)
      .leftJoin(toolkits, eq(skills.toolkit, toolkits.id))
      .where(where)
      .orderBy(skills.id)
      .all()
      .map(({ definition }) => JSON.parse(definition));
  }

  #change<T>(change: () => T): T {
    this.#indexed = false;
    return atomically(this.db, change);
  }

  #unknown(id: string): InputError {
    const near = this.search(id, 3).map((skill) => skill.id);
    const remedy =
      near.length > 0 ? `The nearest are ${near.join(", ")}.` : "Import one with pincer skills import FILE.";
    return new InputError(`There is no skill ${id}. ${remedy}`);
  }
}
