import { z } from "zod";
import { quote, readContent, refNumber, StaleError, type View } from "../../../browser/page/index.ts";
import { SECOND } from "../../../clock.ts";
import { InputError, PincerError } from "../../../errors.ts";
import { CHANGES_PAGE, defineAction, defineMcp } from "../action.ts";
import { selector } from "../steps.ts";

const seconds = z.number().min(0).max(120);
const flat = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();

async function showsText(view: View, text: string): Promise<boolean> {
  return flat((await readContent(view)).text).includes(flat(text));
}

async function showsElement(view: View, target: string, signal: AbortSignal): Promise<boolean> {
  if (refNumber(target) === undefined) return (await view.matches(target)).some(({ visible }) => visible);
  try {
    return (await view.element(target, signal)).facts.visible;
  } catch (error) {
    if (error instanceof StaleError) return false;
    throw error;
  }
}

export const waitFor = defineAction({
  name: "wait_for",
  description: "Wait until an element or a text shows or is gone, or for some seconds.",
  input: z.object({
    selector: selector.optional(),
    text: z.string().optional(),
    textGone: z.string().optional().describe("Text that has to go"),
    gone: z.boolean().optional().describe("Wait for the selector or text to go instead"),
    time: seconds.optional().describe("Seconds to wait; with a condition, the most (10 if absent)"),
  }),
  risk: "read",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({
    name: "browser_wait_for",
    input: z.object({
      time: seconds.optional().describe("Seconds to wait; with a condition, the most"),
      text: z.string().optional().describe("Text that has to show"),
      textGone: z.string().optional().describe("Text that has to go"),
      selector: selector.optional(),
    }),
    toArgs: (args) => args,
  }),
  cli: { command: "wait", positionals: ["selector"] },
  async run({ selector, text, textGone, gone = false, time }, context) {
    const awaited = [selector, text, textGone].flatMap((words) => (words ? quote(words) : [])).join(" and ");
    if (!awaited && time === undefined) throw new InputError("wait_for needs a selector, a text or a time.");
    const tab = await context.tabs.current();
    const { view } = tab;
    const ms = (time ?? 10) * SECOND;
    const wait = async (signal: AbortSignal): Promise<string> => {
      if (!awaited) return view.frames.clock.sleep(ms, signal).then(() => `Waited ${time} s.`);
      const isMet = async (): Promise<true | undefined> =>
        ((!selector || (await showsElement(view, selector, signal)) !== gone) &&
          (!text || (await showsText(view, text)) !== gone) &&
          (!textGone || !(await showsText(view, textGone)))) ||
        undefined;
      const leaves = gone || !(selector || text);
      if (await view.until(isMet, ms, signal)) return `${awaited} ${leaves ? "is gone" : "is there"}.`;
      throw new PincerError(`${awaited} did not ${leaves ? "go" : "show"} within ${ms / SECOND} s. Look at the page.`);
    };
    return tab.act(context.signal, wait, ms + tab.limits.action);
  },
});
