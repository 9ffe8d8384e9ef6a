import type { Job, Jobs } from "../jobs/index.ts";
import type { Language } from "../messages/index.ts";
import { oneLine, sayIn } from "../tools/wording/index.ts";
import type { Card } from "./message.ts";
import type { ChatParts } from "./parts.ts";

type Run = Pick<Job, "id" | "title" | "state" | "counts" | "reason"> & { unmatched: number };

/** Reports are merged once this many cards wait for a chat: at a group's pace, the next would wait 15 seconds. */
const BACKLOG = 5;
const MOST_MERGED = 100;
const TROUBLES_SHOWN = 10;

/** If the chat has a backlog, adds the job to one message that stands for many reports. Says whether it did. */
export function mergeReport(
  { outbox, jobs, locales }: Pick<ChatParts, "outbox" | "jobs" | "locales">,
  conversation: string,
  job: Job,
): boolean {
  const recent = outbox.recentMerged(conversation);
  if (!recent && outbox.backlog(conversation) < BACKLOG) return false;
  const { language } = locales.in(conversation);
  // Nobody is notified of an edit, so trouble never goes into a message that has been sent.
  const mayJoin = recent?.sent.length === 0 || isClean(runOf(jobs, job.id, language));
  const earlier = mayJoin && recent?.merged && recent.merged.length < MOST_MERGED ? recent.merged : [];
  const ids = [...earlier, job.id];
  const card = digestCard(
    ids.map((id) => runOf(jobs, id, language)),
    language,
  );
  outbox.postMerged(conversation, card, ids);
  return true;
}

function runOf(jobs: Jobs, id: string, language: Language): Run {
  const job = jobs.get(id, language);
  return { ...job, unmatched: jobs.countUnmatched(id) };
}

function isClean({ state, counts, unmatched }: Run): boolean {
  return state === "done" && counts.done === counts.total && unmatched === 0;
}

function digestCard(runs: Run[], language: Language): Card {
  const say = sayIn(language);
  const troubled = runs.filter((run) => !isClean(run));
  const done = runs.reduce((sum, { counts }) => sum + counts.done, 0);
  const line = ({ id, title, counts, unmatched, reason = "" }: Run): string => {
    const params = { id, title: oneLine(title, 60), done: counts.done, total: counts.total, unmatched };
    return `${say("digest.trouble", params)} ${oneLine(reason, 120)}`.trim();
  };
  const named = (code: "digest.moreTrouble" | "digest.others", some: Run[]): string[] =>
    some.length > 0 ? [say(code, { ids: some.map(({ id }) => id).join(", ") })] : [];
  const totals = { runs: runs.length, done, troubled: troubled.length };
  return {
    title: say("digest.title", totals),
    danger: troubled.length > 0,
    lines: [
      ...troubled.slice(0, TROUBLES_SHOWN).map(line),
      ...named("digest.moreTrouble", troubled.slice(TROUBLES_SHOWN)),
      ...named("digest.others", runs.filter(isClean)),
    ],
    footer: [say("digest.footer")],
  };
}
