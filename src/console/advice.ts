import type { Code } from "../messages/index.ts";
import type { Say } from "../tools/wording/index.ts";

/** Sentences that name a command or a flag, each with the sentence that names the console's control instead. */
const CONTROLS: [RegExp, Code][] = [
  [/(?:Run|请运行) pincer toolkits enable [\w-]+[.。]/, "advice.enable"],
  [/Import one with pincer skills import FILE\./, "advice.import"],
  [/import (?:it|the skill) with --base-url/, "advice.address"],
  [/pincer sites list shows those that have\./, "advice.grants"],
  [/Without auto, each run will ask\./, "advice.auto"],
];

/**
 * Replaces command-line advice in an error or a warning. It matches text, as many of them arrive without their code.
 */
export function withOwnControls(text: string, say: Say): string {
  return CONTROLS.reduce((words, [advice, code]) => words.replace(new RegExp(advice, "g"), () => say(code)), text);
}
