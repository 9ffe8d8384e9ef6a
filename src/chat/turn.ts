import type { AgentEvent, TurnInput } from "../agent/index.ts";
import { type Attachment, saveFile } from "../config/files.ts";
import { isRecord } from "../expressions/index.ts";
import { message } from "../messages/index.ts";
import { briefly, oneLine } from "../tools/wording/index.ts";
import { commandIn } from "./commands/command.ts";
import { HeldPlans } from "./held-plans.ts";
import type { Step } from "./message.ts";
import type { WorkContext } from "./parts.ts";
import { type ResultParts, showResult } from "./results.ts";

// A reply that is done by then arrives in one piece.
const STREAM_EVERY_MS = 400;
const LONGEST_DETAIL = 4000;
/** About three messages. The whole of a longer reply comes as a file. */
const LONGEST_SHOWN = 12_000;

export type TurnParts = ResultParts & Pick<WorkContext, "agent" | "signal" | "channels" | "home" | "clock" | "task">;

/** Runs the model, and shows its words and tool calls as they happen. Returns whether it ended at a card. */
export async function runTurn(context: TurnParts, input: TurnInput): Promise<boolean> {
  const held = new HeldPlans(context.jobs);
  const view = new TurnView(context, held, input.screenshot);
  const onEvent = (event: AgentEvent): void => view.show(event);
  try {
    const { agent, caller, signal, outbox } = context;
    const { end } = await agent.turn(caller, input, { signal, onEvent, commandPrefix: commandIn(context, "") });
    view.attachLongReply();
    if (end === "steps") outbox.say(caller.conversation, message("chat.stepLimit"));
    return end === "waiting" || held.left.length > 0;
  } finally {
    view.end();
  }
}

/** Draws a turn's events in its conversation: the reply as it streams, the list of tool calls, and their results. */
class TurnView {
  readonly #steps: Step[] = [];
  #draft?: { step: number; text: string; shownAt: number };

  constructor(
    private readonly context: TurnParts,
    private readonly held: HeldPlans,
    private image?: Attachment,
  ) {}

  show(event: AgentEvent): void {
    if (event.type === "text") return this.#stream(event);
    this.#postDraft();
    if (event.type === "call") {
      const args = withoutTyping(event.name, event.args);
      const input = JSON.stringify(args)?.slice(0, LONGEST_DETAIL) ?? "";
      this.#steps.push({ title: stepTitle(event.name, args), state: "running", input });
      return this.#postSteps();
    }
    const { result } = event;
    // Calls run one after another.
    const step = this.#steps.at(-1);
    if (step) Object.assign(step, { state: result.status, output: result.text.slice(0, LONGEST_DETAIL) });
    this.#postSteps();
    this.image = result.image ?? this.image;
    if (event.name === "plan_batch") this.held.replaceBy(result, event.step);
    if (event.held) return this.held.hold(result, event.step);
    // The picture comes before a card, so that the person sees the page that it asks about.
    if (result.waitsFor) this.#postImage();
    showResult(this.context, result, true);
  }

  attachLongReply(): void {
    const { outbox, caller, home } = this.context;
    const text = this.#draft?.text ?? "";
    if (text.length <= LONGEST_SHOWN) return;
    this.#postDraft();
    outbox.post(caller.conversation, { kind: "file", file: saveFile(home, "document", "reply.md", text) });
  }

  end(): void {
    this.#postDraft();
    for (const step of this.#steps) if (step.state === "running") step.state = "error";
    this.#postSteps();
    this.#postImage();
    for (const result of this.held.left) showResult(this.context, result, true);
  }

  #stream({ step, text }: { step: number; text: string }): void {
    const now = this.context.clock.now();
    if (this.#draft?.step !== step) {
      this.#postDraft();
      this.#draft = { step, text, shownAt: now };
    }
    this.#draft.text = text;
    if (now - this.#draft.shownAt < STREAM_EVERY_MS) return;
    this.#draft.shownAt = now;
    this.#postDraft();
  }

  #postDraft(): void {
    const { outbox, caller, task } = this.context;
    if (!this.#draft?.text.trim()) return;
    const { text, step } = this.#draft;
    const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
    outbox.post(caller.conversation, { kind: "markdown", text: shown }, `turn:${task}:${step}`);
  }

  #postSteps(): void {
    const { outbox, caller, task } = this.context;
    if (this.#steps.length === 0) return;
    outbox.post(caller.conversation, { kind: "steps", steps: this.#steps }, `turn:${task}:steps`);
  }

  #postImage(): void {
    if (this.image) this.context.outbox.post(this.context.caller.conversation, { kind: "file", file: this.image });
    this.image = undefined;
  }
}

/** What is typed into a page may be a password, and only the page knows. */
function withoutTyping(name: string, args: unknown): unknown {
  if (name !== "browser" || !isRecord(args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([key]) => key !== "text" && key !== "fields"));
}

function stepTitle(name: string, args: unknown): string {
  const simple = Object.entries(isRecord(args) ? args : {}).filter(([, value]) => typeof value !== "object");
  const words = simple.map(([key, value]) => (key === "action" ? briefly(value) : `${key}=${briefly(value, 40)}`));
  return oneLine([name, ...words].join(" "), 100);
}
