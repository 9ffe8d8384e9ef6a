// Slow: each toolkit is read in a process of its own.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildRequest, isWrite, withoutWaivers } from "../../src/skills/index.ts";
import { ROOT } from "../support/basics.ts";
import { openLibrary } from "../support/library.ts";

const FOLDER = join(ROOT, "skills");

function sampleOf({ type, items = {}, properties = [] }: any): unknown {
  if (type === "array") return [sampleOf(items)];
  if (type !== "object") return "1";
  return Object.fromEntries(properties.filter((one: any) => one.required).map((one: any) => [one.name, sampleOf(one)]));
}

test.each(readdirSync(FOLDER))("%s imports cleanly, says how it was tested, and builds every request", async (name) => {
  const { toolkit, skills, warnings } = await openLibrary().read(await Bun.file(join(FOLDER, name)).bytes(), name);
  expect(warnings).toEqual([]);
  expect(toolkit!.description).toMatch(/tested (only )?(against|by)/i);
  for (const skill of skills) {
    const args: any = sampleOf({ type: "object", properties: skill.parameters });
    const site = skill.api.baseUrl ?? `https://${skill.binding.hostPatterns[0]!.replace("*", "shop")}`;
    const { url, body = "" } = await buildRequest(skill, args, { site, idempotencyKey: "key" });
    expect(url).toStartWith(site);
    expect(url + body).not.toMatch(/\{%|%7B/);
    expect(isWrite(skill)).toBe(isWrite(withoutWaivers(skill)));
  }
});
