import type { Attachment } from "../config/files.ts";
import { mask } from "../config/mask.ts";
import { PincerError } from "../errors.ts";
import type { Caller, Toolbox, ToolResult } from "../tools/call.ts";
import { type Answered, messagesOf } from "./exchange.ts";
import type { ConversationHistory } from "./history.ts";
import { type Ask, type Call, OverflowError, type Reply } from "./model/index.ts";
import { PlanReview } from "./review.ts";
import { SHRINKS, type Transcript } from "./shrink.ts";

export type AgentEvent =
  /** `text` is the whole of this step's so far, and starts over if its stream was cut. */
  | { type: "text"; step: number; text: string }
  | { type: "call"; id: string; name: string; args: unknown }
  /** `held`: the result's card waits until the turn ends, as the model may yet mend its plan. */
  | { type: "result"; id: string; name: string; result: ToolResult; step: number; held: boolean };

export interface TurnInput {
  text: string;
  /** The person's photos. */
  images?: Attachment[];
  /** The page after an approved action. The next screenshot takes its place. */
  screenshot?: Attachment;
}

export interface TurnOptions {
  signal: AbortSignal;
  onEvent: (event: AgentEvent) => void;
  /** What the person types before a command's name. */
  commandPrefix?: string;
}

export type TurnEnd = "reply" | "waiting" | "steps" | "stopped";

interface TurnSetup extends TurnOptions {
  caller: Caller;
  toolbox: Toolbox;
  history: ConversationHistory;
  ask: Ask;
  model: string;
  prompt: () => string;
  maxSteps: number;
}

/** Tools whose calls stand alone and end in a card each, so that one need not wait for the answer to another. */
const PROPOSERS = ["automate", "plan_batch"];
const NOT_RUN = "Not run: the turn ended before this call. Make it again if it is still needed.";
const INTERRUPTED = "Interrupted: this call may or may not have taken effect. Check before you repeat it.";

/** A turn: one message from a person, and the model's steps until it replies or has to wait. */
export class Turn {
  #lastEarlier = 0;
  #shrinks = 0;
  readonly #review = new PlanReview();

  constructor(private readonly parts: TurnSetup) {}

  async run({ text, images = [], screenshot }: TurnInput): Promise<TurnEnd> {
    const { history, signal } = this.parts;
    this.#lastEarlier = history.trim();
    const photos = images.map(({ path }) => path);
    history.append({ kind: "said", text: text || "(no text)", photos, screenshot: screenshot?.path });
    try {
      return await this.#steps();
    } catch (error) {
      if (signal.aborted) return "stopped";
      throw error;
    }
  }

  async #steps(): Promise<TurnEnd> {
    const { history, model, maxSteps, signal, onEvent } = this.parts;
    for (let step = 1; step <= maxSteps; step++) {
      signal.throwIfAborted();
      const { text, calls, message, truncated } = await this.#ask(step);
      const exchange: Answered = { kind: "answered", model, message, results: calls.map(() => NOT_RUN) };
      if (calls.length === 0) {
        if (!text.trim() && this.#review.hasInvited) return "reply";
        if (!text.trim()) throw new PincerError("The model sent an empty reply. Ask again, perhaps in other words.");
        history.append(exchange);
        if (truncated) onEvent({ type: "text", step, text: `${text}\n\n(The model's reply was cut off here.)` });
        return "reply";
      }
      if ((await this.#runCalls(calls, exchange, step)) === "waiting") return "waiting";
    }
    return signal.aborted ? "stopped" : "steps";
  }

  async #ask(step: number): Promise<Reply> {
    const { caller, toolbox, ask, model, prompt, signal, onEvent } = this.parts;
    const onText = (text: string): void => onEvent({ type: "text", step, text });
    for (;;) {
      const { earlier, current } = this.#transcript();
      const messages = [{ role: "system" as const, content: prompt() }, ...messagesOf(earlier, current, model)];
      try {
        return await ask(messages, toolbox.specs(caller), { signal, onText });
      } catch (error) {
        if (!(error instanceof OverflowError) || !this.#shrink()) throw error;
      }
    }
  }

  /** Reads the history afresh for each request, so that a note made meanwhile is in it. */
  #transcript(): Transcript {
    const all = this.parts.history.read();
    const whole: Transcript = {
      earlier: all.filter(({ id }) => id <= this.#lastEarlier),
      current: all.filter(({ id }) => id > this.#lastEarlier),
    };
    return SHRINKS.slice(0, this.#shrinks).reduce((transcript, shrink) => shrink(transcript), whole);
  }

  /** Makes later requests smaller, and returns false if they cannot be. */
  #shrink(): boolean {
    const before = this.#transcript();
    while (this.#shrinks < SHRINKS.length) {
      this.#shrinks++;
      if (!Bun.deepEquals(before, this.#transcript())) return true;
    }
    return false;
  }

  /** Runs a step's calls. At every moment the stored exchange has a true result for each, should the turn end there. */
  async #runCalls(calls: Call[], exchange: Answered, step: number): Promise<"done" | "waiting"> {
    const { caller, toolbox, history, signal, onEvent } = this.parts;
    const row = history.append(exchange);
    let waiting = false;
    let reviewing = false;
    for (const [at, { id, name, args, problem }] of calls.entries()) {
      if (waiting && !PROPOSERS.includes(name)) break;
      signal.throwIfAborted();
      exchange.results[at] = INTERRUPTED;
      history.replace(row, exchange);
      onEvent({ type: "call", id, name, args: args ?? {} });
      const result: ToolResult = problem
        ? { status: "error", text: problem }
        : await toolbox.call(caller, name, args, { signal });
      const invitation = this.#review.invite(result);
      reviewing ||= invitation !== undefined;
      exchange.results[at] = resultText(invitation ?? result);
      exchange.screenshot = result.image?.path ?? exchange.screenshot;
      history.replace(row, exchange);
      onEvent({ type: "result", id, name, result, step, held: invitation !== undefined });
      if (result.status !== "waiting") continue;
      waiting = true;
      if (!PROPOSERS.includes(name)) break;
    }
    return waiting && !reviewing ? "waiting" : "done";
  }
}

/** What the model reads of a result. A tool message has no status, so the text has to show a failure. */
export function resultText({ status, text }: ToolResult): string {
  return mask(status === "error" && !/^error\b/i.test(text) ? `Error: ${text}` : text);
}
