import { resolve } from "node:path";
import { InputError, messageOf, PincerError } from "../../errors.ts";
import { type ActionCall, type ActionResult, parseAction, runAction } from "../../tools/browser/index.ts";
import type { Caller, Toolbox } from "../../tools/call.ts";
import type { Parts } from "../parts.ts";

/** The browser as the `pincer browser` commands have it: nobody is asked, and no address is refused. */
export class DirectBrowser {
  constructor(
    private readonly parts: Pick<Parts, "tabs" | "home" | "dispatcher" | "browse">,
    private readonly caller: Caller,
    /** Where the command was run, for the paths of uploads. */
    private readonly folder: string,
  ) {}

  run(args: unknown, signal: AbortSignal): Promise<ActionResult> {
    return this.#run(parseAction(args), signal);
  }

  /** Runs one browser action. With a `goal`, it is a step that the model chose. */
  #run(call: ActionCall, signal: AbortSignal, goal?: string): Promise<ActionResult> {
    const { tabs, home } = this.parts;
    return runAction(call, {
      tabs: tabs.of(this.caller.conversation, this.caller.profile, { guarded: false }),
      home,
      signal,
      screenshot: goal !== undefined,
      browse: (wanted) => this.#browse(wanted, signal),
      uploadable: (path) => {
        if (goal === undefined || wordsOf(goal).includes(path)) return resolve(this.folder, path);
        throw new InputError("Only a file that the goal names can be uploaded.");
      },
    });
  }

  async #browse(goal: string, signal: AbortSignal): Promise<ActionResult> {
    const { dispatcher, browse } = this.parts;
    const toolbox: Toolbox = {
      specs: (caller) => dispatcher.specs(caller),
      surroundings: (caller) => dispatcher.surroundings(caller),
      call: async (_caller, _tool, args) => {
        try {
          const call = parseAction(args);
          if (!call.action.offered) throw new InputError("Use an action from the tool's list.");
          return { status: "done", ...(await this.#run(call, signal, goal)) };
        } catch (error) {
          signal.throwIfAborted();
          return { status: "error", text: messageOf(error) };
        }
      },
    };
    const { status, text, image, files } = await browse(this.caller, { goal, log: [] }, toolbox, signal);
    if (status !== "done") throw new PincerError(text);
    return { text, image, files };
  }
}

/** The words of a sentence without their punctuation, and each quoted phrase whole. */
function wordsOf(text: string): string[] {
  return [...text.matchAll(/"([^"]+)"|\S+/g)].map(
    ([word, quoted]) => quoted ?? word.replace(/^[('`]+|[)'`.,;:!?]+$/g, ""),
  );
}
