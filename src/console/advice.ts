import type { Code } from "../messages/index.ts";
import type { Say } from "../tools/wording/index.ts";

/** Advice for the command line, and the console's own for the same thing. */
const CONTROLS: [RegExp, Code][] = [
  [/(?:Run|请运行) pincer toolkits enable [\w-]+[.。]/, "advice.enable"],
  [/Import one with pincer skills import FILE\./, "advice.import"],
  [/import (?:it|the skill) with --base-url/, "advice.address"],
  [/pincer sites list shows those that have\./, "advice.grants"],
  [/Without auto, each run will ask\./, "advice.auto"],
];

/** Errors and warnings are written once for every door, and many get here as plain text. */
export function withOwnControls(text: string, say: Say): string {
  return CONTROLS.reduce((words, [advice, code]) => words.replace(new RegExp(advice, "g"), () => say(code)), text);
}
