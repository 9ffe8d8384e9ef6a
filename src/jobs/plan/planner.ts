import { atomically } from "../../db/index.ts";
import { InputError, PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { checkArguments, type Skill } from "../../skills/index.ts";
import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Header, Job, Trigger, Values } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import { withOfferToLearn } from "../read/site-change.ts";
import { type Bundle, boundTo, siteOfBundle } from "../recipe/bundle.ts";
import { checkInputs } from "../recipe/inputs.ts";
import { fieldNames, operationOf } from "../recipe/operation.ts";
import { MOST_CONCURRENCY } from "../recipe/schema.ts";
import { landedFields } from "../recipe/steps.ts";
import { observedIn } from "../run/run.ts";
import type { TextOptions } from "../texts/row-texts.ts";
import { requireEndable } from "../timed/end.ts";
import { skipHeld } from "../timed/holds.ts";
import { type AskedTimes, readTimes, timingOfRetry } from "../timed/times.ts";
import { completePlan } from "./complete.ts";
import { StepTally } from "./facts.ts";
import { fillFromRecipe } from "./fill.ts";
import { childrenOf, type FollowUp, freeKeys } from "./free-keys.ts";
import { callOf, fillFromJournal } from "./from-journal.ts";
import { restoring } from "./restoring.ts";
import { skipShiftedLines } from "./shifted-feed.ts";

const DEFAULT_CONCURRENCY = 3;

type Asked = Pick<Header, "conversation" | "asker" | "profile">;

export interface PlanRequest extends Asked, TextOptions {
  bundle: Bundle;
  inputs: Values;
  concurrency?: number;
  dryRun?: boolean;
  times?: AskedTimes;
}

export interface CallRequest extends Asked {
  skill: Skill;
  args: Values;
  site: string;
}

export type QueueRequest = Omit<PlanRequest, "dryRun" | "times"> & Pick<Header, "trigger" | "auto">;

export interface FollowUpRequest {
  asker: string;
  conversation?: string;
  /** Only these rows, and in an undo only these fields. */
  keys?: string[];
  fields?: string[];
  textTokens?: TextOptions["textTokens"];
}

/** Makes jobs. Planning writes nothing to any site, and a plan that fails leaves nothing behind. */
export class Planner {
  /** The jobs for which an undo or retry is being planned, so that two cannot take the same rows. */
  readonly #following = new Set<string>();

  constructor(private readonly context: JobContext) {}

  async plan(request: PlanRequest, signal: AbortSignal): Promise<Job> {
    const { bundle, inputs, dryRun, times } = request;
    const timing = times && readTimes(times, this.context.clock.now());
    if (timing && !operationOf(bundle).action) throw new InputError(message("timed.onlyReads"));
    const job = this.#draft(request, checkInputs(bundle.recipe, inputs), { dryRun, timing, timezone: times?.timezone });
    const fill = (): Promise<Findings> =>
      fillFromRecipe(this.context, job, signal, undefined, request).catch((error) =>
        Promise.reject(withOfferToLearn(job.bundle, error)),
      );
    return await this.#fill(job, fill);
  }

  enqueue(request: QueueRequest): Job {
    const { journal } = this.context;
    const { bundle, inputs, trigger, auto } = request;
    return atomically(journal.db, () =>
      journal.publish(this.#draft(request, checkInputs(bundle.recipe, inputs), { trigger, auto }).id),
    );
  }

  /** Queues the undo that ends a timed change, on its start's approval. It plans when its site's turn comes. */
  enqueueEnd(start: Job, trigger: Trigger): Job {
    const { journal, clock } = this.context;
    const { bundle } = restoring(start.bundle, observedIn(journal, start).emptied);
    const undo = { kind: "undo", origin: "journal", title: `Undo of ${start.title}`, parent: start.id } as const;
    const approval = { approver: start.approver, approvedAt: clock.now() };
    return journal.publish(this.#draft({ ...start, bundle }, {}, { ...undo, ...approval, trigger }).id);
  }

  /** Whether an undo or a retry is being planned that may take this job's rows. */
  isFollowing(job: Job): boolean {
    return this.#following.has(this.#firstOf(job));
  }

  async planCall({ skill, site, ...request }: CallRequest): Promise<Job> {
    const args = checkArguments(skill, request.args);
    const recipe = { id: skill.id, inputs: [], source: { rows: [], args: {} }, action: { skill: skill.id, args: {} } };
    const bundle = { recipe, skills: [boundTo(skill, site)] };
    const job = this.#draft({ ...request, bundle }, {}, { kind: "call", origin: "call", title: skill.name });
    return await this.#fill(job, async () => {
      const { journal } = this.context;
      const row = {
        position: 0,
        key: "1",
        label: skill.name,
        before: {},
        after: {},
        args,
        blank: [],
        basis: { record: args },
      };
      journal.rows.insert(numberOfJob(job.id), [{ ...row, state: "pending" }]);
      const steps = new StepTally(
        changeOf(job, { variables: {}, at: 0 }, "UTC"),
        this.context.requests(job.profile).sendsOnce,
      );
      steps.take({ ...row, state: "pending" });
      return { ...findingsOf(journal, job), ...steps.findings(), call: await callOf(job, skill, args) };
    });
  }

