export { addressOf } from "./address.ts";
export { answerChallenges } from "./credentials.ts";
export { type ConsoleEntry, LEVELS } from "./page-log.ts";
export type { Tab } from "./tab.ts";
export type { TabSet } from "./tab-set.ts";
export { Tabs } from "./tabs.ts";
