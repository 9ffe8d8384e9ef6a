export type { Exchange } from "../browser/traffic/index.ts";
export { type Drafts, draftFromTraffic } from "./draft.ts";
