/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { hasEnded, type Job } from "../../../jobs/index.ts";
import type { Approval } from "../../../tools/index.ts";
import { jobName, timeIn } from "../../../tools/wording/index.ts";
import type { ConsoleParts, Visit } from "../parts.ts";
import { Empty, Heading, Item, Pager } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { JobBadge, Progress, tally } from "./state.tsx";
import { linkTo, viewOf } from "./view.ts";

const JOBS_A_PAGE = 30;

function JobList({ title, jobs, parts }: { title: string; jobs: Job[]; parts: ConsoleParts }) {
  if (jobs.length === 0) return null;
  const source = ({ trigger, asker }: Job): string =>
    trigger ? `${trigger.kind} ${trigger.id}` : parts.people.nameOf(asker);
  return (
    <section id={title.toLowerCase()}>
      <h2>{title}</h2>
      <ul class="list">
        {jobs.map((job) => (
          <Item
            id={job.id}
            title={jobName(job)}
            href={`/console/jobs/${job.id}`}
            lines={[
              [job.id, tally(job), timeIn(parts.timezone, job.createdAt), source(job)].join(" · "),
              job.approver && !hasEnded(job) && <Progress job={job} />,
            ]}
          >
            <JobBadge job={job} />
          </Item>
        ))}
      </ul>
    </section>
  );
}

/** Stored calls that wait for a yes. Those of the CLI and of MCP clients have no chat of their own. */
function Requests({ requests }: { requests: Approval[] }) {
  if (requests.length === 0) return null;
  return (
    <section id="requests">
      <h2>Requests</h2>
      <ul class="list">
        {requests.map(({ id, risk, caller }) => (
          <Item id={id} title={risk.question.title} lines={[`${id} · from ${caller.conversation}`]}>
            <Action verb="review" values={{ request: id }}>
              Review in the chat
            </Action>
          </Item>
        ))}
      </ul>
    </section>
  );
}

export function jobsPage(c: Visit, problem?: string): Response {
  const { parts } = c.var;
  const view = viewOf(c);
  const end = view.page * JOBS_A_PAGE;
  const open = view.page === 1 ? parts.jobs.list({ states: ["planned", "paused", "running", "queued"] }) : [];
  const requests = parts.approvals.waiting();
  const ended = parts.jobs.list({ states: ["done", "cancelled", "failed"], limit: end + 1 });
  return page(
    c,
    { title: "Jobs", section: "jobs", live: true, problem },
    <>
      <Heading title="Jobs" about="Every change, from any chat, schedule or hook." />
      <Requests requests={requests} />
      {requests.length + open.length + ended.length === 0 && (
        <Empty title="No jobs yet">
          Ask for a change in the <a href="/console/chat">chat</a>, or run a <a href="/console/skills">recipe</a>.
        </Empty>
      )}
      <JobList title="Open" jobs={open} parts={parts} />
      <JobList title="History" jobs={ended.slice(end - JOBS_A_PAGE, end)} parts={parts} />
      <Pager page={view.page} more={ended.length > end} to={(page) => linkTo("/console/jobs", { page })} />
    </>,
  );
}
