import type { Hook } from "../../jobs/hooks/index.ts";
import type { Limits } from "../../jobs/index.ts";
import { type Schedule, timingIn } from "../../jobs/schedules/index.ts";
import { timeIn } from "../../messages/formats.ts";
import type { Language } from "../../messages/index.ts";
import { briefly, hostOf, oneLine, present, sayIn } from "./values.ts";

export function limitsLine(limits: Limits | undefined, language: Language = "en"): string {
  const change = `${limits?.maxChange ?? "any"}`;
  return sayIn(language)(limits ? "limits.auto" : "limits.none", { rows: limits?.maxRows, change });
}

export function stoppedLine({ stoppedBy = {} }: Schedule | Hook, language: Language = "en"): string | undefined {
  return Object.entries(stoppedBy).map(([toolkit, how]) => sayIn(language)("listed.toolkit", { toolkit, how }))[0];
}

/** The site that a schedule's or hook's recipe runs on, and the inputs that it is given. Empty for a prompt. */
export function workLine({ site, inputs = {} }: Schedule | Hook, language: Language = "en"): string {
  const values = Object.entries(inputs).map(([name, value]) => `${name} = ${briefly(value)}`);
  const given = values.length > 0 && sayIn(language)("plan.inputs", { inputs: oneLine(values.join(", "), 300) });
  return present([site && hostOf(site), given]).join(" · ");
}

export function unattendedLine(
  item: Schedule | Hook,
  timezone: string,
  reportIsMissing = false,
  language: Language = "en",
): string {
  const say = sayIn(language);
  const { id, title, auto, last, state } = item;
  const missing = reportIsMissing ? say("listed.reportMissing") : undefined;
  const problem = stoppedLine(item, language) ?? last?.problems?.[language] ?? missing;
  const time = last && timeIn(timezone, Date.parse(last.at), language);
  const lastRun = last && say("listed.last", { time, job: last.job ?? "", state: last.state ?? "none" });
  return present([
    id,
    item.alert && title === "change" ? say("alert.unnamed") : oneLine(title, 80),
    workLine(item, language),
    ...("path" in item ? [`POST ${item.path}`] : whenOf(item, language)),
    state !== "active" && say("listed.state", { state }),
    item.alert ? say("alert.terms") : limitsLine(auto?.limits, language),
    lastRun?.trim(),
    problem && `⚠️ ${oneLine(problem, 200)}`,
  ]).join(" · ");
}

function whenOf(schedule: Schedule, language: Language = "en"): (string | undefined)[] {
  const { words, timezone, nextInWords } = timingIn(schedule, language);
  const [time] = nextInWords;
  return [`${words} (${timezone})`, time && sayIn(language)("listed.next", { time })];
}
