import { type Effect, effectOf, hasEnded, type Job, type Preview, type Row } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import type { Question } from "../policy.ts";
import { argumentsText, fixedLine, ownArguments, undoLine } from "./facts.ts";
import { FieldWords } from "./fields.ts";
import { filesLine, skippedLines, unmatchedLines } from "./left-out.ts";
import { jobName, jobTitle, originLine, rowName } from "./names.ts";
import { selectionLines } from "./selection.ts";
import { timingLines } from "./timing.ts";
import { exactly, fieldsOf, hostOf, oneLine, present } from "./values.ts";

export const ROWS_SHOWN = 5;

export const EFFECTS = ["update", "create", "delete"] as const;

/** What a job will do, in a shop's words. `wholeIn` names the place that has every row. */
export function describePlan(job: Job, preview: Preview, wholeIn?: string, language: Language = "en"): Question {
  const words = new FieldWords(job, language);
  const { say } = words;
  const { call, risk } = preview;
  const warnings = preview.warnings.map((warning) => `⚠️ ${oneLine(warning, 600)}`);
  // Whether an ended job can still be undone is for its report to say.
  const undo = hasEnded(job) ? [] : [`${undoLine(preview, words)} · ${job.id}`];
  if (call) {
    const { method, url, body } = call.request;
    const sent = body === undefined ? [] : [{ name: say("plan.body"), value: exactly(body) }];
    return {
      title: jobName(job, language),
      level: risk,
      lines: [`${method} ${url}`],
      fields: [...fieldsOf(call.args), ...sent],
      footer: [...warnings, ...undo.map((line) => `${say("details.risk", { risk })} · ${line}`)],
    };
  }
  const effects = effectsOf(job, preview);
  const rows = preview.rows.slice(0, ROWS_SHOWN);
  const count = effects.update + effects.create + effects.delete - rows.length;
  return {
    title: jobTitle(job, language),
    level: effects.delete > 0 ? "dangerous" : risk,
    lines: present([
      ...headlines(job, preview, words),
      job.state === "planned" && job.reason && oneLine(job.reason, 600),
      ...planLines(job, preview, words),
    ]),
    table: rows.map((row) => present([rowName(row), rowChange(row, preview, effects, words)])),
    footer: present([
      count > 0 && (wholeIn ? say("plan.moreIn", { count, place: wholeIn }) : say("list.andMore", { count })),
      ...skippedLines(job, preview, words),
      ...unmatchedLines(preview, say),
      ...warnings,
      ...undo,
    ]),
  };
}

/** Counts the rows by what happens to them. With neither a resource nor fields, the skill's method and name tell. */
function effectsOf({ counts, bundle }: Job, { effects, fields, endpoint }: Preview): Record<Effect, number> {
  const counted = effects ?? { update: counts.total - counts.skipped, create: 0, delete: 0 };
  if (bundle.resource || fields.length > 0 || !endpoint) return counted;
  const isNamed = (verb: string): boolean => endpoint.skill.split(/[_-]|(?=[A-Z])/).includes(verb);
  if (endpoint.method === "DELETE" || isNamed("delete")) return { update: 0, create: 0, delete: counted.update };
  return isNamed("create") && !bundle.recipe.source?.skill ? { update: 0, create: counted.update, delete: 0 } : counted;
}

/** "29 products on shop.example.com will change", and the same for those that are created or deleted. */
export function headlines(job: Job, preview: Preview, words: FieldWords): string[] {
  const effects = effectsOf(job, preview);
  const planned = effects.update + effects.create + effects.delete;
  const tense = !hasEnded(job) ? "future" : job.counts.done === planned && planned > 0 ? "past" : "meant";
  const kinds = planned === 0 ? (["update"] as const) : EFFECTS.filter((effect) => effects[effect] > 0);
  return kinds.map((effect) => {
    const count = effects[effect];
    const params = { records: words.records(count), site: hostOf(job.site), effect };
    if (tense === "future") return words.say(words.resource ? "plan.future" : "plan.futureRows", params);
    return words.say(tense === "past" ? "plan.past" : "plan.meant", params);
  });
}

/** What the plan does as a whole, and to which rows. */
export function planLines(job: Job, preview: Preview, words: FieldWords): string[] {
  const { fields, endpoint, effects } = preview;
  const updated = effects?.update ?? job.counts.total - job.counts.skipped;
  const skill = !words.resource && fields.length === 0 && job.bundle.skills.find(({ id }) => id === endpoint?.skill);
  return present([
    ...timingLines(job, words.language),
    originLine(job, words.language),
    !job.bundle.imports && filesLine(preview, words.say),
    ...preview.matching.map((line) => oneLine(line, 600)),
    skill && words.say("plan.action", { name: oneLine(skill.name, 100) }),
    ...fields.filter(({ rows }) => rows > 0).map((field) => words.summary(field, updated)),
    largestLine(preview, words),
    fixedLine(preview, words),
    ...selectionLines(job, preview, words),
  ]);
}

/** The card's line on the largest change, needed only where no rule says how far every row moves. */
function largestLine({ largest, fields }: Preview, words: FieldWords): string | undefined {
  const field = fields.find(({ name }) => name === largest?.field);
  if (!largest || !field || field.rows < 2 || field.mixed) return undefined;
  if ((field.difference ?? field.percent) !== undefined) return undefined;
  const change = words.change(field.name, largest.before, largest.after, field.currency);
  return words.say("plan.largest", { row: rowName(largest), change: `${words.title(field.name)} ${change}` });
}

function rowChange(row: Row, preview: Preview, effects: Record<Effect, number>, words: FieldWords): string {
  const { fields } = preview;
  const effect = effectOf(row);
  const isMixed = EFFECTS.filter((one) => effects[one] > 0).length > 1;
  const named = !words.resource || isMixed || fields.filter(({ rows }) => rows > 0).length > 1;
  const changes = words.row(row, named);
  return present([
    isMixed && effect !== "update" && words.say("row.effect", { effect }),
    ...changes,
    changes.length === 0 && !words.resource && argumentsText(row.args ?? {}),
    ownArguments(row, preview, words),
  ]).join(" · ");
}
