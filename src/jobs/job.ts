import type { Attachment } from "../config/files.ts";
import type { Text } from "../messages/index.ts";
import type { SkillRequest } from "../skills/index.ts";
import type { Facts } from "./plan/facts.ts";
import type { Summary } from "./plan/summary.ts";
import type { Bundle } from "./recipe/bundle.ts";
import type { Timing } from "./timed/times.ts";

export const MOST_ROWS = 100_000;

export type JobState = "queued" | "planned" | "scheduled" | "running" | "paused" | "done" | "cancelled" | "failed";
export type RowState = "pending" | "sending" | "done" | "failed" | "skipped" | "unknown";
export type PauseCause =
  "person" | "login" | "browser" | "unknown" | "failures" | "disk" | "site" | "held" | "restored" | "emptied";

/** Values by the name of a field, an argument or a variable. */
export type Values = Record<string, unknown>;

export interface Counts {
  total: number;
  /** Includes rows that are being sent. */
  pending: number;
  done: number;
  failed: number;
  skipped: number;
  unknown: number;
}

/** How much an unattended job may do without asking. */
export interface Limits {
  maxRows: number;
  maxChange?: number;
}

/** What started a job while nobody was there. `start` and `end` are those of a timed change, and have its job's id. */
export interface Trigger {
  kind: "schedule" | "hook" | "start" | "end";
  id: string;
  late?: boolean;
  quiet?: boolean;
}

/** The small part of a job: all but its counts, rows, recipe and inputs. */
export interface Header {
  kind: "recipe" | "call" | "undo" | "retry";
  /** Where the values of the job's rows come from. A retry has its parent's origin. */
  origin: "recipe" | "call" | "journal";
  state: JobState;
  title: string;
  /** The site's origin, such as `https://shop.example.com`. */
  site: string;
  profile: string;
  conversation: string;
  asker: string;
  approver?: string;
  concurrency: number;
  /** A UUID, from which each row's idempotency key is made. */
  nonce: string;
  createdAt: number;
  plannedAt?: number;
  approvedAt?: number;
  endedAt?: number;
  timing?: Timing;
  /** When a timed job first took its turn. */
  startedAt?: number;
  /** The undo that ends this timed change. */
  endJob?: string;
  /** The end of the site's latest `Retry-After`. */
  notBefore?: number;
  /** Why it is paused, cancelled or failed, or why an unattended job asks. */
  reason?: Text;
  pausedFor?: PauseCause;
  /** The state that it takes once its rows in flight have ended. */
  halting?: "paused" | "cancelled";
  trigger?: Trigger;
  auto?: { approver: string; limits: Limits };
  /** Why its plan must wait for a person, whatever `auto` allows. */
  asks?: Text;
  /** How the job stood when Pincer last resumed it unasked. If it pauses again with no progress, nobody is told. */
  triedAgain?: { pausedFor?: PauseCause; pending: number };
  /** The job that this one undoes or retries. */
  parent?: string;
  dryRun?: boolean;
  /** The asker's zone, for `$today`. Absent: the gateway's. */
  timezone?: string;
  /** It came from a backup, so its rows may have been written since the journal last saw them. */
  restored?: boolean;
  /** An undo of only these fields. */
  fields?: string[];
  /** The fields that its writes empty, and that it has paused for. Resuming accepts them. */
  emptied?: string[];
  screenshot?: Attachment;
}

export interface Job extends Header {
  id: string;
  /** Worded, in the language that was asked for. */
  reason?: string;
  counts: Counts;
  /** Read from the database at first use, and not copied by a spread. */
  readonly inputs: Values;
  /** Read at first use too. */
  readonly bundle: Bundle;
}

export interface Row {
  key: string;
  label: string;
  /** On a resource: the value of its first `unique` field, such as a SKU. */
  code?: string;
  /** On a resource: the currency of its money. */
  currency?: string;
  state: RowState;
  /** Absent in a row that is updated. A created one has nothing in `before`, and a deleted one nothing in `after`. */
  op?: "create" | "delete";
  before: Values;
  after: Values;
  /** What is sent, where the recipe has no `set` or `add` to show. */
  args?: Values;
  /** What the request sends beside the new values as they stand: fixed arguments, conversions and differences. */
  also?: Values;
  reason?: string;
  /** The expression or request behind the reason, for whoever mends the recipe. */
  detail?: string;
  /** The old values of other fields that the write emptied. */
  lost?: Values;
  /** What the site held, when that was not the new value. */
  found?: Values;
  sentAt?: number;
  settledBy?: string;
}

/** A table's line that no row matched. */
export interface Unmatched {
  /** The line's number. */
  row: number;
  /** Empty for a line that has none, such as a note. Its cells are then in `text`. */
  key: string;
  file?: string;
  text?: string;
  /** The row whose own `value` differs from the line's key only in spelling. */
  near?: { key: string; label: string; value: string };
}

/** All that a plan's card needs. */
export interface Preview extends Summary, Facts {
  /** The first rows that will be written. */
  rows: Row[];
  /** The first rows that will not, with their reasons. */
  skipped: Row[];
  /** The inputs that are not tables, with their defaults worked out. */
  inputs: Values;
  warnings: string[];
  /** The names of the tables that it was planned from. */
  files: string[];
  /** Of an import: how its lines and columns were matched, and how many lines are new but not to be created. */
  matching: string[];
  newLines: number;
  unmatched: { count: number; first: Unmatched[] };
  /** The arguments and the request, where the job is a single call of a skill. */
  call?: { args: Values; request: SkillRequest };
}

export function hasEnded({ state }: Pick<Job, "state">): boolean {
  return state === "done" || state === "cancelled" || state === "failed";
}
