import type { Hook } from "../../jobs/hooks/index.ts";
import type { Limits } from "../../jobs/index.ts";
import type { Schedule } from "../../jobs/schedules/index.ts";
import { counted, oneLine, timeIn } from "./values.ts";

export function limitsLine(limits: Limits | undefined): string {
  if (!limits) return "each run asks for approval";
  const change = limits.maxChange === undefined ? "" : ` and a change of ${limits.maxChange}`;
  return `runs by itself up to ${counted(limits.maxRows, "row")}${change}`;
}

export function stoppedLine({ stoppedBy = {} }: Schedule | Hook): string | undefined {
  return Object.entries(stoppedBy).map(([toolkit, how]) => `the toolkit ${toolkit} was ${how}`)[0];
}

export function unattendedLine(item: Schedule | Hook, timezone: string, reportIsMissing = false): string {
  const { id, title, auto, last } = item;
  const when =
    "path" in item
      ? [`POST ${item.path}`, item.state === "paused" && item.state]
      : [`${item.words} (${item.timezone})`, item.state === "active" ? `next ${item.nextInWords[0]}` : item.state];
  const problem =
    stoppedLine(item) ?? last?.problem ?? (reportIsMissing ? "its report has not been delivered" : undefined);
  const lastRun =
    last && ["last", timeIn(timezone, Date.parse(last.at)), last.job, last.state].filter(Boolean).join(" ");
  const warning = problem && `⚠️ ${oneLine(problem, 200)}`;
  return [id, oneLine(title, 80), ...when, limitsLine(auto?.limits), lastRun, warning].filter(Boolean).join(" · ");
}
