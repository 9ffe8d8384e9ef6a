import { InputError } from "../../errors.ts";
import { awaitsEnd, awaitsStart, type Job, typedTime } from "../../jobs/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { inZone, jobLine } from "../../tools/wording/index.ts";
import { parseAssignments } from "../assignments.ts";
import type { WorkContext } from "../parts.ts";
import type { Command } from "./command.ts";

type TimedParts = Pick<WorkContext, "jobs" | "cards" | "outbox" | "locales" | "caller" | "signal">;

/** The times that can still be moved, as a person types them. */
export function typedTimes(job: Job): Record<string, string> {
  const { at, until, timezone = "UTC" } = job.timing ?? {};
  return {
    ...(at !== undefined && awaitsStart(job) && { at: typedTime(at, timezone) }),
    ...(until !== undefined && awaitsEnd(job) && { until: typedTime(until, timezone) }),
  };
}

export function howToMove(job: Job, timezone: string): Text {
  const times = Object.entries(typedTimes(inZone(job, timezone))).map(([name, time]) => `${name}=${time}`);
  return message("timed.howToMove", { id: job.id, times: times.join(" ") });
}

function lineFor({ locales, caller }: TimedParts, job: Job): string {
  const { language, timezone } = locales.of(caller.person);
  return jobLine(inZone(job, timezone), language);
}

/** Ends a timed change now. The report goes to the chat that asked for the change, so any other chat gets the card. */
export async function endNow(context: TimedParts, id: string): Promise<undefined> {
  const { jobs, cards, outbox, caller, signal } = context;
  const end = await jobs.timed.end(id, signal);
  if (end.kind !== "undo") outbox.say(caller.conversation, lineFor(context, end));
  else if (end.conversation !== caller.conversation) cards.showJob(caller.conversation, end);
}

function move(context: TimedParts, args: string): string {
  const [id = ""] = args.split(/\s/);
  const { at, until, ...others } = parseAssignments(args.slice(id.length));
  if (Object.keys(others).length > 0) throw new InputError(message("timed.noTimeGiven"));
  const { timezone } = context.locales.of(context.caller.person);
  return lineFor(context, context.jobs.timed.move(id, { at, until, timezone }));
}

export const timedCommands: Command<TimedParts>[] = [
  {
    name: "move",
    usage: "JOB [at=TIME] [until=TIME]",
    description: message("command.move"),
    operator: true,
    run: move,
  },
  { name: "end", usage: "JOB", description: message("command.end"), operator: true, run: endNow },
  {
    name: "keep",
    usage: "JOB",
    description: message("command.keep"),
    operator: true,
    run: (context, id) => lineFor(context, context.jobs.timed.keep(id)),
  },
];
