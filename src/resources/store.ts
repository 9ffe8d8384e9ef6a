import { eq } from "drizzle-orm";
import { atomically, type Db } from "../db/index.ts";
import { resources, toolkits } from "../db/schema/skills.ts";
import { InputError } from "../errors.ts";
import { excerpt } from "../expressions/index.ts";
import { message } from "../messages/index.ts";
import { nearest } from "../nearest.ts";
import type { Resource } from "./schema.ts";

export interface SavedResource {
  /** What a recipe or a command calls it: its id, or `toolkit.id` where another resource has the same id. */
  ref: string;
  toolkit?: string;
  resource: Resource;
}

interface Stored extends Omit<SavedResource, "ref"> {
  fullId: string;
  enabled: boolean;
}

/** The saved resources. An id is unique only within its toolkit, as many sites have "products". */
export class ResourceStore {
  constructor(private readonly db: Db) {}

  /** Saves all of the resources or none. Their toolkit must exist already. */
  save(list: readonly Resource[], toolkit?: string): void {
    atomically(this.db, () => {
      for (const definition of list) {
        const owner = toolkit ?? this.replacedBy(definition)?.toolkit;
        const fullId = owner ? `${owner}.${definition.id}` : definition.id;
        this.db
          .insert(resources)
          .values({ fullId, toolkit: owner, definition })
          .onConflictDoUpdate({ target: resources.fullId, set: { definition } })
          .run();
      }
    });
  }

  /** The resource that saving this one would replace. An edited copy of a toolkit's is known by its list skill. */
  replacedBy({ id, list }: Resource, toolkit?: string): Omit<SavedResource, "ref"> | undefined {
    const namesakes = this.#all().filter(({ resource }) => resource.id === id);
    const inPlace = namesakes.find((stored) => stored.toolkit === toolkit);
    if (toolkit) return inPlace;
    return namesakes.find(({ resource }) => resource.list.skill === list.skill) ?? inPlace;
  }

  /** Lists the resources, without those of disabled toolkits. */
  list(): SavedResource[] {
    const usable = this.#all().filter(({ enabled }) => enabled);
    const byId = Map.groupBy(usable, ({ resource }) => resource.id);
    return usable.map(({ fullId, toolkit, resource }) => ({
      ref: byId.get(resource.id)?.length === 1 ? resource.id : fullId,
      toolkit,
      resource,
    }));
  }

  /** A toolkit's resources, enabled or not. */
  inToolkit(toolkit: string): Resource[] {
    return this.#all().flatMap((stored) => (stored.toolkit === toolkit ? stored.resource : []));
  }

  /** Finds a resource. `from` is the toolkit of the recipe that asks, whose own resource goes before the others. */
  get(ref: string, from?: string): Resource {
    return this.#find(ref, from).resource;
  }

  remove(ref: string): void {
    const { fullId } = this.#find(ref);
    this.db.delete(resources).where(eq(resources.fullId, fullId)).run();
  }

  #find(ref: string, from?: string): Stored {
    const named = this.#all().filter(({ fullId, resource }) => fullId === ref || resource.id === ref);
    const usable = named.filter(({ enabled }) => enabled);
    const exact = named.find(({ toolkit }) => from && toolkit === from) ?? named.find(({ fullId }) => fullId === ref);
    if (!exact && usable.length > 1) {
      const choices = usable.map(({ fullId }) => fullId).join(", ");
      throw new InputError(message("resource.ambiguous", { ref, choices }));
    }
    const found = exact ?? usable[0] ?? named[0];
    if (!found) throw this.#unknown(ref);
    if (!found.enabled) throw new InputError(message("resource.disabled", { ref, toolkit: found.toolkit }));
    return found;
  }

  #unknown(wrong: string): InputError {
    const refs = this.list().map(({ ref }) => ref);
    const ref = excerpt(wrong);
    if (refs.length === 0) return new InputError(message("resource.none", { ref }));
    const near = nearest(wrong, refs);
    if (near) return new InputError(message("resource.misspelt", { ref, near }));
    return new InputError(message("resource.unknown", { ref, choices: refs.slice(0, 40).join(", ") }));
  }

  #all(): Stored[] {
    return this.db
      .select({ stored: resources, enabled: toolkits.enabled })
      .from(resources)
      .leftJoin(toolkits, eq(resources.toolkit, toolkits.id))
      .orderBy(resources.fullId)
      .all()
      .map(({ stored: { fullId, toolkit, definition }, enabled }) => ({
        fullId,
        toolkit: toolkit ?? undefined,
        enabled: enabled ?? true,
        resource: definition as Resource,
      }));
  }
}
