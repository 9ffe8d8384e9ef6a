/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { existsSync } from "node:fs";
import { hasEnded, type Job, type Preview } from "../../../jobs/index.ts";
import { describePlan, jobName, oneLine, timeIn } from "../../../tools/wording/index.ts";
import type { ConsoleParts, Visit } from "../parts.ts";
import { Badge, Facts, Heading, RISK_TONES, several } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { Rows } from "./rows.tsx";
import { JobBadge, Progress, tally } from "./state.tsx";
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
      {ended && preview?.undoable && counts.done > 0 && job.kind !== "undo" && <Action verb="undo">Undo</Action>}
      {ended && job.approver && counts.failed + counts.skipped > 0 && <Action verb="retry">Retry</Action>}
    </>
  );
}

function Plan({ job, preview }: { job: Job; preview: Preview }) {
  const { lines = [], fields = [] } = describePlan(job, preview, "the table");
  const { warnings, unmatched } = preview;
  const strays = unmatched.first.map(({ key, row }) => `${oneLine(key, 40)} (line ${row})`).join(", ");
  return (
    <>
      {lines.map((line) => line !== job.reason && <p>{line}</p>)}
      {fields.length > 0 && <Facts facts={fields} />}
      {unmatched.count > 0 && (
        <p class="note warn">
          {several(unmatched.count, "line")} of the table matched no row: {strays}
          {unmatched.count > unmatched.first.length && ", and more in the CSV"}
        </p>
      )}
      {warnings.map((warning) => (
        <p class="note warn">{warning}</p>
      ))}
    </>
  );
}

function Origin({ job, parts: { people, timezone, jobs } }: { job: Job; parts: ConsoleParts }) {
  const stamp = (person: string, at: number): string => `${people.nameOf(person)}, ${timeIn(timezone, at)}`;
  const link = (id: string) => <a href={`/console/jobs/${id}`}>{id}</a>;
  const follows = jobs.list({ parent: job.id }).reverse();
  const facts = [
    { name: "Asked by", value: stamp(job.asker, job.createdAt) },
    job.approver && { name: "Approved by", value: stamp(job.approver, job.approvedAt ?? job.createdAt) },
    job.parent && { name: job.kind === "undo" ? "Undoes" : "Retries", value: link(job.parent) },
    ...follows.map((next) => ({
      name: next.kind === "undo" ? "Undo" : "Retry",
      value: (
        <>
          {link(next.id)} <JobBadge job={next} />
        </>
      ),
    })),
  ];
  return <Facts facts={facts.flatMap((fact) => fact || [])} />;
}

/** Ticked rows are not left out yet, so while there are any, the style sheet offers only to do that. */
function Decision({ job, dangerous }: { job: Job; dangerous: boolean }) {
  const { pending } = job.counts;
  return (
    <div id="decision">
      <div class="actions unticked">
        {pending > 0 && (
          <form id="approve" method="post">
            <input type="hidden" name="verb" value="approve" />
            {/* With an id, it keeps the value that the page was opened with through every update. */}
            <input id="shown" type="hidden" name="shown" value={pending} />
            <button type="submit" class={dangerous ? "danger" : "primary"}>
              Approve {several(pending, "row")}
            </button>
          </form>
        )}
        <Action verb="cancel">Cancel</Action>
        <span class="quiet">Nothing is written until you approve. Tick rows to leave them out.</span>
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
      <section id="summary" class={awaitsApproval(job) && preview?.risk === "dangerous" ? "card danger" : "card"}>
        <h2>{tally(job)}</h2>
        {job.approver && !hasEnded(job) && <Progress job={job} />}
        {job.reason && <p class={job.state === "failed" ? "note bad" : "note warn"}>{job.reason}</p>}
        {job.counts.unknown > 0 && (
          <p class="note warn">
            Pincer cannot tell what became of {several(job.counts.unknown, "row")}. Check on the site, then settle{" "}
            <a href={`/console/jobs/${job.id}?state=unknown`}>each unknown row</a>.
          </p>
        )}
        {preview && <Plan job={job} preview={preview} />}
        {preview?.endpoint && (
          <p class="quiet">
            <code>
              {preview.endpoint.method} {preview.endpoint.path}
            </code>{" "}
            <Badge tone={RISK_TONES[preview.risk]}>{preview.risk}</Badge>{" "}
            <Badge tone={preview.undoable ? "plain" : "warn"}>{preview.undoable ? "can" : "cannot"} be undone</Badge>
          </p>
        )}
        <Origin job={job} parts={parts} />
      </section>
      {job.counts.total > 0 && <Rows job={job} jobs={parts.jobs} view={viewOf(c)} open={awaitsApproval(job)} />}
      {awaitsApproval(job) && <Decision job={job} dangerous={preview?.risk === "dangerous"} />}
    </>,
  );
}
