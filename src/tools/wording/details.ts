import { mask } from "../../config/mask.ts";
import type { Job, Preview } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { isWrite, riskOf } from "../../skills/index.ts";
import type { Question } from "../policy.ts";
import { jobTitle, rowName } from "./names.ts";
import { EFFECTS } from "./plan.ts";
import { exactly, oneLine, sayIn } from "./values.ts";

const NOT_SHOWN = ["$schema", "id", "description", "inputs"];

const isEmpty = (value: unknown): boolean => value === undefined || JSON.stringify(value) === "{}";

/** What a card leaves out for being a programmer's business: the endpoints, and the recipe with its expressions. */
export function describeDetails(job: Job, { risk, skipped, effects }: Preview, language: Language = "en"): Question {
  const say = sayIn(language);
  const { recipe, resource, skills } = job.bundle;
  const calls = resource && EFFECTS.flatMap((effect) => (effects?.[effect] ? (resource[effect] ?? []) : []));
  const used = new Set(calls?.map(({ skill }) => skill));
  const parts = Object.entries(mask({ ...recipe, calls })).filter(
    ([name, value]) => !NOT_SHOWN.includes(name) && !isEmpty(value),
  );
  return {
    title: say("details.title", { title: jobTitle(job, language), id: job.id }),
    level: risk === "dangerous" ? risk : "safe",
    // A resource brings along writes that this job does not make.
    lines: skills
      .filter((skill) => !calls || !isWrite(skill) || used.has(skill.id))
      .map((skill) => {
        const { method, path, baseUrl } = skill.api;
        const elsewhere = baseUrl && URL.parse(baseUrl)?.origin !== job.site ? baseUrl : "";
        return `${method} ${mask(elsewhere + path)} · ${say("details.risk", { risk: riskOf(skill) })} · ${skill.id}`;
      }),
    fields: job.origin === "call" ? [] : parts.map(([name, value]) => ({ name, value: exactly(value) })),
    footer: [
      ...skipped.flatMap((row) => (row.detail ? `${rowName(row)}: ${oneLine(row.detail, 300)}` : [])),
      say("details.where", { site: job.site, profile: job.profile }),
    ],
  };
}
