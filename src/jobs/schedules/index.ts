export { timingIn } from "./cron.ts";
export { type Schedule, type ScheduleSpec, Schedules } from "./schedules.ts";
export type { Unattended } from "./unattended.ts";
