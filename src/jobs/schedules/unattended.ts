import { z } from "zod";
import type { Clock } from "../../clock.ts";
import { mask } from "../../config/mask.ts";
import { typeTable } from "../../datastore/index.ts";
import type { Db } from "../../db/index.ts";
import { InputError, PincerError, parseInput } from "../../errors.ts";
import { LANGUAGES, type Language, message, type Text, worded } from "../../messages/index.ts";
import { riskOf } from "../../skills/index.ts";
import type { Events } from "../events.ts";
import type { Counts, JobState, Limits, Trigger, Values } from "../job.ts";
import type { Jobs } from "../jobs.ts";
import { type Bundle, siteOfBundle, skillOf } from "../recipe/bundle.ts";
import { checkInputs } from "../recipe/inputs.ts";
import { isAlert, operationOf } from "../recipe/operation.ts";
import type { Recipe } from "../recipe/schema.ts";
import { tableOptionsOf } from "../recipe/table-options.ts";
import { hasTexts } from "../texts/row-texts.ts";

/** What a schedule or a hook starts, for whom, and how far it may go without asking. */
export interface Unattended {
  work: { bundle: Bundle; inputs: Values } | { prompt: string };
  conversation: string;
  asker: string;
  profile: string;
  auto?: { approver: string; limits: Limits } | undefined;
  quiet?: boolean | undefined;
}

/** What schedules and hooks work with. */
export interface UnattendedParts {
  db: Db;
  jobs: Pick<Jobs, "enqueue" | "get" | "cancel" | "hold" | "release" | "recentLabels">;
  events: Events;
  clock: Clock;
  timezone: string;
  isOperator(person: string): boolean;
}

/** What a list shows of a schedule or a hook. */
export interface UnattendedSummary extends Omit<Unattended, "work"> {
  id: string;
  /** The recipe's id, or the prompt. */
  title: string;
  recipe?: string;
  site?: string;
  /** The recipe's inputs with their defaults, without the tables. */
  inputs?: Values;
  /** Whether this is an alert, which only reads, and reports only what it finds. */
  alert?: boolean;
  last?: LastRun;
  stoppedBy?: StoppedBy;
}

/** The toolkits whose disabling or removal has paused a schedule or hook. */
export type StoppedBy = Record<string, "disabled" | "removed">;

/** A schedule's or a hook's copy of a recipe. */
export interface RecipeCopy {
  id: string;
  bundle: Bundle;
  conversation: string;
  stoppedBy: StoppedBy;
  ended: boolean;
}

/** The columns that the tables of schedules and hooks share. Only a schedule has a `problem`. */
interface StoredState {
  lastAt: number | null;
  lastJob: string | null;
  problem?: string | null;
  stoppedBy: StoppedBy | null;
}

interface LastRun {
  at: string;
  job?: string;
  state?: JobState;
  counts?: Counts;
  /** Why it did not start, or did not end with every row done. */
  problem?: string;
  /** The same in each language. */
  problems?: Record<Language, string>;
}

const limitsSchema = z.object({ maxRows: z.int().positive(), maxChange: z.number().nonnegative().optional() });

/** Checks what the specs of schedules and hooks have in common, and gives only that. */
export function checkedSpec({ work, conversation, asker, profile, auto, quiet }: Unattended): Unattended {
  if ("prompt" in work) {
    if (!work.prompt.trim()) throw new InputError("The prompt is empty. Say what should be done.");
    if (auto) throw new InputError("A prompt runs under the usual approvals. To run by itself, it must be a recipe.");
  } else if (auto) {
    parseInput(limitsSchema, auto.limits, "The limits of a run that does not ask");
    if (hasTexts(work.bundle.recipe)) throw new InputError(message("texts.neverAuto"));
    const { action } = operationOf(work.bundle);
    if (action && riskOf(skillOf(work.bundle, action)) === "dangerous") {
      throw new InputError(
        `${action.skill} is dangerous, so it never runs by itself. Without auto, each run will ask.`,
      );
    }
  }
  return { work, conversation, asker, profile, auto, quiet };
}

/** Checks inputs, and reads their tables too, so that a bad one is refused while whoever sent it is still there. */
export function checkInputsAndTables(recipe: Recipe, given: Values): Values {
  const inputs = checkInputs(recipe, given);
  for (const input of recipe.inputs) {
    const given = input.type === "table" ? inputs[input.name] : undefined;
    if (given !== undefined) typeTable(given, input.columns, tableOptionsOf(recipe, input, inputs));
  }
  return inputs;
}

