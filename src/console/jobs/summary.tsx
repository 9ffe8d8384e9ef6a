/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { mask } from "../../config/mask.ts";
import { hasEnded, type Job, type Preview } from "../../jobs/index.ts";
import {
  briefly,
  describeDetails,
  describePlan,
  evidenceLines,
  type FieldWords,
  headlines,
  planLines,
  timeIn,
  undoLine,
  unmatchedLines,
} from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Facts } from "../ui/blocks.tsx";
import { JobBadge, Progress, tally } from "./state.tsx";

interface Shown {
  job: Job;
  preview: Preview;
  words: FieldWords;
}

/** What a chat's card says of a plan, but for its rows. */
export function Plan({ job, preview, words }: Shown) {
  const { say, language } = words;
  const call = preview.call && describePlan(job, preview, undefined, language);
  const writes = preview.endpoint !== undefined && job.counts.total > 0;
  const lines = call?.lines ?? [...(writes ? headlines(job, preview, words) : []), ...planLines(job, preview, words)];
  const evidence = evidenceLines(job, preview, words);
  const [unmatched, ...strays] = unmatchedLines(preview, say, preview.unmatched.first.length);
  return (
    <>
      {[...lines, ...evidence.lines].map((line) => (
        <p>{line}</p>
      ))}
      {call?.fields && call.fields.length > 0 && <Facts facts={call.fields} />}
      {unmatched && (
        <div class="note warn">
          {unmatched}
          {strays.map((line) => (
            <div>{line}</div>
          ))}
        </div>
      )}
      {[...evidence.losses.slice(0, 1), ...preview.warnings].map((warning) => (
        <p class="note warn">{warning}</p>
      ))}
      {writes && !hasEnded(job) && <p class={preview.undoable ? "quiet" : "note warn"}>{undoLine(preview, words)}</p>}
    </>
  );
}

function Details({ job, preview, words }: Shown) {
  const { lines = [], fields = [], footer = [] } = describeDetails(job, preview, words.language);
  return (
    <details id="details">
      <summary>{words.say("button.details")}</summary>
      {[...lines, ...footer].map((line) => (
        <p class="quiet">{line}</p>
      ))}
      <Facts facts={fields.map(({ name, value }) => ({ name, value: <code>{value}</code> }))} />
    </details>
  );
}

function Origin({ c, job, preview, words: { say } }: Omit<Shown, "preview"> & { c: Visit; preview?: Preview }) {
  const { people, jobs } = c.var.parts;
  const { timezone, language } = c.var.locale;
  const stamp = (person: string, at: number): string =>
    `${people.nameOf(person, language)}, ${timeIn(timezone, at, language)}`;
  const link = (id: string) => <a href={`/console/jobs/${id}`}>{id}</a>;
  const inputs = Object.entries(mask(preview?.inputs ?? {})).map(([name, value]) => `${name} = ${briefly(value, 300)}`);
  const facts = [
    inputs.length > 0 && { name: say("jobPage.inputs"), value: inputs.join(" · ") },
    { name: say("jobPage.askedBy"), value: stamp(job.asker, job.createdAt) },
    job.approver && { name: say("jobPage.approvedBy"), value: stamp(job.approver, job.approvedAt ?? job.createdAt) },
    job.parent && { name: say("jobPage.parent", { kind: job.kind }), value: link(job.parent) },
    ...jobs
      .list({ parent: job.id })
      .reverse()
      .map((next) => ({
        name: say(next.kind === "undo" ? "button.undo" : "button.retry"),
        value: (
          <>
            {link(next.id)} <JobBadge job={next} say={say} />
          </>
        ),
      })),
  ];
  return <Facts facts={facts.flatMap((fact) => fact || [])} />;
}

export function Summary({ c, job, preview, words }: Omit<Shown, "preview"> & { c: Visit; preview?: Preview }) {
  const { say } = words;
  const { state, counts, reason } = job;
  return (
    <section id="summary" class={state === "planned" && preview?.risk === "dangerous" ? "card danger" : "card"}>
      <h2>{job.origin === "call" && state === "planned" ? say("jobPage.oneRequest") : tally(job, say)}</h2>
      {job.approver && !hasEnded(job) && state !== "scheduled" && <Progress job={job} say={say} />}
      {reason && <p class={state === "failed" ? "note bad" : "note warn"}>{reason}</p>}
      {counts.unknown > 0 && (
        <p class="note warn">
          {say("jobPage.cannotTell", { count: counts.unknown })}{" "}
          <a href={`/console/jobs/${job.id}?state=unknown#finder`}>{say("jobPage.settleEach")}</a>
        </p>
      )}
      {preview && <Plan job={job} preview={preview} words={words} />}
      <Origin c={c} job={job} preview={preview} words={words} />
      {preview && <Details job={job} preview={preview} words={words} />}
    </section>
  );
}
