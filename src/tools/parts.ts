import type { Browsers } from "../browser/connection/index.ts";
import type { AddressGuard } from "../browser/guard/index.ts";
import type { Tabs } from "../browser/tabs/index.ts";
import type { Clock } from "../clock.ts";
import type { Home } from "../config/home.ts";
import type { Log } from "../config/log.ts";
import type { DataStore } from "../datastore/index.ts";
import type { History } from "../jobs/history/index.ts";
import type { Hooks } from "../jobs/hooks/index.ts";
import type { Jobs } from "../jobs/index.ts";
import type { Schedules } from "../jobs/schedules/index.ts";
import type { Exports } from "../jobs/sheets/index.ts";
import type { Learner } from "../learn/learner.ts";
import type { Approvals } from "./approvals.ts";
import type { Browse, Caller } from "./call.ts";
import type { CellQuestions } from "./cell-questions.ts";
import type { ConversationFiles } from "./conversation-files.ts";
import type { FirstEdits } from "./first-edit.ts";
import type { Library } from "./library.ts";
import type { Locales } from "./locales.ts";
import type { SiteMarks } from "./site-marks.ts";

/** What the tools work with. */
export interface ToolParts {
  home: Home;
  clock: Clock;
  log: Log;
  timezone: string;
  locales: Locales;
  browsers: Browsers;
  guard: AddressGuard;
  tabs: Tabs;
  datastore: DataStore;
  library: Library;
  jobs: Jobs;
  exports: Exports;
  history: History;
  schedules: Schedules;
  hooks: Hooks;
  /** The address that links and webhooks use. */
  publicUrl(): string;
  /** What a person is called, by their id. */
  nameOf(person: string): string;
  approvals: Approvals;
  questions: CellQuestions;
  marks: SiteMarks;
  files: ConversationFiles;
  firstEdits: FirstEdits;
  browse: Browse;
  learner: Learner;
  /** One question to the model, outside any history. It answers nothing where there is no model. */
  consult(caller: Caller, instructions: string, data: string, signal: AbortSignal): Promise<string | undefined>;
}
