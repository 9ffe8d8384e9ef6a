import { usesVariable } from "../../expressions/index.ts";
import { type Context, changeOf } from "../context.ts";
import type { Job, Values } from "../job.ts";
import { type Findings, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { withComputedDefaults } from "../recipe/inputs.ts";
import type { Recipe } from "../recipe/schema.ts";
import { Intake } from "./intake.ts";
import { type Candidate, RowPlanner } from "./row.ts";
import { sourceRecords } from "./source.ts";
import { Join, loadTables, type Table } from "./tables.ts";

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
  const tables = await loadTables(changeOf(job, { variables: given, at }, timezone), inputs, requests, signal);
  const variables: Values = { ...given };
  for (const [name, { lines }] of tables) variables[name] = lines.map(({ values }) => values);
  const change = changeOf(job, { variables, at }, timezone);
  const join =
    recipe.join && new Join(tables.get(recipe.join.table)?.lines ?? [], recipe.join.table, recipe.join.column);
  const planner = new RowPlanner({ change, requests, clock, join, isRetry: only !== undefined }, signal);
  const intake = new Intake();

  for await (const records of sourceRecords(change, requests, { unlimited: only !== undefined }, signal)) {
    const candidates: Candidate[] = [];
    for (const record of records) {
      const position = intake.listed;
      const candidate = { record, position, key: recipe.key ? await change.keyOf(record) : String(position + 1) };
      if (intake.admit(candidate) && (!only || only.has(candidate.key ?? `#${position + 1}`)))
        candidates.push(candidate);
    }
    const rows = await inParallel(candidates, job.concurrency, async (candidate) => {
      signal.throwIfAborted();
      const row = await planner.plan(candidate);
      if (row) intake.take(row);
      return row;
    });
    journal.rows.insert(numberOfJob(job.id), rows);
  }

  if (join && !only) journal.setPart(job.id, "unmatched", join.unmatched());
  const fetched = [...tables].filter(([, table]) => table.fetched);
  return {
    scope: { variables: neededLater(recipe, variables, tables), at },
    warnings: [...repeatWarnings(recipe, intake, join)],
    ...planner.unsentFields(),
    feeds: Object.fromEntries(fetched.map(([name, { lines }]) => [name, lines.length])),
  };
}

function* repeatWarnings({ add }: Recipe, intake: Intake, join: Join | undefined): Generator<string> {
  if (intake.repeats > 0) yield `The source repeats ${intake.repeats} of its rows. Each is planned once.`;
  // Two equal lines of an order may well be meant to add up.
  if (add && join?.repeats) yield `The table repeats ${join.repeats} of its lines. Each is counted once.`;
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