  async followUp(kind: FollowUp, parent: Job, by: FollowUpRequest, signal: AbortSignal): Promise<Job> {
    if (this.isFollowing(parent)) throw new PincerError(message("notice.beingPlanned", { job: parent.id }));
    const first = this.#firstOf(parent);
    this.#following.add(first);
    try {
      const { journal } = this.context;
      const keys = chosen(parent, this.#rowsFor(kind, parent), by);
      const { profile, concurrency, inputs } = parent;
      const emptied = kind === "undo" && !by.fields ? observedIn(journal, parent).emptied : [];
      const { bundle, fields: restored } = restoring(parent.bundle, emptied);
      const origin = kind === "undo" ? "journal" : parent.origin;
      const request = {
        bundle,
        profile,
        concurrency,
        asker: by.asker,
        conversation: by.conversation ?? parent.conversation,
      };
      const title = `${kind === "undo" ? "Undo" : "Retry"} of ${parent.title}`;
      const job = this.#draft(request, origin === "recipe" ? inputs : {}, {
        kind,
        origin,
        title,
        parent: parent.id,
        timezone: parent.timezone,
        fields: by.fields,
        timing: kind === "retry" ? timingOfRetry(parent, this.context.clock.now()) : undefined,
      });
      return await this.#fill(job, async () => {
        if (keys && origin !== "recipe") {
          return await fillFromJournal(this.context, job, { parent, kind, keys, restored }, signal);
        }
        const only = keys && changedAlready(journal, parent, keys);
        const texts = { textTokens: by.textTokens, textsOf: parent.id };
        const findings = await fillFromRecipe(this.context, job, signal, only, texts);
        skipShiftedLines(journal, job, journal.get(first));
        return findings;
      });
    } finally {
      this.#following.delete(first);
    }
  }

  /** The job that a chain of undos and retries began with. */
  #firstOf({ id, parent }: Job): string {
    return parent ? this.#firstOf(this.context.journal.get(parent)) : id;
  }

  /**
   * Cancels an earlier follow-up that nobody approved, and gives the keys that a new one may take.
   * Undefined stands for all rows, in the retry of a job that could not be planned.
   */
  #rowsFor(kind: FollowUp, parent: Job): Set<string> | undefined {
    const { journal, clock } = this.context;
    const earlier = childrenOf(journal, parent.id, kind);
    for (const { id } of earlier.filter(({ state }) => state === "planned")) {
      journal.update(id, { state: "cancelled", reason: message("ended.replaced", { kind }), endedAt: clock.now() });
    }
    const taken = earlier.find(({ state, approvedAt }) => approvedAt !== undefined || state === "done");
    if (kind === "retry" && parent.state === "failed" && !taken) return undefined;
    return freeKeys(journal, parent, kind);
  }

  #draft(request: Omit<PlanRequest, "inputs">, inputs: Values, extras: Partial<Header>): Job {
    const { bundle, conversation, asker, profile } = request;
    const concurrency = request.concurrency ?? bundle.recipe.concurrency ?? DEFAULT_CONCURRENCY;
    if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MOST_CONCURRENCY) {
      throw new InputError(`The concurrency must be a whole number from 1 to ${MOST_CONCURRENCY}, not ${concurrency}.`);
    }
    const header: Header = {
      kind: "recipe",
      origin: "recipe",
      state: "queued",
      title: bundle.title ?? bundle.recipe.id.replace(/[_-]+/g, " ").replace(/^./, (first) => first.toUpperCase()),
      site: siteOfBundle(bundle),
      nonce: crypto.randomUUID(),
      createdAt: this.context.clock.now(),
      ...{ conversation, asker, profile, concurrency },
      ...extras,
    };
    return this.context.journal.create(header, bundle, inputs);
  }

  async #fill(draft: Job, fill: () => Promise<Findings>): Promise<Job> {
    try {
      const findings = await fill();
      if (draft.timing?.until !== undefined) requireEndable(draft, findings);
      const warnings = draft.timing ? skipHeld(this.context.journal, draft) : [];
      return completePlan(this.context, draft, { ...findings, warnings: [...warnings, ...findings.warnings] });
    } catch (error) {
      this.context.journal.removeDraft(draft.id);
      throw error;
    }
  }
}

/** The free rows that were asked for. */
function chosen(
  parent: Job,
  free: Set<string> | undefined,
  { keys, fields }: FollowUpRequest,
): Set<string> | undefined {
  const { id } = parent;
  const changed = fieldNames(parent.bundle.recipe);
  const field = fields?.find((name) => !changed.includes(name));
  if (field !== undefined)
    throw new InputError(message("undo.noSuchField", { id, field, fields: changed.join(", ") || "-" }));
  const key = keys?.find((one) => !free?.has(one));
  if (key !== undefined) throw new InputError(message("undo.noSuchRow", { id, key }));
  return keys ? new Set(keys) : free;
}

/** For each row of a retry, the fields that its job or an earlier one has changed, and that must not change twice. */
function changedAlready(journal: Journal, parent: Job, keys: Set<string>): Map<string, string[] | undefined> {
  const operation = operationOf(parent.bundle);
  const fieldsOf = (key: string): string[] | undefined => {
    const row = parent.bundle.resource && journal.rows.find(numberOfJob(parent.id), key);
    return row?.step ? [...(row.without ?? []), ...landedFields(operation, row)] : row?.without;
  };
  return new Map(Array.from(keys, (key) => [key, fieldsOf(key)]));
}
