import { excerpt, observedBy, sourceOf, usesVariable } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { changeOf, type JobContext } from "../context.ts";
import type { Job, Values } from "../job.ts";
import { type Findings, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { chunksOf, inParallel } from "../parallel.ts";
import { Reader } from "../read/reader.ts";
import { SiteWatch } from "../read/site-change.ts";
import type { Change } from "../recipe/change.ts";
import { withComputedDefaults } from "../recipe/inputs.ts";
import { createsUnmatched } from "../recipe/operation.ts";
import type { Recipe } from "../recipe/schema.ts";
import { Slimmer } from "../recipe/slim.ts";
import { fillFromSheet } from "../sheets/fill.ts";
import { hasTexts, RowTexts, type TextOptions } from "../texts/row-texts.ts";
import { StepTally } from "./facts.ts";
import { checkFilters } from "./filters.ts";
import { Intake } from "./intake.ts";
import { Join } from "./join.ts";
import { withNamedChoices } from "./named-choices.ts";
import { NameCheck } from "./names.ts";
import {
  givenValues,
  newcomersOf,
  newKey,
  newRow,
  orderForUnmatched,
  rowsForUnmatched,
  withoutTwins,
} from "./new-rows.ts";
import { PlanProgress } from "./progress.ts";
import { readingFor } from "./readings.ts";
import { checkRelisting } from "./relisting.ts";
import { RequestCheck } from "./request-check.ts";
import { type Candidate, type LeftOut, RowPlanner, type Waiting } from "./row.ts";
import { Source } from "./source.ts";
import { loadTables, type Table } from "./tables.ts";

/** How many rows are read for a field that the action names and the listing lacks. */
const ROWS_SAMPLED = 3;
const ROWS_INSERTED = 500;

/**
 * Evaluates a job's recipe against today's rows, and streams them to the journal. A retry takes `only` some keys, each
 * with the fields that it has already had changed.
 */
export async function fillFromRecipe(
  context: JobContext,
  draft: Job,
  signal: AbortSignal,
  only?: ReadonlyMap<string, string[] | undefined>,
  textOptions: TextOptions = {},
): Promise<Findings> {
  if (draft.bundle.imports) return await fillFromSheet(context, draft, signal, only);
  const { journal, clock, timezone } = context;
  const requests = context.requests(draft.profile);
  const job = await withNamedChoices(journal, requests, draft, signal);
  const { recipe, resource } = job.bundle;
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
  const texts = hasTexts(recipe) ? new RowTexts(context, job, change, textOptions) : undefined;
  const unfiltered = await checkFilters(change);
  const joined = recipe.join && tables.get(recipe.join.table);
  const join = recipe.join && joined && (await Join.of(change, recipe.join, joined));
  const isRetry = only !== undefined;
  const parts = { change, requests, clock };
  const reader = new Reader(parts);
  const check = resource ? undefined : new RequestCheck(change);
  const reading = { lanes: job.concurrency, signal };
  const site = new SiteWatch(change);
  const planner = new RowPlanner(
    { ...parts, reader, names, site, check, join, texts, isRetry, lanes: job.concurrency },
    signal,
  );
  // Lookups take up the job's share of requests themselves.
  const concurrency = recipe.lookups ? 1 : job.concurrency;
  const source = new Source(change, requests, { unlimited: isRetry, concurrency }, signal);
  const intake = new Intake();
  const leftOut: Record<LeftOut, number> = { line: 0, where: 0, unchanged: 0 };
  const samples: PlannedRow[] = [];
  const created: PlannedRow[] = [];
  const slimmer = new Slimmer(change);
  const steps = new StepTally(change, requests.sendsOnce);
  let lastKey: string | undefined;
  const insert = (rows: PlannedRow[]): void => {
    samples.push(...rows.slice(0, ROWS_SAMPLED - samples.length));
    for (const row of rows) steps.take(row);
    const slim = (row: PlannedRow): PlannedRow =>
      change.recipe.action ? { ...row, basis: slimmer.open(row.basis) } : row;
    journal.rows.insert(numberOfJob(job.id), rows.map(slim));
  };
  // A resource's own check has seen to the names of its fields.
  if (resource) names.see(Object.fromEntries(Object.keys(resource.fields).map((name) => [name, null])));
  // Rows that are read in batches have to ask together.
  const atOnce = job.concurrency * (recipe.lookups ? 1 : (change.recipe.read?.batch?.size ?? 1));
  using progress = new PlanProgress(context, job);
  const waiting: Waiting[] = [];
  const planAll = async (plans: (() => Promise<PlannedRow | LeftOut | Waiting>)[]): Promise<void> => {
    const rows: PlannedRow[] = [];
    await inParallel(plans.values(), atOnce, async (plan) => {
      signal.throwIfAborted();
      const row = await plan();
      names.checkComparisons();
      if (typeof row === "function") return intake.checkRoomFor(waiting.push(row));
      if (typeof row === "string") return void leftOut[row]++;
      if (only && !only.has(row.key)) return;
      intake.take(row);
      (row.op === "create" ? created : rows).push(row);
    });
    rows.sort((one, other) => one.position - other.position);
    lastKey = rows.findLast(({ state }) => state === "pending")?.key ?? lastKey;
    insert(rows);
  };

  for await (const batch of source) {
    const candidates: Candidate[] = [];
    for (const { record, key: own, others } of batch) {
      const position = intake.listed;
      const key = recipe.create !== undefined ? newKey(position + 1) : change.recipe.key ? own : String(position + 1);
      const name = key ?? `#${position + 1}`;
      const candidate = { record, others, position, key, without: only?.get(name) };
      for (const one of resource ? [] : [record, ...(others ?? [])]) names.see(one);
      // A retry must know which lines have a row, or it would create them.
      if (intake.admit(candidate) && (!only || only.has(name) || createsUnmatched(recipe))) candidates.push(candidate);
    }
    await planAll(
      candidates.map((candidate) => async () => {
        const { position, record } = candidate;
        const row =
          recipe.create === undefined
            ? await planner.plan(candidate)
            : await newRow(change, { position, number: position + 1 }, () => givenValues(change, record));
        progress.advance(position + 1, source.listing?.total);
        return row;
      }),
    );
  }
  const newcomers = join && createsUnmatched(recipe) ? [...newcomersOf(change, join)] : [];
  if (texts) await orderForUnmatched(newcomers, texts);
  await texts?.write(progress, signal);
  for (const plans of chunksOf(waiting, ROWS_INSERTED)) await planAll(plans);
  if (!isRetry) site.conclude();
  for (const row of await rowsForUnmatched(change, join, newcomers, intake.listed, texts)) {
    if (only && !only.has(row.key)) continue;
    intake.take(row);
    created.push(row);
  }
  created.sort((one, other) => one.position - other.position);
  insert(await withoutTwins(change, reader, created, reading));

  for (const row of samples) {
    const found = names.wantsRead ? await reader.records?.one(row, reading) : undefined;
    if (found && "record" in found) names.see(found.record, "read");
  }
  names.checkComparisons();
  // A retry looks at too few rows to tell a misspelt name from a rare one.
  if (!isRetry) names.checkNames();
  const sent: ReturnType<RequestCheck["conclude"]> = check?.conclude() ?? { unsent: [] };
  if (lastKey !== undefined) await checkRelisting(parts, lastKey, reading);

  if (join && !isRetry) journal.setPart(job.id, "unmatched", await join.unmatched());
  const fetched = [...tables].filter(([, table]) => table.fetched);
  const isEmpty = samples.length === 0 && !isRetry;
  return {
    scope: { variables: neededLater(recipe, variables, tables), at },
    warnings: [...unfiltered, ...repeatWarnings(source, intake), ...(join?.warnings() ?? [])],
    ...sent,
    ...steps.findings(sent),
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

/** A table is kept for the run only if the run mentions it. */
function neededLater(
  { where, key, label, set, read, action, source, filter }: Recipe,
  variables: Values,
  tables: Map<string, Table>,
): Values {
  const templates = [where, key, label, set, read, action, source?.args, filter];
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => !tables.has(name) || usesVariable(templates, name)),
  );
}
