import { Cron } from "croner";
import cronstrue from "cronstrue";
import "cronstrue/locales/zh_CN.js";
import { momentOf } from "../../dates.ts";
import { InputError, messageOf } from "../../errors.ts";
import { type Language, message, worded } from "../../messages/index.ts";

export interface When {
  /** A cron expression, or an ISO time for one run. */
  cron: string;
  timezone: string;
}

export interface ScheduleTimes extends When {
  /** The schedule in words, such as "At 08:00, only on Monday". */
  words: string;
  /** Up to three, in ISO 8601. */
  next: string[];
  /** The same times as a person in the zone reads them. */
  nextInWords: string[];
}

/** Whether a schedule's `cron` is the time of its one run. No cron expression starts like a date. */
const isOnce = (cron: string): boolean => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(cron);

export function timesAfter(when: When, now: number, count: number): number[] {
  if (isOnce(when.cron)) return [momentOf(when.cron, when.timezone)].filter((time) => time > now);
  // With this rule "30 2,14 * * *" is a time of day too, and runs once in an hour that is skipped or repeated.
  const cron = new Cron(when.cron, { timezone: when.timezone, fixedTimeRule: "no-wildcard" });
  return cron.nextRuns(count, new Date(now)).map((time) => time.getTime());
}

function timeInWords(time: number, timeZone: string, language?: Language): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  return new Date(time).toLocaleString(language === "zh" ? "zh-CN" : "en-GB", {
    ...day,
    hour: "2-digit",
    minute: "2-digit",
    timeZone,
  });
}

function inWords(when: When, language?: Language): string {
  if (isOnce(when.cron)) {
    return worded(
      message("automate.once", { time: timeInWords(momentOf(when.cron, when.timezone), when.timezone, language) }),
      language,
    );
  }
  try {
    return cronstrue.toString(when.cron, { use24HourTimeFormat: true, locale: language === "zh" ? "zh_CN" : "en" });
  } catch {
    // cronstrue knows fewer forms than the scheduler does.
    return `On the pattern ${when.cron}`;
  }
}

export function timingOf(when: When, times: number[], language?: Language): ScheduleTimes {
  const { cron, timezone } = when;
  const next = times.map((time) => new Date(time).toISOString());
  return {
    cron,
    timezone,
    words: inWords(when, language),
    next,
    nextInWords: times.map((time) => timeInWords(time, timezone, language)),
  };
}

export function timingIn(timing: ScheduleTimes, language?: Language): ScheduleTimes {
  return timingOf(timing, timing.next.map(Date.parse), language);
}

/** Gives the next three times. Throws for a bad zone or expression, and where no time is left. */
export function checkedTimes(when: When, now: number): number[] {
  try {
    timeInWords(now, when.timezone);
  } catch {
    throw new InputError(`"${when.timezone}" is not a time zone. Use a name such as Europe/Berlin.`);
  }
  let times: number[];
  try {
    times = timesAfter(when, now, 3);
  } catch (error) {
    throw new InputError(message("notice.noCron", { given: when.cron, why: messageOf(error) }));
  }
  if (times.length === 0) throw new InputError(message("notice.timePassed", { given: when.cron }));
  return times;
}
