import { isSheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { dependencyText } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { filtersOf, type Resource, writtenBy } from "../../resources/index.ts";
import { changeOf, type JobContext } from "../context.ts";
import type { Job, Unmatched, Values } from "../job.ts";
import { type Findings, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { inParallel } from "../parallel.ts";
import { StepTally } from "../plan/facts.ts";
import { Intake } from "../plan/intake.ts";
import { withNamedChoices } from "../plan/named-choices.ts";
import { newKey, newRow, withoutTwins } from "../plan/new-rows.ts";
import { PlanProgress } from "../plan/progress.ts";
import { readingFor } from "../plan/readings.ts";
import { named, skipped } from "../plan/rehearsal.ts";
import { checkRelisting } from "../plan/relisting.ts";
import { Reader } from "../read/reader.ts";
import { type Bundle, skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { Slimmer } from "../recipe/slim.ts";
import { pick } from "../recipe/steps.ts";
import { tableOptionsOf } from "../recipe/table-options.ts";
import { isBlank, shown } from "../recipe/values.ts";
import { type Edit, type Edits, readEdits } from "./edits.ts";
import { Exports } from "./exports.ts";
import { Matcher } from "./matcher.ts";
import { matchingNotes, spoiltWarnings } from "./notes.ts";
import { EditPlanner } from "./rows.ts";

/** Plans an import: a row for each record whose line asks for a change. A retry takes `only` some keys. */
export async function fillFromSheet(
  context: Pick<JobContext, "journal" | "events" | "clock" | "timezone" | "requests">,
  draft: Job,
  signal: AbortSignal,
  only?: ReadonlyMap<string, string[] | undefined>,
): Promise<Findings> {
  const { journal, clock, timezone } = context;
  const { recipe, resource, imports } = draft.bundle;
  const [input] = recipe.inputs;
  const given = input && draft.inputs[input.name];
  if (!resource || !input || !isSheet(given)) throw new InputError("sheet: must be a file, or the pointer to one.");
  const requests = context.requests(draft.profile);
  const scope = { variables: {}, at: clock.now() };
  const creates = imports?.create === true;
  const sheet = readEdits(given, {
    change: changeOf(draft, scope, timezone),
    exports: new Exports(journal.db, clock),
    target: { resource: resource.id, site: draft.site, profile: draft.profile },
    options: tableOptionsOf(recipe, input, draft.inputs, readingFor(journal, draft)),
    creates,
  });
  const usable = [...writtenBy(resource, "update"), ...(creates ? writtenBy(resource, "create") : [])];
  const filters = filtersFor(draft.bundle, resource, sheet);
  const bundle = narrowed(draft.bundle, sheet, usable, filters);
  journal.setPart(draft.id, "bundle", bundle);
  const job = await withNamedChoices(journal, requests, { ...draft, inputs: draft.inputs, bundle }, signal);

  const change = changeOf(job, scope, timezone);
  const parts = { change, requests, clock };
  const reader = new Reader(parts);
  const reading = { lanes: job.concurrency, signal };
  const planner = new EditPlanner(change, reader, reading);
  const matcher = new Matcher(change, planner, sheet);
  using progress = new PlanProgress(context, job);
  for (const filter of filters) await matcher.search(filter, { ...reading, requests }, progress.advance.bind(progress));

  const rows: PlannedRow[] = [];
  const isWanted = (key: string): boolean => !only || only.has(key);
  const matches = matcher.matches.filter(({ key }) => isWanted(key));
  const inOrder = matches.toSorted((one, other) => one.edits[0].line - other.edits[0].line);
  await inParallel(
    inOrder.entries(),
    job.concurrency * (resource.read?.batch?.size ?? 1),
    async ([position, match]) => {
      signal.throwIfAborted();
      const row = await planner.plan({ ...match, done: only?.get(match.key) }, position);
      if (row) rows.push(row);
    },
  );
  rows.sort((one, other) => one.position - other.position);
  const pending = new Set(rows.flatMap(({ key, state }) => (state === "pending" ? key : [])));
  const lastListed = matches.findLast(({ key }) => pending.has(key));
  if (lastListed) await checkRelisting(parts, lastListed.key, reading);

  const { gone, fresh, unmatched } = straysOf(sheet, matcher, resource.create !== undefined);
  let position = matches.length;
  for (const edit of gone) if (isWanted(edit.id ?? "")) rows.push(await goneRow(change, edit, position++));
  for (const edit of creates ? fresh : []) {
    if (isWanted(newKey(edit.line))) rows.push(await createdRow(change, edit, position++, usable));
  }
  const newLines = creates || only ? 0 : fresh.length;
  if (newLines > 0) for (const edit of fresh) unmatched.push(unmatchedLine(edit, sheet));

  const planned = await withoutTwins(change, reader, rows, reading);
  const [intake, slimmer, steps] = [new Intake(), new Slimmer(change), new StepTally(change, requests.sendsOnce)];
  for (const row of planned) {
    intake.take(row);
    steps.take(row);
  }
  journal.rows.insert(
    numberOfJob(job.id),
    planned.map((row) => ({ ...row, basis: slimmer.open(row.basis) })),
  );
  if (!only)
    journal.setPart(
      job.id,
      "unmatched",
      unmatched.toSorted((one, other) => one.row - other.row),
    );
  const notCreated: Text[] = newLines > 0 ? [message("import.notCreated", { count: newLines })] : [];
  const isEdited = sheet.edits.some(({ values }) => Object.keys(values).length > 0);
  return {
    scope,
    warnings: [...spoiltWarnings(sheet), ...notCreated],
    matching: matchingNotes(change, sheet, usable, timezone),
    newLines,
    unsent: [],
    ...steps.findings(),
    feeds: {},
    files: [sheet.file],
    shifting: matcher.shifting,
    whyEmpty: planned.length > 0 ? undefined : message(isEdited ? "import.nothingDiffers" : "import.nothingEdited"),
  };
}

/** The lists to search, in order: those that were exported, and then the widest, for records that have left them. */
function filtersFor(bundle: Bundle, resource: Resource, { exports }: Edits): Values[] {
  const { filter: asked } = bundle.recipe;
  if (exports.length === 0) return [asked ?? {}];
  const required = filtersOf(resource, skillOf(bundle, resource.list)).flatMap(({ name, required }) =>
    required ? name : [],
  );
  const all = [...exports.map(({ filter }) => filter), ...exports.map(({ filter }) => pick(filter, required))];
  return [...new Map(all.map((filter) => [JSON.stringify(filter), filter])).values()];
}

/** The job's recipe names the fields that the sheet changes, which its run, its card and its undo go by. */
function narrowed(bundle: Bundle, { columns, edits }: Edits, usable: string[], [filter]: Values[]): Bundle {
  const changed = columns.fields.filter(
    ({ field: { name } }) => usable.includes(name) && edits.some(({ values }) => name in values),
  );
  if (changed.length === 0) return bundle;
  const cells = changed.map(({ title, field }) => [
    field.name,
    `{% ${dependencyText({ variable: "line", names: [title] })} %}`,
  ]);
  return { ...bundle, recipe: { ...bundle.recipe, filter, set: Object.fromEntries(cells) } };
}

/** Sorts the lines that found no record. One that a record nearly matches is more likely misspelt than new. */
function straysOf(
  sheet: Edits,
  matcher: Matcher,
  canCreate: boolean,
): { gone: Edit[]; fresh: Edit[]; unmatched: Unmatched[] } {
  const keyless = sheet.edits.filter(({ id, values }) => id === undefined && Object.keys(values).length > 0);
  const gone = matcher.missing.flatMap(([first]) => (first.exported ? first : []));
  const others = [...matcher.missing.filter(([first]) => !first.exported).flat(), ...keyless];
  const fresh: Edit[] = [];
  const unmatched: Unmatched[] = sheet.passed.map(({ row, text }) => ({ row, key: "", file: sheet.file, text }));
  for (const edit of others.toSorted((one, other) => one.line - other.line)) {
    const near = matcher.nearlyMatching(edit);
    if (canCreate && !near && !edit.isTotal && Object.keys(edit.values).length > 0) fresh.push(edit);
    else unmatched.push(unmatchedLine(edit, sheet, near));
  }
  return { gone, fresh, unmatched };
}

/** An edited line whose record the site no longer lists. */
function goneRow(
  change: Change,
  { id: key = "", exported = {}, problem }: Edit,
  position: number,
): Promise<PlannedRow> {
  const basis = { record: change.withPossibleValues({}, exported) };
  const row: PlannedRow = { position, key, label: key, state: "pending", before: {}, after: {}, basis };
  return named(change, skipped(row, new InputError(problem ?? message("row.gone"))));
}

function createdRow(
  change: Change,
  { line, values, problem }: Edit,
  position: number,
  usable: string[],
): Promise<PlannedRow> {
  return newRow(change, { position, number: line }, () => {
    if (problem) throw new InputError(problem);
    return Object.fromEntries(Object.entries(pick(values, usable)).filter(([, value]) => !isBlank(value)));
  });
}

function unmatchedLine({ line, id, values }: Edit, { file, columns }: Edits, near?: Unmatched["near"]): Unmatched {
  const code = columns.unique && values[columns.unique.field.name];
  const key = isBlank(code) ? (id ?? "") : String(code);
  return { row: line, key, file, near, text: key ? undefined : Object.values(values).map(shown).join(", ") };
}
