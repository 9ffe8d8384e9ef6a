import { isAlert, type Job, type Row } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { hostOf, oneLine, sayIn } from "./values.ts";

type Titled = Pick<Job, "title" | "parent"> & Partial<Pick<Job, "origin" | "bundle">>;

const FOLLOW_UP = /^(Undo|Retry) of (.*)$/s;

/** A job's title in a language. That of an undo or retry is stored in English, as `--json` prints it. */
export function jobTitle(job: Titled, language: Language = "en"): string {
  const { title, parent } = job;
  // The title of a recipe that has neither an id nor a description.
  if (title === "Change") {
    const onlyReads = job.origin === "recipe" && job.bundle && isAlert(job.bundle);
    return sayIn(language)(onlyReads ? "alert.unnamed" : "job.unnamed");
  }
  const [, kind, of] = (parent && FOLLOW_UP.exec(title)) || [];
  if (!kind || !of) return oneLine(title, 100);
  return sayIn(language)("job.followUp", { kind, title: jobTitle({ title: of, parent }, language) });
}

export function jobName(job: Job, language: Language = "en"): string {
  const title = jobTitle(job, language);
  return job.site ? sayIn(language)("job.onSite", { title, site: hostOf(job.site) }) : title;
}

/** "Ridge tent (TEN-00002)". `code` is what tells it from rows of the same name. */
export function rowName({ label, key, code }: Pick<Row, "label" | "key" | "code">): string {
  const name = oneLine(label || key, 50);
  return code && !name.includes(code) ? `${name} (${oneLine(code, 40)})` : name;
}

export function originLine({ trigger }: Job, language: Language): string | undefined {
  const code = trigger?.kind === "start" || trigger?.kind === "end" ? "timed.origin" : "job.origin";
  return trigger && sayIn(language)(code, { kind: trigger.kind, id: trigger.id, late: trigger.late === true });
}
