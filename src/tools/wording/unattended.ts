import type { Hook } from "../../jobs/hooks/index.ts";
import type { Limits } from "../../jobs/index.ts";
import { type Schedule, timingIn } from "../../jobs/schedules/index.ts";
import { timeIn } from "../../messages/formats.ts";
import { type Language, message, worded } from "../../messages/index.ts";
import { briefly, hostOf, oneLine, present } from "./values.ts";

export function limitsLine(limits: Limits | undefined, language?: Language): string {
  const change = `${limits?.maxChange ?? "any"}`;
  return worded(limits ? message("limits.auto", { rows: limits.maxRows, change }) : message("limits.none"), language);
}

export function stoppedLine({ stoppedBy = {} }: Schedule | Hook, language?: Language): string | undefined {
  return Object.entries(stoppedBy).map(([toolkit, how]) =>
    worded(message("listed.toolkit", { toolkit, how }), language),
  )[0];
}

/** The site that its recipe runs on, and the inputs that it is given. Empty for a prompt. */
export function workLine({ site, inputs = {} }: Schedule | Hook, language?: Language): string {
  const values = Object.entries(inputs).map(([name, value]) => `${name} = ${briefly(value)}`);
  const given =
    values.length > 0 && worded(message("plan.inputs", { inputs: oneLine(values.join(", "), 300) }), language);
  return present([site && hostOf(site), given]).join(" · ");
}

export function unattendedLine(
  item: Schedule | Hook,
  timezone: string,
  reportIsMissing = false,
  language?: Language,
): string {
  const { id, title, auto, last, state } = item;
  const missing = reportIsMissing ? worded(message("listed.reportMissing"), language) : undefined;
  const problem = stoppedLine(item, language) ?? last?.problems?.[language ?? "en"] ?? missing;
  const time = last && timeIn(timezone, Date.parse(last.at), language);
  const lastRun =
    last && worded(message("listed.last", { time, job: last.job ?? "", state: last.state ?? "none" }), language);
  return [
    id,
    oneLine(title, 80),
    workLine(item, language),
    ...("path" in item ? [`POST ${item.path}`] : whenOf(item, language)),
    state !== "active" && worded(message("listed.state", { state }), language),
    item.alert ? worded(message("alert.terms"), language) : limitsLine(auto?.limits, language),
    lastRun?.trim(),
    problem && `⚠️ ${oneLine(problem, 200)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function whenOf(schedule: Schedule, language?: Language): (string | undefined)[] {
  const { words, timezone, nextInWords } = timingIn(schedule, language);
  const [time] = nextInWords;
  return [`${words} (${timezone})`, time && worded(message("listed.next", { time }), language)];
}
