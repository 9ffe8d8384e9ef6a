import { setImmediate as nextTick } from "node:timers/promises";
import { type Db, durably } from "../../db/index.ts";

/** Puts changes on disk, with one sync for all that are asked for in the same turn of the event loop. */
export class GroupSync {
  #group: { changes: (() => void)[]; synced: Promise<void> } | undefined;

  constructor(private readonly db: Db) {}

  commit(change: () => void): Promise<void> {
    this.#group ??= { changes: [], synced: nextTick().then(() => this.#flush()) };
    this.#group.changes.push(change);
    return this.#group.synced;
  }

  #flush(): void {
    const changes = this.#group?.changes ?? [];
    this.#group = undefined;
    durably(this.db, () => {
      for (const change of changes) change();
    });
  }
}
