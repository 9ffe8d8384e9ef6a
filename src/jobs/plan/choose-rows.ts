import { InputError } from "../../errors.ts";
import { checkTemplate, dependenciesIn, isExpression, isRecord, observedBy } from "../../expressions/index.ts";
import { nearest } from "../../nearest.ts";
import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Job, Values } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { Reader } from "../read/reader.ts";
import { Change } from "../recipe/change.ts";
import { NameCheck } from "./names.ts";

/** Some of a plan's rows: those for which an expression holds, and those with these keys, codes or labels. */
export interface Choice {
  where?: string;
  keys?: readonly string[];
}

type ChoosingContext = Pick<JobContext, "journal" | "clock" | "timezone" | "requests">;

/** How many rows are read before a name that none of them has is taken for a mistake. */
const ROWS_SAMPLED = 3;

/** The keys of the chosen rows among those that a plan will write. A name that matches nothing is an error. */
export async function chooseRows(
  context: ChoosingContext,
  job: Job,
  choice: Choice,
  signal: AbortSignal,
): Promise<string[]> {
  const rows = [...context.journal.rows.pages(numberOfJob(job.id), "pending")].flat();
  const named = (choice.keys ?? []).flatMap((name) => rowsNamed(job, rows, name));
  const matching = choice.where ? await rowsWhere(context, job, rows, choice.where, signal) : [];
  return [...new Set([...named, ...matching].map(({ key }) => key))];
}

function rowsNamed({ id }: Job, rows: PlannedRow[], name: string): PlannedRow[] {
  const byKey = rows.filter(({ key }) => key === name);
  const found = byKey.length > 0 ? byKey : rows.filter(({ code, label }) => code === name || label === name);
  if (found.length > 0) return found;
  const near = nearest(
    name,
    rows.map(({ label }) => label),
  );
  throw new InputError(`keys: ${id} has no row to write that is called "${name}".${near ? ` Is it "${near}"?` : ""}`);
}

async function rowsWhere(
  { journal, clock, timezone, requests }: ChoosingContext,
  job: Job,
  rows: PlannedRow[],
  written: string,
  signal: AbortSignal,
): Promise<PlannedRow[]> {
  const where = isExpression(written) ? written : `{% ${written} %}`;
  checkTemplate(where, "where");
  const change = changeOf(job, findingsOf(journal, job).scope, timezone);
  const needed = dependenciesIn(where).flatMap(({ variable, names, optional }) =>
    variable === undefined && names[0] !== undefined ? { name: names[0], optional } : [],
  );
  const records = new Map(
    rows.map((row) => [row, row.op === "create" ? change.withPossibleValues({}, row.after) : row.basis.record]),
  );
  const viewOf = (row: PlannedRow): Values => [change.viewOf(records.get(row))].find(isRecord) ?? {};
  const known = (): string[] => [
    ...new Set([...Object.keys(job.bundle.resource?.fields ?? {}), ...rows.flatMap((row) => Object.keys(viewOf(row)))]),
  ];

  // The journal keeps little of each record, so other fields come from the site.
  const reader = new Reader({ change, requests: requests(job.profile), clock });
  const lacking = (): PlannedRow[] =>
    rows.filter((row) => row.op !== "create" && needed.some(({ name }) => !(name in viewOf(row))));
  const readInto = async (some: PlannedRow[], from: Reader["listing" | "records"]): Promise<void> => {
    const found = some.length > 0 ? await from?.read(some, { lanes: job.concurrency, signal, since: 0 }) : undefined;
    for (const row of some) {
      const sighting = found?.get(row.position);
      if (sighting && "record" in sighting) records.set(row, Object.assign({}, records.get(row), sighting.record));
    }
  };
  await readInto(lacking(), reader.listing);
  await readInto(lacking().slice(0, ROWS_SAMPLED), reader.records);
  const names = known();
  const wrong = needed.find(({ name, optional }) => !optional && !names.includes(name))?.name;
  if (wrong !== undefined) {
    const near = nearest(wrong, names);
    throw new InputError(
      `where: no row has "${wrong}". ${near ? `Is it ${near}?` : `They have: ${names.join(", ")}.`}`,
    );
  }
  await readInto(lacking(), reader.records);

  const bundle = { ...job.bundle, recipe: { ...job.bundle.recipe, where } };
  const check = new NameCheck(bundle.recipe);
  const choosing = new Change(bundle, "recipe", { ...change.variables, ...observedBy(check) });
  const chosen: PlannedRow[] = [];
  for (const row of rows) if (await choosing.selects({ ...row.basis, record: records.get(row) })) chosen.push(row);
  check.checkComparisons();
  return chosen;
}
