export { type Schedule, type ScheduleSpec, Schedules } from "./schedules.ts";
export { type Timing, timingIn } from "./timing.ts";
export type { Unattended } from "./unattended.ts";
