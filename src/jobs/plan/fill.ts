import { excerpt, observedBy, sourceOf, usesVariable } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { type Context, changeOf } from "../context.ts";
import type { Job, Values } from "../job.ts";
import { type Findings, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { withComputedDefaults } from "../recipe/inputs.ts";
import type { Recipe } from "../recipe/schema.ts";
import { readOne } from "../run/reader.ts";
import { checkFilters } from "./filters.ts";
import { Intake } from "./intake.ts";
import { Join } from "./join.ts";
import { NameCheck } from "./names.ts";
import { PlanProgress } from "./progress.ts";
import { readingFor } from "./readings.ts";
import { type Candidate, type LeftOut, RowPlanner } from "./row.ts";
import { Source } from "./source.ts";
import { loadTables, type Table } from "./tables.ts";

/** How many rows are read for a field that the action names and the listing lacks. */
const ROWS_SAMPLED = 3;

/** Evaluates a job's recipe against today's rows, or those with the keys in `only`, and streams them to the journal. */
export async function fillFromRecipe(
  { journal, clock, timezone, ...context }: Context,
  job: Job,
  signal: AbortSignal,
  only?: ReadonlySet<string>,
): Promise<Findings> {
  const { recipe } = job.bundle;
  const requests = context.requests(job.profile);
  const at = clock.now();
  const inputs = await withComputedDefaults(recipe, job.inputs, (template, variables) =>
    changeOf(job, { variables, at }, timezone).render(template, { record: {} }),
  );
  const given = Object.fromEntries(recipe.inputs.map(({ name }) => [name, inputs[name]]));
  const beforeTables = changeOf(job, { variables: given, at }, timezone);
  const tables = await loadTables(beforeTables, inputs, readingFor(journal, job), requests, signal);
  const variables: Values = { ...given };
  for (const [name, { lines }] of tables) variables[name] = lines.map(({ values }) => values);
  const names = new NameCheck(recipe);
  const change = changeOf(job, { variables: { ...variables, ...observedBy(names) }, at }, timezone);
  const unfiltered = await checkFilters(change);
  const joined = recipe.join && tables.get(recipe.join.table);
  const join = recipe.join && joined && (await Join.of(change, recipe.join, joined));
  const isRetry = only !== undefined;
  const planner = new RowPlanner({ change, requests, clock, join, isRetry }, signal);
  // Lookups take up the job's share of requests themselves.
  const concurrency = recipe.lookups ? 1 : job.concurrency;
  const source = new Source(change, requests, { unlimited: isRetry, concurrency }, signal);
  const intake = new Intake();
  const leftOut: Record<LeftOut, number> = { line: 0, where: 0, unchanged: 0 };
  const samples: PlannedRow[] = [];
  using progress = new PlanProgress({ events: context.events, clock }, job);

  for await (const batch of source) {
    const candidates: Candidate[] = [];
    for (const { record, key, others } of batch) {
      const position = intake.listed;
      const candidate = { record, others, position, key: recipe.key ? key : String(position + 1) };
      for (const one of [record, ...(others ?? [])]) names.see(one);
      if (intake.admit(candidate) && (!only || only.has(candidate.key ?? `#${position + 1}`)))
        candidates.push(candidate);
    }
    const rows = await inParallel(candidates, job.concurrency, async (candidate) => {
      signal.throwIfAborted();
      const row = await planner.plan(candidate);
      names.checkComparisons();
      progress.advance(candidate.position + 1, source.listing?.total);
      if (typeof row === "string") return void leftOut[row]++;
      intake.take(row);
      return row;
    });
    samples.push(...rows.slice(0, ROWS_SAMPLED - samples.length));
    journal.rows.insert(numberOfJob(job.id), rows);
  }

  for (const row of samples) {
    if (!recipe.read || !names.wantsRead) break;
    const sighting = await readOne({ change, requests, clock }, recipe.read, row, signal);
    if ("record" in sighting) names.see(sighting.record);
  }
  names.checkComparisons();
  // A retry looks at too few rows to tell a misspelt name from a rare one.
  if (!isRetry) names.checkNames();

  if (join && !isRetry) journal.setPart(job.id, "unmatched", await join.unmatched());
  const fetched = [...tables].filter(([, table]) => table.fetched);
  const isEmpty = samples.length === 0 && !isRetry;
  return {
    scope: { variables: neededLater(recipe, variables, tables), at },
    warnings: [...unfiltered, ...repeatWarnings(source, intake), ...(join?.warnings() ?? [])],
    ...planner.unsentFields(),
    feeds: Object.fromEntries(fetched.map(([name, { lines }]) => [name, lines.length])),
    files: [...tables.values()].map(({ file }) => file),
    shifting: source.listing?.whole === false,
    whyEmpty: isEmpty ? await whyEmpty(change, intake.listed, leftOut, joined?.file) : undefined,
  };
}

function* repeatWarnings({ listing, summed }: Source, intake: Intake): Generator<Text> {
  const count = intake.repeats + (listing?.repeats ?? 0);
  if (count > 0) yield message("plan.repeats", { count });
  if (summed > 0) yield message("plan.rowsSummed", { count: summed });
}

async function whyEmpty(change: Change, listed: number, leftOut: Record<LeftOut, number>, file = ""): Promise<Text> {
  const { where, source } = change.recipe;
  const condition = excerpt(sourceOf(where) ?? "");
  if (listed > 0) return message("plan.allLeftOut", { listed, ...leftOut, file, condition });
  const filters = JSON.stringify(await change.render(source.args, { record: {} }));
  return message("plan.noneListed", { filters: filters === "{}" ? "none" : excerpt(filters) });
}

/** Keeps the order. After a failure nothing more starts, and what has started ends first. */
async function inParallel(
  candidates: Candidate[],
  atOnce: number,
  plan: (candidate: Candidate) => Promise<PlannedRow | undefined>,
): Promise<PlannedRow[]> {
  const rows: (PlannedRow | undefined)[] = [];
  const queue = candidates.entries();
  const errors: unknown[] = [];
  const work = async (): Promise<void> => {
    for (const [index, candidate] of queue) if (errors.length === 0) rows[index] = await plan(candidate);
  };
  await Promise.all(Array.from({ length: atOnce }, () => work().catch((error: unknown) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return rows.filter((row) => row !== undefined);
}

/** A table is kept for the run only if the run mentions it. */
function neededLater(
  { where, key, read, action, source }: Recipe,
  variables: Values,
  tables: Map<string, Table>,
): Values {
  const templates = [where, key, read?.args, action?.args, source.args];
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => !tables.has(name) || usesVariable(templates, name)),
  );
}
