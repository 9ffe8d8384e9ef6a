/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { hasEnded, type Job } from "../../jobs/index.ts";
import type { Approval } from "../../tools/index.ts";
import { jobName, type Say, timeIn } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { historyWords } from "../records/history.tsx";
import { Empty, Heading, Item, ListSection, Pager } from "../ui/blocks.tsx";
import { Action, SearchForm } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { JobBadge, Progress, tally } from "./state.tsx";
import { linkTo, viewOf } from "./view.ts";

const JOBS_A_PAGE = 30;

function JobList({ id, jobs, c }: { id: "open" | "history"; jobs: Job[]; c: Visit }) {
  const { language, timezone } = c.var.locale;
  const { say } = c.var;
  const source = ({ trigger, asker }: Job): string =>
    trigger ? `${trigger.kind} ${trigger.id}` : c.var.parts.people.nameOf(asker, language);
  return (
    <ListSection
      id={id}
      title={say(id === "open" ? "jobList.open" : "jobList.history")}
      items={jobs.map((job) => (
        <Item
          id={job.id}
          title={jobName(job, language)}
          href={`/console/jobs/${job.id}`}
          lines={[
            [job.id, tally(job, say), timeIn(timezone, job.createdAt, language), source(job)].join(" · "),
            historyWords(c).inputsAndApprover(c.var.parts.history, job),
            job.approver && !hasEnded(job) && <Progress job={job} say={say} />,
          ]}
        >
          <JobBadge job={job} say={say} />
        </Item>
      ))}
    />
  );
}

/** Stored calls that wait for a yes. Those of the CLI and of MCP clients have no chat of their own. */
function Requests({ requests, say }: { requests: Approval[]; say: Say }) {
  return (
    <ListSection
      id="requests"
      title={say("jobList.requests")}
      items={requests.map(({ id, risk, caller }) => (
        <Item
          id={id}
          title={risk.question.title}
          lines={[say("jobList.from", { id, conversation: caller.conversation })]}
        >
          <Action verb="review" values={{ request: id }}>
            {say("jobList.review")}
          </Action>
        </Item>
      ))}
    />
  );
}

export function jobsPage(c: Visit, problem?: string): Response {
  const { parts, say } = c.var;
  const view = viewOf(c);
  const end = view.page * JOBS_A_PAGE;
  const { search } = view;
  const open =
    view.page === 1 && !search
      ? parts.jobs.list({ states: ["planned", "scheduled", "paused", "running", "queued"] })
      : [];
  const requests = parts.approvals.waiting();
  const found = search ? parts.history.jobsWith(search).slice(0, end + 1) : undefined;
  const ended =
    found?.map((id) => parts.jobs.get(id)) ??
    parts.jobs.list({ states: ["done", "cancelled", "failed"], limit: end + 1 });
  return page(
    c,
    { title: say("jobList.title"), section: "jobs", live: true, problem },
    <>
      <Heading title={say("jobList.title")} about={say("jobList.about")} />
      {(search || ended.length > 0) && (
        <SearchForm
          search={search}
          label={say("jobPage.search")}
          placeholder={say("history.searchJobs")}
          beside={<a href="/console/history">{say("history.title")}</a>}
          say={say}
        />
      )}
      {found?.length === 0 && <Empty title={say("history.noJobs", { text: search })} />}
      <Requests requests={requests} say={say} />
      {!search && requests.length + open.length + ended.length === 0 && (
        <Empty title={say("jobList.none")}>
          <a href="/console/chat">{say("jobList.ask")}</a> · <a href="/console/skills">{say("jobList.run")}</a>
        </Empty>
      )}
      <JobList id="open" jobs={open} c={c} />
      <JobList id="history" jobs={ended.slice(end - JOBS_A_PAGE, end)} c={c} />
      <Pager
        page={view.page}
        more={ended.length > end}
        to={(page) => linkTo("/console/jobs", { search, page })}
        say={say}
      />
    </>,
  );
}
