import type { Clock } from "../clock.ts";
import type { Log } from "../config/log.ts";
import { dateVariables } from "../expressions/index.ts";
import type { Events } from "./events.ts";
import type { Job } from "./job.ts";
import type { Findings, Journal } from "./journal/journal.ts";
import type { Requests } from "./pace/requests.ts";
import { Change } from "./recipe/change.ts";
import type { AskModel } from "./texts/row-texts.ts";

/** What planning and running a job work with. */
export interface JobContext {
  journal: Journal;
  events: Events;
  clock: Clock;
  log: Log;
  timezone: string;
  requests(profile: string): Requests;
  /** Asks the model for rows' texts. Absent where no model is set up. */
  askModel?: AskModel;
  /** By conversation: the texts of a plan that broke off, which its next attempt need not pay for again. */
  unplannedTexts: Map<string, Map<string, string>>;
}

/** Binds a job's recipe to the variables and the date of its plan. */
export function changeOf(job: Job, { variables, at }: Findings["scope"], timezone: string): Change {
  return new Change(job.bundle, job.origin, { ...variables, ...dateVariables(at, job.timezone ?? timezone) });
}

/** What planning found out about a job. A job that has no plan yet has empty findings. */
export function findingsOf(journal: Journal, job: Job): Findings {
  const none = { scope: { variables: {}, at: job.createdAt }, warnings: [], unsent: [], feeds: {} };
  return journal.part(job.id, "findings") ?? none;
}
