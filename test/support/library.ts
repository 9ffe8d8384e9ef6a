import { systemClock } from "../../src/clock.ts";
import { openDatabase } from "../../src/db/index.ts";
import { RecipeStore } from "../../src/jobs/index.ts";
import { ResourceStore } from "../../src/resources/index.ts";
import { SkillStore } from "../../src/skills/index.ts";
import { Library } from "../../src/tools/library.ts";

/** An empty library in memory, with no gateway around it. */
export function openLibrary() {
  const db = openDatabase(":memory:");
  return new Library(db, new SkillStore(db, systemClock), new ResourceStore(db), new RecipeStore(db), {
    running: () => [],
    stopFor: () => [],
  } as any);
}