/** Starts a run, in the caller's transaction. Gives the job's id, or null for a prompt, which makes none. */
export function startRun(
  { jobs, events, isOperator }: Pick<UnattendedParts, "jobs" | "events" | "isOperator">,
  unattended: Unattended,
  trigger: Trigger,
): string | null {
  const { work, conversation, asker, profile, quiet } = unattended;
  // An approval does not outlast its giver's access.
  const auto = unattended.auto && isOperator(unattended.auto.approver) ? unattended.auto : undefined;
  if ("bundle" in work) {
    return jobs.enqueue({ ...work, conversation, asker, profile, auto, trigger: { ...trigger, quiet } }).id;
  }
  if (trigger.late) events.append({ type: "notice", conversation, text: message("schedule.late", { id: trigger.id }) });
  events.append({ type: "prompt", conversation, person: asker, profile, text: work.prompt });
  return null;
}

export function copyOf(
  id: string,
  { work, conversation }: Unattended,
  stoppedBy: StoppedBy | null,
  ended = false,
): RecipeCopy[] {
  return "bundle" in work ? [{ id, bundle: work.bundle, conversation, stoppedBy: stoppedBy ?? {}, ended }] : [];
}

/** The labels that the rows of a new schedule's or hook's first run are compared with. */
export function firstLabels(
  jobs: Pick<Jobs, "recentLabels">,
  { work, profile }: Unattended,
): Record<string, string> | undefined {
  return "bundle" in work ? jobs.recentLabels({ bundle: work.bundle, profile }) : undefined;
}

/** Refuses to resume what a disabled toolkit has paused. After a toolkit's removal, it may go on with its own copy. */
export function requireEnabled(id: string, stoppedBy: StoppedBy | null): void {
  const [toolkit] = Object.entries(stoppedBy ?? {}).find(([, how]) => how === "disabled") ?? [];
  if (toolkit) throw new PincerError(message("toolkit.stillDisabled", { id, toolkit }));
}

export function summaryOf(
  jobs: Pick<Jobs, "get">,
  id: string,
  { work, ...rest }: Unattended,
  { lastAt, lastJob, problem, stoppedBy }: StoredState,
): UnattendedSummary {
  const what = "bundle" in work ? aboutRecipe(work.bundle, work.inputs) : { title: work.prompt };
  const alert = ("bundle" in work && isAlert(work.bundle)) || undefined;
  const about = { id, ...what, alert, ...rest, stoppedBy: stoppedBy ?? undefined };
  if (lastAt === null) return about;
  const job = lastJob ? jobs.get(lastJob) : undefined;
  const undone = job ? job.counts.failed + job.counts.unknown + job.counts.skipped : 0;
  // A message is stored as JSON, and a site's own words as they are.
  const stored: Text | undefined = problem?.startsWith('{"code"') ? JSON.parse(problem) : (problem ?? undefined);
  const notDone = undone > 0 ? message("schedule.rowsNotDone", { undone, total: job?.counts.total }) : undefined;
  const [en, zh = ""] = LANGUAGES.map(
    (language) => worded(stored, language) ?? (job && jobs.get(job.id, language).reason) ?? worded(notDone, language),
  );
  const last = { at: new Date(lastAt).toISOString(), job: job?.id, state: job?.state, counts: job?.counts };
  return { ...about, last: { ...last, problem: en, problems: en === undefined ? undefined : { en, zh } } };
}

function aboutRecipe(bundle: Bundle, given: Values): Pick<UnattendedSummary, "title" | "recipe" | "site" | "inputs"> {
  const { id, inputs } = bundle.recipe;
  const values = inputs.map((input) => [
    input.name,
    input.type === "table" ? undefined : (given[input.name] ?? input.default),
  ]);
  const plain = values.filter(([, value]) => value !== undefined);
  return { title: id, recipe: id, site: siteOfBundle(bundle) || undefined, inputs: mask(Object.fromEntries(plain)) };
}

/** The number in an id such as `s7`. Any other text gives 0, which no row has. */
export function numberInId(id: string, letter: "s" | "h"): number {
  return id.startsWith(letter) && /^.[1-9]\d{0,14}$/.test(id) ? Number(id.slice(1)) : 0;
}
