import { expect, test } from "bun:test";
import { DAY } from "../../src/clock.ts";
import { openDatabase } from "../../src/db/index.ts";
import type { Bundle } from "../../src/jobs/index.ts";
import { FirstEdits } from "../../src/tools/first-edit.ts";

test("the agent's first edit is left out of plans across restarts, until a job has done the rest or a day has passed", () => {
  const db = openDatabase(":memory:");
  let now = 0;
  const jobs: any[] = [];
  const restarted = () => new FirstEdits({ db, clock: { now: () => now }, jobs: { list: () => jobs } });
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
