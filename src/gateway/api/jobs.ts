import { z } from "zod";
import { cardText } from "../../chat/message.ts";
import { SECOND } from "../../clock.ts";
import { procedure } from "../../http/procedures.ts";
import { awaitsEnd, type Job, type Offer, planningText } from "../../jobs/index.ts";
import { type Language, worded } from "../../messages/index.ts";
import type { Planning } from "../../tools/index.ts";
import {
  describeDetails,
  describeOutcome,
  describePlan,
  inZone,
  jobLine,
  progressLine,
  reportText,
  sayIn,
  wentWell,
} from "../../tools/wording/index.ts";
import type { Parts } from "../parts.ts";
import { CLI, cliCaller, id, nothing, profile, recipeRequest, workOf } from "./shared.ts";

const WATCH_STEP = SECOND / 4;
const PLANNING_WAIT = 5 * SECOND;
const names = z.array(z.string()).optional();
const times = { at: z.string().optional(), until: z.string().optional() };

/** A job as a command shows it. */
export interface JobView {
  id: string;
  state: Job["state"];
  /** Whether the job needs a person now, or has ended. */
  settled: boolean;
  wentWell: boolean;
  /** Whether the job is yet to start or end by itself. */
  isTimed: boolean;
  offers: Offer[];
  language: Language;
  dangerous: boolean;
  /** Whether the job's recipe has no action, so that its rows are what it was run for. */
  onlyReads: boolean;
  text: string;
  progress: string;
  screenshot?: string;
}

/** A plan, or the stored call that must be approved before it can be made. */
export type Planned = JobView | { approval: string };

export function jobView(
  { jobs, locales }: Pick<Parts, "jobs" | "locales">,
  { id }: Job,
  language: Language = "en",
): JobView {
  const say = sayIn(language);
  const job = inZone(jobs.get(id, language), locales.of(CLI.person).timezone);
  const { state, counts } = job;
  const settled = state !== "running" && state !== "queued";
  const preview = settled && job.plannedAt ? jobs.preview(id, language) : undefined;
  const plan = preview && state === "planned" && describePlan(job, preview, undefined, language);
  const dangerous = (plan ? plan.level : preview?.risk) === "dangerous";
  const halting = job.halting ? ` · ${say("cli.halting", { state: job.halting })}` : "";
  return {
    id,
    state,
    settled,
    dangerous,
    language,
    onlyReads: preview !== undefined && preview.endpoint === undefined,
    wentWell: wentWell(job) || state === "scheduled",
    isTimed: job.approver !== undefined && (state === "scheduled" || awaitsEnd(job)),
    offers: settled ? jobs.offers(id) : [],
    text: plan ? cardText({ ...plan, danger: dangerous }) : reportText(describeOutcome(job, jobs, language)),
    progress: state === "queued" ? say("card.queued") : progressLine(counts, language) + halting,
    screenshot: job.screenshot?.path,
  };
}

export function jobProcedures(
  parts: Pick<Parts, "jobs" | "locales" | "dispatcher" | "browsers" | "library" | "tabs" | "events">,
) {
  const { jobs } = parts;
  const language = (): Language => parts.locales.of(CLI.person).language;
  const timezone = (): string => parts.locales.of(CLI.person).timezone;
  const view = (job: Job): JobView => jobView(parts, job, language());
  const plan = async (planning: Planning, signal: AbortSignal, profile = "default"): Promise<Planned> => {
    const planned = await parts.dispatcher.plan(cliCaller(parts, profile), planning, signal);
    return "job" in planned ? view(planned.job) : planned;
  };
  return {
    "jobs.plan": procedure(
      recipeRequest.extend({ ...times, profile, concurrency: z.number().optional(), dryRun: z.boolean().optional() }),
      async (request, signal) => {
        const { concurrency, dryRun, at, until } = request;
        const caller = cliCaller(parts, request.profile);
        const work = await workOf(parts, request, caller);
        return plan(
          { kind: "recipe", ...work, concurrency, dryRun, times: { at, until, timezone: timezone() } },
          signal,
          caller.profile,
        );
      },
    ),
    /** Answers with how far a long plan of the command line's has come, or after a moment with null. */
    "jobs.planning": procedure(nothing, async (_, signal) => {
      const told = Promise.withResolvers<string | null>();
      const unwatch = parts.events.watch((event) => {
        if (event.type === "planning" && event.conversation === CLI.conversation)
          told.resolve(worded(planningText(event), language()));
      });
      AbortSignal.any([signal, AbortSignal.timeout(PLANNING_WAIT)]).onabort = () => told.resolve(null);
      return await told.promise.finally(unwatch);
    }),
    "jobs.list": procedure(nothing, () =>
      jobs.list({}).map((job) => ({ json: jobs.json(job.id, { rows: false }), line: jobLine(job, language()) })),
    ),
    "jobs.get": procedure(id, ({ id }) => view(jobs.get(id))),
    "jobs.details": procedure(id, ({ id }) => cardText(describeDetails(jobs.get(id), jobs.preview(id), language()))),
    "jobs.json": procedure(id, ({ id }) => jobs.json(id, { rows: true })),
    "jobs.csv": procedure(id, ({ id }) => [...jobs.csv(id)].join("")),
    "jobs.result": procedure(id, ({ id }) => jobs.result(id)),
    /** Answers when the job has settled, or after a moment with its progress. */
    "jobs.watch": procedure(id, async ({ id }, signal) => {
      const moment = AbortSignal.any([signal, AbortSignal.timeout(WATCH_STEP)]);
      return view(await jobs.settled(id, moment).catch(() => jobs.get(id)));
    }),
    "jobs.approve": procedure(id, ({ id }) => view(jobs.approve(id, CLI.person))),
    "jobs.pause": procedure(id, ({ id }) => view(jobs.pause(id))),
    "jobs.resume": procedure(id, ({ id }) => view(jobs.resume(id))),
    "jobs.cancel": procedure(id, ({ id }) => view(jobs.cancel(id, "Cancelled from the command line"))),
    "jobs.undo": procedure(id.extend({ keys: names, fields: names }), ({ id, ...part }, signal) =>
      plan({ kind: "undo", job: id, ...part }, signal),
    ),
    "jobs.retry": procedure(id, ({ id }, signal) => plan({ kind: "retry", job: id }, signal)),
    "jobs.move": procedure(id.extend(times), ({ id, ...asked }) =>
      view(jobs.timed.move(id, { ...asked, timezone: timezone() })),
    ),
    "jobs.end": procedure(id, async ({ id }, signal) => view(await jobs.timed.end(id, signal))),
    "jobs.keep": procedure(id, ({ id }) => view(jobs.timed.keep(id))),
    "jobs.settle": procedure(
      id.extend({ key: z.string(), state: z.enum(["done", "failed"]) }),
      ({ id, key, state }) => {
        jobs.settle(id, key, state, CLI.person);
        return view(jobs.get(id));
      },
    ),
  };
}
