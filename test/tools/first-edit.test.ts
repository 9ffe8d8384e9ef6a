import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DAY } from "../../src/clock.ts";
import type { Bundle } from "../../src/jobs/index.ts";
import { FirstEdits } from "../../src/tools/first-edit.ts";

const root = mkdtempSync(join(tmpdir(), "pincer-first-edit-"));
afterAll(() => rmSync(root, { recursive: true }));

test("the agent's first edit is left out of plans across restarts, until a job has done the rest or a day has passed", () => {
  let now = 0;
  const jobs: any[] = [];
  const restarted = () => new FirstEdits({ home: { root }, clock: { now: () => now }, jobs: { list: () => jobs } });
  const bundle = { recipe: { add: { stock: 1 } }, resource: { list: { skill: "items" } } } as unknown as Bundle;
  const where = (conversation: string) => restarted().without(conversation, bundle).recipe.where;

  restarted().note("a", "items", [{ key: "7", fields: ["stock"] }]);
  expect(where("b")).toBeUndefined();
  restarted().note("b", "items", [{ key: "8", fields: ["stock"] }]);
  restarted().planned("a", bundle, "j1");
  jobs.push({ id: "j1", counts: { done: 0 } });
  expect(where("a")).toBe('{% $string($key) != "7" %}');

  jobs[0].counts.done = 3;
  expect(where("a")).toBeUndefined();
  expect(where("b")).toBe('{% $string($key) != "8" %}');
  now = DAY;
  expect(where("b")).toBeUndefined();
});
