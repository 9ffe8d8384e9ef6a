import type { FieldChange, History, Past, RowHistory } from "../../jobs/history/index.ts";
import type { Job, Jobs } from "../../jobs/index.ts";
import { timeIn } from "../../messages/formats.ts";
import type { Locale } from "../locales.ts";
import { FieldWords } from "./fields.ts";
import { jobTitle, originLine, rowName } from "./names.ts";
import { jobLine } from "./report.ts";
import { briefly, oneLine, present, type Say, sayIn } from "./values.ts";

const JOBS_SHOWN = 10;

/** One line of a row's history. A record that was created or deleted has one for all its fields. */
interface ChangeLine {
  text: string;
  /** Absent where only the whole row can be undone. */
  field?: FieldChange;
}

/** Words the history of records and jobs for one reader. */
export class HistoryWords {
  readonly say: Say;

  constructor(
    private readonly locale: Locale,
    private readonly nameOf: (person: string) => string,
  ) {
    this.say = sayIn(locale.language);
  }

  /** The lines for a row's changes, such as "Price $19.99 → $20.99". */
  changes({ job, op, changes, currency, resource }: RowHistory): ChangeLine[] {
    const words = new FieldWords({ bundle: { resource } }, this.locale.language);
    const undone = ({ undoneBy }: Partial<FieldChange> = {}): string =>
      undoneBy ? ` ${this.say("history.undoneBy", { id: undoneBy })}` : "";
    if (op) {
      const values = changes.map(({ field, before, after }) => {
        return `${words.title(field ?? "")} ${words.value(field ?? "", before ?? after, currency)}`;
      });
      return [
        { text: this.say("history.whole", { op, values: oneLine(values.join(" · "), 300) }) + undone(changes[0]) },
      ];
    }
    return changes.map((change) => {
      const { field, before, after } = change;
      if (field === null) return { text: `${jobTitle(job, this.locale.language)} ${briefly(after, 200)}` };
      return {
        text: `${words.title(field)} ${words.change(field, before, after, currency)}${undone(change)}`,
        field: change,
      };
    });
  }

  /** "Mon 17 Feb, 09:30 · approved by Ann". */
  stamp({ job, at, unknown }: RowHistory): string {
    const { timezone, language } = this.locale;
    return present([
      timeIn(timezone, at, language),
      this.#people(job),
      originLine(job, language),
      unknown && this.say("history.unknown"),
    ]).join(" · ");
  }

  /** The whole answer as plain text, with the key and the field names that an undo takes. */
  text({ rows, more }: Past, text: string): string {
    if (rows.length === 0) return this.say("history.none", { text: oneLine(text, 80) });
    const blocks = rows.map((row) =>
      [
        `${rowName(row)} · key ${oneLine(row.key, 100)}`,
        ...this.changes(row).map(({ text, field }) => `  ${text}${field ? ` · field ${field.field}` : ""}`),
        `  ${this.stamp(row)} · ${row.job.id} ${jobTitle(row.job, this.locale.language)}`,
      ].join("\n"),
    );
    return [...blocks, ...(more ? [this.say("history.more", { count: rows.length })] : [])].join("\n");
  }

  /** When a job was asked for, by whom and with which inputs. */
  jobFacts(history: History, job: Job): string {
    const { timezone, language } = this.locale;
    return present([timeIn(timezone, job.createdAt, language), this.#people(job), this.#inputs(history, job)]).join(
      " · ",
    );
  }

  inputsAndApprover(history: History, job: Job): string {
    const approved = job.approver && this.say("history.approvedBy", { name: this.nameOf(job.approver) });
    return present([this.#inputs(history, job), approved]).join(" · ");
  }

  /** The first jobs that a search found. */
  jobsFound({ jobs, history }: { jobs: Jobs; history: History }, text: string): string {
    const ids = history.jobsWith(text);
    const { language } = this.locale;
    const found = ids.slice(0, JOBS_SHOWN).map((id) => jobs.get(id, language));
    const lines = found.map((job) => `${jobLine(job, language)}\n  ${this.jobFacts(history, job)}`);
    const more = ids.length > JOBS_SHOWN && this.say("list.andMore", { count: ids.length - JOBS_SHOWN });
    return present([...lines, more]).join("\n") || this.say("history.noJobs", { text: oneLine(text, 80) });
  }

  #inputs(history: History, job: Job): string | undefined {
    const inputs = Object.entries(history.inputsOf(job)).map(([name, value]) => `${name} ${briefly(value)}`);
    return inputs.length > 0 ? this.say("plan.inputs", { inputs: oneLine(inputs.join(" · "), 300) }) : undefined;
  }

  #people({ asker, approver }: Job): string {
    const asked = this.say("history.askedBy", { name: this.nameOf(asker) });
    if (!approver) return asked;
    const approved = this.say("history.approvedBy", { name: this.nameOf(approver) });
    return asker === approver ? approved : `${asked} · ${approved}`;
  }
}
