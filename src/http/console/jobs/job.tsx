/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { existsSync } from "node:fs";
import { hasEnded, type Job, type Preview } from "../../../jobs/index.ts";
import { jobName } from "../../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Heading, several } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { Reply } from "../ui/reply.tsx";
import { Rows } from "./rows.tsx";
import { JobBadge } from "./state.tsx";
import { Summary } from "./summary.tsx";
import { viewOf } from "./view.ts";

const awaitsApproval = ({ state, dryRun }: Job): boolean => state === "planned" && !dryRun;

function Controls({ job, preview }: { job: Job; preview?: Preview }) {
  const { state, counts, halting } = job;
  if (state === "planned" || halting) return null;
  const ended = hasEnded(job);
  return (
    <>
      {job.pausedFor === "login" && <Action verb="login">Sign in</Action>}
      {state === "paused" && (
        <Action verb="resume" look="primary">
          Resume
        </Action>
      )}
      {(state === "running" || state === "queued") && <Action verb="pause">Pause</Action>}
      {!ended && (
        <Action verb="cancel" confirm="Cancel the rest of this job? Rows that are done stay done.">
          Cancel
        </Action>
      )}
      {ended && preview?.undoable && counts.done > 0 && <Action verb="undo">Undo</Action>}
      {ended && job.approver && counts.failed + counts.skipped > 0 && <Action verb="retry">Retry</Action>}
    </>
  );
}

/** Ticked rows are not left out yet, so while there are any, the style sheet offers only to do that. */
function Decision({ job, dangerous }: { job: Job; dangerous: boolean }) {
  const { pending } = job.counts;
  const hasRows = job.origin !== "call";
  return (
    <div id="decision">
      <div class="actions unticked">
        {pending > 0 && (
          <form id="approve" method="post">
            <input type="hidden" name="verb" value="approve" />
            {/* With an id, it keeps the value that the page was opened with through every update. */}
            <input id="shown" type="hidden" name="shown" value={pending} />
            <button type="submit" class={dangerous ? "danger" : "primary"}>
              Approve {hasRows && several(pending, "row")}
            </button>
          </form>
        )}
        <Action verb="cancel">Cancel</Action>
        <span class="quiet">Nothing is written until you approve. {hasRows && "Tick rows to leave them out."}</span>
      </div>
      <form id="leave-out" method="post" class="actions ticked">
        <input type="hidden" name="verb" value="leaveOut" />
        <button type="submit" class="primary">
          Leave out ticked rows
        </button>
        <button type="reset">Untick</button>
        <span class="quiet">They cannot be put back into this plan.</span>
      </form>
    </div>
  );
}

export function jobPage(c: Visit, job: Job, problem?: string): Response {
  const { parts } = c.var;
  const preview = job.plannedAt === undefined ? undefined : parts.jobs.preview(job.id);
  const isCall = job.origin === "call";
  const about = (
    <>
      <JobBadge job={job} /> {job.id}
    </>
  );
  return page(
    c,
    { title: `${job.id} ${jobName(job)}`, section: "jobs", live: true, problem },
    <>
      <Heading title={jobName(job)} about={about} up={["Jobs", "/console/jobs"]}>
        <Controls job={job} preview={preview} />
        {job.screenshot && existsSync(job.screenshot.path) && (
          <a class="button" href={`/console/jobs/${job.id}/screenshot`}>
            Screenshot
          </a>
        )}
        {preview && (
          <a class="button" href={`/console/jobs/${job.id}/csv`}>
            CSV
          </a>
        )}
      </Heading>
      <Summary job={job} preview={preview} parts={parts} />
      {job.counts.total > 0 && !(isCall && job.state === "planned") && (
        <Rows job={job} jobs={parts.jobs} view={viewOf(c)} open={awaitsApproval(job)} />
      )}
      {isCall && job.state === "done" && <Reply value={parts.jobs.result(job.id)} />}
      {awaitsApproval(job) && <Decision job={job} dangerous={preview?.risk === "dangerous"} />}
    </>,
  );
}
