export { type Approval, Approvals, isApprovalId } from "./approvals.ts";
export { ConversationFiles } from "./conversation-files.ts";
export { Dispatcher } from "./dispatcher.ts";
export { jobResult } from "./job-result.ts";
export { Library } from "./library.ts";
export { type Locale, Locales } from "./locales.ts";
export type { ToolParts } from "./parts.ts";
export type { Question } from "./policy.ts";
export { SiteMarks } from "./site-marks.ts";
