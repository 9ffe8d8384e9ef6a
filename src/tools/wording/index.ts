export { describeDetails } from "./details.ts";
export { evidenceLines, undoLine } from "./facts.ts";
export { FieldWords } from "./fields.ts";
export { unmatchedLines } from "./left-out.ts";
export { jobName, jobTitle } from "./names.ts";
export { describePlan, headlines, planLines, ROWS_SHOWN } from "./plan.ts";
export { describeOutcome, jobLine, latestJobs, progressLine, reportText, wentWell } from "./report.ts";
export { limitsLine, stoppedLine, unattendedLine } from "./unattended.ts";
export { briefly, counted, exactly, fieldsOf, hostOf, oneLine, present, type Say, sayIn, timeIn } from "./values.ts";
