/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { existsSync } from "node:fs";
import type { Job, Offer } from "../../jobs/index.ts";
import type { Code } from "../../messages/index.ts";
import { FieldWords, inZone, jobName, type Say } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Heading } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { Reply } from "../ui/reply.tsx";
import { Rows } from "./rows.tsx";
import { JobBadge } from "./state.tsx";
import { Summary } from "./summary.tsx";
import { MoveForm } from "./times.tsx";
import { viewOf } from "./view.ts";

const CONTROLS = ["login", "resume", "pause", "cancel", "undo", "retry", "end", "keep"] as const;
const QUESTIONS: Partial<Record<Offer, Code>> = { cancel: "jobPage.askToCancel", end: "timed.askToEnd" };

function Controls({ offers, say }: { offers: Offer[]; say: Say }) {
  return (
    <>
      {CONTROLS.filter((verb) => offers.includes(verb)).map((verb) => (
        <Action
          verb={verb}
          look={verb === "resume" ? "primary" : undefined}
          confirm={QUESTIONS[verb] && say(QUESTIONS[verb])}
        >
          {say(`button.${verb}`)}
        </Action>
      ))}
    </>
  );
}

/**
 * Approve and Cancel. While rows are ticked, the style sheet shows only Leave out, since Approve would still write
 * them.
 */
function Decision({ job, dangerous, say }: { job: Job; dangerous: boolean; say: Say }) {
  const { pending } = job.counts;
  const hasRows = job.origin !== "call";
  return (
    <div id="decision">
      <div class="actions unticked">
        {pending > 0 && (
          <form id="approve" method="post">
            <input type="hidden" name="verb" value="approve" />
            {/* Updates leave this count alone, so Approve is refused if the plan changed after the page was opened. */}
            <input type="hidden" name="shown" value={pending} data-kept />
            <button type="submit" class={dangerous ? "danger" : "primary"}>
              {hasRows ? say("jobPage.approveRows", { count: pending }) : say("button.approve")}
            </button>
          </form>
        )}
        <Action verb="cancel">{say("button.cancel")}</Action>
        <span class="quiet">
          {say("jobPage.nothingYet")} {hasRows && say("jobPage.tickRows")}
        </span>
      </div>
      <form id="leave-out" method="post" class="actions ticked" data-ticks-of={job.nonce}>
        <input type="hidden" name="verb" value="leaveOut" />
        <button type="submit" class="primary">
          {say("jobPage.leaveOutTicked")}
        </button>
        <button type="reset">{say("jobPage.untick")}</button>
        <span class="quiet">{say("jobPage.forGood")}</span>
      </form>
    </div>
  );
}

export function jobPage(c: Visit, id: string, problem?: string): Response {
  const { jobs } = c.var.parts;
  const { language, timezone } = c.var.locale;
  const job = inZone(jobs.get(id, language), timezone);
  const words = new FieldWords(job, language);
  const { say } = words;
  const preview = job.plannedAt === undefined ? undefined : jobs.preview(job.id, language);
  const offers = jobs.offers(job.id);
  const decides = offers.includes("approve");
  const isCall = job.origin === "call";
  const path = `/console/jobs/${job.id}`;
  const about = (
    <>
      <JobBadge job={job} say={say} /> {job.id}
    </>
  );
  return page(
    c,
    { title: `${job.id} ${jobName(job, language)}`, section: "jobs", live: true, problem },
    <>
      <Heading title={jobName(job, language)} about={about} up={[say("jobList.title"), "/console/jobs"]}>
        {!decides && <Controls offers={offers} say={say} />}
        {job.screenshot && existsSync(job.screenshot.path) && (
          <a class="button" href={`${path}/screenshot`}>
            {say("jobPage.screenshot")}
          </a>
        )}
        {preview && (
          <a class="button" href={`${path}/csv`}>
            CSV
          </a>
        )}
      </Heading>
      <Summary c={c} job={job} preview={preview} words={words} />
      {offers.includes("move") && <MoveForm job={job} timezone={timezone} say={say} />}
      {job.counts.total > 0 && !(isCall && job.state === "planned") && (
        <Rows
          {...{ job, jobs, words, path }}
          view={viewOf(c)}
          leavesOut={offers.includes("leaveOut")}
          settles={offers.includes("settle")}
        />
      )}
      {isCall && job.state === "done" && <Reply say={say} value={jobs.result(job.id)} />}
      {decides && <Decision job={job} dangerous={preview?.risk === "dangerous"} say={say} />}
    </>,
  );
}
