import { type Clock, SECOND } from "../clock.ts";
import type { Log } from "../config/log.ts";
import { messageOf } from "../errors.ts";
import { message } from "../messages/index.ts";
import { type Channel, ChatMoved, DeliveryError } from "./channel.ts";
import { type Conversations, splitId } from "./conversations.ts";
import type { Outbox, Posted } from "./outbox.ts";
import { respellMessage } from "./spelling.ts";

/** One call to a platform. `id` names the message to edit. */
interface Call {
  posted: Posted;
  /** The address of a chat that has moved. */
  movedTo?: string;
  index: number;
  part: unknown;
  hash: string;
  id?: string;
}

type Rates = ReturnType<Channel["pace"]>;

const LONGEST_BACKOFF = 30 * SECOND;
const GIVE_WAY = SECOND / 10;

/** Carries the outbox to the platforms: in order, at each one's pace, with edits merged, and again until it is taken. */
export class Delivery {
  readonly #runs = new Map<string, Promise<void>>();
  readonly #freeAt = new Map<string, number>();
  /** The rates that an answer waits for, by conversation. Other conversations' background messages leave them free. */
  readonly #answers = new Map<string, Rates>();
  /** Conversations that got a message while they waited. */
  readonly #posted = new Set<string>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly outbox: Outbox,
    private readonly conversations: Conversations,
    private readonly channels: ReadonlyMap<string, Channel>,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  start(): void {
    this.outbox.onPost((conversation) => this.#wake(conversation));
    for (const conversation of this.outbox.waitingConversations()) this.#wake(conversation);
  }

  /** Lets calls in flight end, so that their messages are not sent again at the next start. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#runs.values());
  }

  #wake(conversation: string): void {
    const channel = this.channels.get(splitId(conversation)[0]);
    if (this.#runs.has(conversation)) this.#posted.add(conversation);
    if (!channel || this.#runs.has(conversation) || this.#stopping.signal.aborted) return;
    this.#runs.set(
      conversation,
      Promise.resolve().then(() => this.#run(channel, conversation)),
    );
  }

  async #run(channel: Channel, conversation: string): Promise<void> {
    const { signal } = this.#stopping;
    let failures = 0;
    let editsFirst = true;
    while (!signal.aborted) {
      try {
        const call = this.#nextCall(channel, conversation, editsFirst);
        if (!call) break;
        if (await this.#makeWhenFree(channel, call)) editsFirst = call.posted.background || call.id === undefined;
        failures = 0;
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof ChatMoved && this.conversations.movedTo(conversation) !== error.address) {
          this.conversations.move(conversation, error.address);
          continue;
        }
        const asked = error instanceof DeliveryError ? error.retryAfterMs : undefined;
        const waitMs = asked ?? Math.min(LONGEST_BACKOFF, (SECOND / 2) * 2 ** failures++);
        this.log.warn({ conversation, waitMs, problem: messageOf(error) }, "A message has to wait");
        await this.clock.sleep(waitMs, signal).catch(() => {});
      }
    }
    this.#runs.delete(conversation);
    this.#posted.delete(conversation);
  }

  /**
   * New answers go first and in order. Their edits take turns with the background's messages, so that neither a busy
   * progress card nor a backlog of reports can hold up the other.
   */
  #nextCall(channel: Channel, conversation: string, editsFirst: boolean): Call | undefined {
    for (;;) {
      const pending = this.outbox.pending(conversation);
      if (pending.length === 0) return undefined;
      let edit: Call | undefined;
      for (const posted of pending) {
        if (posted.background && editsFirst && edit?.posted.background === false) break;
        const call = firstCall(channel, posted, this.conversations.movedTo(conversation));
        if (!call) this.outbox.recordDelivered(posted);
        else if (call.id === undefined) return call;
        else if (!edit || posted.revision < edit.posted.revision) edit = call;
      }
      if (edit) return edit;
    }
  }

  /**
   * Makes the call if the platform's pace allows it now. Otherwise it waits and returns false, so that the next call is
   * chosen with whatever was posted meanwhile.
   */
  async #makeWhenFree(channel: Channel, call: Call): Promise<boolean> {
    const { conversation, background } = call.posted;
    const address = call.movedTo ?? splitId(conversation)[1];
    const rates = channel.pace(address, call.id === undefined ? "send" : "edit");
    const wait = (): number => Math.max(this.#waitFor(rates), background && this.#isWanted(rates) ? GIVE_WAY : 0);
    if (wait() > 0) {
      if (!background && call.id === undefined) this.#answers.set(conversation, rates);
      this.#posted.delete(conversation);
      // Many conversations wait for a shared rate, and only the one that gets it reads its outbox again.
      while (wait() > 0 && !(background && this.#posted.has(conversation))) {
        await this.clock.sleep(wait(), this.#stopping.signal);
      }
      this.#answers.delete(conversation);
      return false;
    }
    this.#occupy(rates);
    try {
      await this.#make(channel, address, call);
      return true;
    } finally {
      this.#occupy(rates);
    }
  }

  async #make(channel: Channel, address: string, { posted, movedTo, index, part, hash, id }: Call): Promise<void> {
    const record = (sentId: string | null, problem?: string): void =>
      this.outbox.recordSent(posted, posted.sent.toSpliced(index, 1, { id: sentId, hash, movedTo }), problem);
    try {
      if (id !== undefined) await channel.edit(address, id, part);
      record(id ?? (await channel.send(address, part)));
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.retry === "later") throw error;
      this.log.error({ conversation: posted.conversation, problem: error.message }, "A message was refused");
      record(id ?? null, id === undefined ? error.message : undefined);
      if (posted.message.kind === "file") {
        this.outbox.say(
          posted.conversation,
          message("notice.fileNotSent", { file: posted.message.file.name, why: error.text }),
        );
      }
    }
  }

  #isWanted(rates: Rates): boolean {
    return this.#answers.values().some((wanted) => wanted.some(({ key }) => rates.some((rate) => rate.key === key)));
  }

  #waitFor(rates: Rates): number {
    return Math.max(0, ...rates.map(({ key }) => (this.#freeAt.get(key) ?? 0) - this.clock.now()));
  }

  #occupy(rates: Rates): void {
    const now = this.clock.now();
    for (const [key, freeAt] of this.#freeAt) if (freeAt <= now) this.#freeAt.delete(key);
    for (const { key, gapMs } of rates) this.#freeAt.set(key, now + gapMs);
  }
}

/** The first call that brings the platform closer to the message as it now reads: a missing part, else a stale one. */
function firstCall(channel: Channel, stored: Posted, movedTo?: string): Call | undefined {
  // A message's id means nothing in the chat that took the place of its own.
  const posted = { ...stored, sent: stored.sent.filter((sent) => sent.movedTo === movedTo) };
  const parts = channel.render(respellMessage(posted.message, channel, splitId(posted.conversation)[1]));
  // Platforms have no empty message for the parts that an edit left over.
  while (parts.length < posted.sent.length) parts.push(channel.render({ kind: "text", text: "…" })[0]);
  const calls = parts.flatMap((part, index) => {
    const hash = Bun.hash(JSON.stringify(part)).toString(36);
    const sent = posted.sent[index];
    return sent?.hash === hash || sent?.id === null ? [] : [{ posted, movedTo, index, part, hash, id: sent?.id }];
  });
  return calls.find(({ id }) => id === undefined) ?? calls[0];
}
