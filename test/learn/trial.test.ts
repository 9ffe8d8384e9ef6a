import { expect, test } from "bun:test";
import { tryRead } from "../../src/learn/trial.ts";
import { skillSchema } from "../../src/skills/index.ts";
import { ok } from "../jobs/desk.ts";

test("a drafted list fails its trial where it gives no rows, though the recorded reply had some", async () => {
  const api = { method: "GET", baseUrl: "https://shop.example.com", path: "/items" };
  const skill = skillSchema.parse({ id: "list", api, response: { records: "$.items" } });
  const endpoint: any = { slots: [], sample: { records: { rows: [{ id: 1 }] } } };
  const trial = (items: object[]) => tryRead(skill, endpoint, async () => ok({ items }) as any);
  expect(await trial([{ id: 1 }])).toMatchObject({ kind: "works" });
  expect(await trial([])).toEqual({ kind: "fails", reason: "the reply has no rows at $.items" });
});
