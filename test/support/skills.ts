import { readImport } from "../../src/learn/import/read.ts";
import { buildRequest, parseSkills, type Skill } from "../../src/skills/index.ts";

/** A parsed skill: a GET of shop.example.com, unless `api` and `rest` say otherwise. */
export function skillWith(api: object = {}, rest: object = {}): Skill {
  const skill = {
    id: "test",
    api: { method: "GET", baseUrl: "https://shop.example.com", path: "/api", ...api },
    ...rest,
  };
  return parseSkills(skill, "test.json").skills[0]!;
}

/** Reads text, or a value as JSON, as an import does. */
export function imported(content: unknown, baseUrl?: string) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return readImport(Buffer.from(text), "file", { baseUrl });
}

/** The request that a skill would send. Nothing is sent. */
export function requestOf(skill: Skill | undefined, args = {}) {
  return buildRequest(skill!, args, { site: "https://shop.example.com", idempotencyKey: "once" });
}
