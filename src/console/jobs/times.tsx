/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { typedTimes } from "../../chat/commands/timed.ts";
import type { AskedTimes, Job } from "../../jobs/index.ts";
import { inZone, type Say } from "../../tools/wording/index.ts";
import type { FormValues } from "../form.ts";

export function MoveForm({ job, timezone, say }: { job: Job; timezone: string; say: Say }) {
  return (
    <details id="move" class="card">
      <summary>{say("button.move")}</summary>
      <form method="post" class="stack">
        <input type="hidden" name="verb" value="move" />
        {Object.entries(typedTimes(job)).map(([name, time]) => (
          <label class="field">
            <span>{say(name === "at" ? "timed.start" : "timed.end")}</span>
            <input id={`move-${name}`} type="datetime-local" name={name} value={time} required />
          </label>
        ))}
        <p class="quiet">{say("timed.inZone", { zone: timezone })}</p>
        <button type="submit" class="primary">
          {say("button.move")}
        </button>
      </form>
    </details>
  );
}

/** The times that the person changed. One that is sent back as it was shown may have passed since. */
export function changedTimes(job: Job, form: FormValues, timezone: string): AskedTimes {
  const shown = typedTimes(inZone(job, timezone));
  const [at, until] = ["at", "until"].map((name) => (form.text(name) === shown[name] ? undefined : form.text(name)));
  return { at, until, timezone };
}
