import { redact } from "../config/log.ts";
import { durably } from "../db/index.ts";
import { messageOf, PincerError } from "../errors.ts";
import { message, worded } from "../messages/index.ts";
import { Cards } from "./cards/index.ts";
import { waitsItsTurn } from "./commands/index.ts";
import { Conversations, isChat, splitId } from "./conversations.ts";
import { Delivery } from "./delivery.ts";
import { Door } from "./door.ts";
import { Outbox } from "./outbox.ts";
import type { ChatInputs, ChatParts } from "./parts.ts";
import { perform } from "./perform.ts";
import { Queue } from "./queue.ts";
import { report } from "./reports.ts";
import { Seen } from "./seen.ts";
import { answerApproval } from "./taps.ts";
import type { Task } from "./work.ts";

export { PlanLinks } from "./cards/plan-links.ts";
export type { Channel, Receipt } from "./channel.ts";
export { CONSOLE } from "./conversations.ts";
export { OWNER, People } from "./people.ts";

/** Everything between the channels and the agent. */
export class Chat {
  readonly door: Door;
  readonly outbox: Outbox;
  readonly cards: Cards;
  readonly conversations: Conversations;
  readonly #parts: ChatParts;
  readonly #delivery: Delivery;
  #unfollow?: () => void;

  constructor(inputs: ChatInputs) {
    const { db, clock, channels, log } = inputs;
    this.outbox = new Outbox(db, clock, (conversation) => inputs.locales.in(conversation).language);
    const queue = new Queue(db, clock, {
      serves: (conversation) => this.#serves(conversation),
      waits: waitsItsTurn,
      run: (task, signal) => this.#run(task, signal),
      failed: (task, error) => this.#failed(task, error),
      interrupted: ({ conversation }) =>
        this.#say(conversation, worded(message("notice.restarted"), inputs.locales.in(conversation).language)),
    });
    this.cards = new Cards(inputs, this.outbox, queue);
    this.conversations = new Conversations(db, this.outbox);
    this.#parts = {
      ...inputs,
      outbox: this.outbox,
      cards: this.cards,
      conversations: this.conversations,
      queue,
      seen: new Seen(db, clock),
    };
    this.#delivery = new Delivery(this.outbox, this.conversations, channels, clock, log);
    this.door = new Door(this.#parts);
  }

  start(): void {
    const { events, queue, channels } = this.#parts;
    this.#delivery.start();
    queue.start();
    this.#unfollow = events.follow("chat", (event) => report(this.#parts, event));
    for (const channel of channels.values()) channel.start(this.door);
  }

  async stop(): Promise<void> {
    this.#unfollow?.();
    await Promise.all([this.#parts.queue.stop(), this.#delivery.stop()]);
    await Promise.all([...this.#parts.channels.values()].map((channel) => channel.stop()));
  }

  get busy(): boolean {
    return this.#parts.queue.busy;
  }

  /** Whether anything that the conversation started is still under way. */
  isWorking(conversation: string): boolean {
    const { queue, jobs } = this.#parts;
    return (
      queue.length(conversation) > 0 || jobs.list({ conversation, states: ["queued", "running"], limit: 1 }).length > 0
    );
  }

  /** Whether this gateway has work of the conversation in hand. */
  isServing(conversation: string): boolean {
    return this.#serves(conversation) && this.#parts.queue.length(conversation) > 0;
  }

  /** Answers a stored call from outside its card. */
  answer(approval: string, person: string, verb: "approve" | "always" | "cancel"): void {
    durably(this.#parts.db, () => answerApproval(this.#parts, person, approval, verb));
  }

  /** Ends a person's turns, which run with the role that they had at the start. */
  dismiss(person: string): void {
    this.#parts.queue.clearOf(person);
  }

  sweep(): void {
    for (const expired of this.#parts.approvals.sweep()) this.cards.refresh(expired);
    for (const part of [this.#parts.seen, this.outbox, this.cards]) part.sweep();
  }

  #serves(conversation: string): boolean {
    return this.#parts.channels.has(splitId(conversation)[0]) || !isChat(conversation);
  }

  async #run({ id, conversation, person, work }: Task, signal: AbortSignal): Promise<void> {
    const { people, conversations } = this.#parts;
    const role = people.roleOf(person);
    if (!role) throw new PincerError(message("notice.dropped", { name: people.nameOf(person) }));
    const profile = "profile" in work ? work.profile : conversations.profileOf(conversation);
    const plansBefore = this.#parts.jobs.list({ states: ["planned"] }).map((plan) => plan.id);
    await perform(
      { ...this.#parts, plansBefore, caller: { conversation, person, role, profile }, task: id, signal },
      work,
    );
  }

  #failed({ conversation, person }: Task, error: unknown): void {
    const expected = error instanceof PincerError;
    if (!expected) this.#parts.log.error({ err: error, conversation }, "A turn failed");
    const { language } = this.#parts.locales.of(person);
    this.#say(
      conversation,
      redact(worded(expected ? error.text : message("notice.wentWrong", { why: messageOf(error) }), language)),
    );
  }

  #say(conversation: string, text: string): void {
    try {
      if (isChat(conversation)) this.outbox.post(conversation, { kind: "text", text, failure: true });
    } catch (error) {
      this.#parts.log.error({ err: error, conversation, text }, "A message could not be stored");
    }
  }
}
