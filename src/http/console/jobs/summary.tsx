/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { hasEnded, type Job, type Preview } from "../../../jobs/index.ts";
import { briefly, describePlan, oneLine, timeIn } from "../../../tools/wording/index.ts";
import type { ConsoleParts } from "../parts.ts";
import { Badge, Facts, RISK_TONES, several } from "../ui/blocks.tsx";
import { JobBadge, Progress, tally } from "./state.tsx";

function Plan({ job, preview }: { job: Job; preview: Preview }) {
  const { lines = [], fields = [] } = describePlan(job, preview);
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

/** A table is large, and is read with the other inputs, so a recipe that has one shows none. */
function inputsOf(job: Job): { name: string; value: string }[] {
  const { inputs } = job.bundle.recipe;
  if (job.origin !== "recipe" || inputs.length === 0 || inputs.some(({ type }) => type === "table")) return [];
  const given = Object.entries(job.inputs).map(([name, value]) => `${name} = ${briefly(value)}`);
  return given.length > 0 ? [{ name: "Inputs", value: given.join(" · ") }] : [];
}

function Origin({ job, parts: { people, timezone, jobs } }: { job: Job; parts: ConsoleParts }) {
  const stamp = (person: string, at: number): string => `${people.nameOf(person)}, ${timeIn(timezone, at)}`;
  const link = (id: string) => <a href={`/console/jobs/${id}`}>{id}</a>;
  const follows = jobs.list({ parent: job.id }).reverse();
  const facts = [
    ...inputsOf(job),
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

export function Summary({ job, preview, parts }: { job: Job; preview?: Preview; parts: ConsoleParts }) {
  return (
    <section id="summary" class={job.state === "planned" && preview?.risk === "dangerous" ? "card danger" : "card"}>
      <h2>{job.origin === "call" && job.state === "planned" ? "One request" : tally(job)}</h2>
      {job.approver && !hasEnded(job) && <Progress job={job} />}
      {job.reason && <p class={job.state === "failed" ? "note bad" : "note warn"}>{job.reason}</p>}
      {job.counts.unknown > 0 && (
        <p class="note warn">
          Pincer cannot tell what became of {several(job.counts.unknown, "row")}. Check on the site, then settle{" "}
          <a href={`/console/jobs/${job.id}?state=unknown#finder`}>each unknown row</a>.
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
  );
}
