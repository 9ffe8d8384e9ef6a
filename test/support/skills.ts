import { parseSkills, type Skill } from "../../src/skills/index.ts";

/** A parsed skill: a GET of shop.example.com, unless `api` and `rest` say otherwise. */
export function skillWith(api: object = {}, rest: object = {}): Skill {
  const skill = {
    id: "test",
    api: { method: "GET", baseUrl: "https://shop.example.com", path: "/api", ...api },
    ...rest,
  };
  return parseSkills(skill, "test.json").skills[0]!;
}
