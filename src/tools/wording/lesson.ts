import type { Finding, Lesson, Tried } from "../../learn/lesson.ts";
import { type Language, message, type Text, worded } from "../../messages/index.ts";
import type { ResourceInput } from "../../resources/index.ts";
import { riskOf } from "../../skills/index.ts";
import type { Question } from "../policy.ts";
import { hostOf, oneLine, type Say, sayIn } from "./index.ts";

const MOST_FIELDS_NAMED = 12;

/** What was learned, in plain words, and then the calls that saving it would allow. `known` are the saved resources. */
export function lessonCard(lesson: Lesson, known: string[], language: Language): Question {
  const { site, resources, findings, recipes, skills, tried, notes } = lesson;
  const lines = resources.map((resource, at) => {
    const facts = [
      ...factsOf(resource, findings[at]),
      ...(known.includes(resource.id) ? [message("learn.replaces")] : []),
    ];
    return `${resource.id}: ${facts.map((fact) => worded(fact, language)).join("; ")}`;
  });
  const recipeFields = recipes.map(({ id, description }) => ({ name: id, value: description }));
  const say = sayIn(language);
  const skillFields = skills.map((skill) => {
    const { method, baseUrl, path } = skill.api;
    const call = `${method} ${baseUrl === site ? "" : baseUrl}${path}`;
    return {
      name: skill.id,
      value: [call, say("details.risk", { risk: riskOf(skill) }), trialWords(tried[skill.id], say)].join(" · "),
    };
  });
  const fields = [...recipeFields, ...skillFields];
  const title = worded(message("learn.title", { host: hostOf(site) }), language);
  return { title, level: "moderate", lines, fields, footer: notes.map((note) => worded(note, language)) };
}

function* factsOf(
  resource: ResourceInput,
  { count, filters = [], shown = [] }: Partial<Finding> = {},
): Generator<Text> {
  if (count) yield message("learn.found", { ...count });
  const written = [
    ...shown.flatMap(({ fields }) => fields),
    ...[resource.update ?? []].flat().flatMap(({ writes = [] }) => writes),
  ];
  const titles = [...new Set(written)].map((name) => oneLine(String(resource.fields[name]?.title ?? name), 40));
  const more = titles.length > MOST_FIELDS_NAMED ? "…" : "";
  yield message("learn.canChange", { fields: titles.slice(0, MOST_FIELDS_NAMED).join(", ") + more });
  if (filters.length > 0) yield message("learn.canFilter", { filters: oneLine(filters.join(", "), 200) });
  if (resource.create) yield message("learn.canCreate");
  if (resource.delete) yield message("learn.canDelete");
}

function trialWords(tried: Tried | undefined, say: Say): string {
  switch (tried?.kind) {
    case undefined:
      return say("trial.notSent");
    case "works":
      return say("trial.works");
    case "mended":
      return say("trial.mended", { change: tried.change });
    case "fails":
      return say("trial.fails", { why: oneLine(tried.reason, 200) });
  }
}
