export { describePlan, jobName } from "./plan.ts";
export { describeOutcome, jobLine, latestJobs, offersUndo, progressLine, reportText, wentWell } from "./report.ts";
export { limitsLine, stoppedLine, unattendedLine } from "./unattended.ts";
export { briefly, counted, exactly, fieldsOf, hostOf, oneLine, timeIn } from "./values.ts";
