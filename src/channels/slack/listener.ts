import { DeliveryError, type Inbox, type Incoming } from "../../chat/channel.ts";
import { type Clock, SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import { messageOf } from "../../errors.ts";
import { message, type Text, worded } from "../../messages/index.ts";
import { shortened } from "../split.ts";
import { addressOf, isDirect, placeOf } from "./address.ts";
import { Refusal, type SlackClient } from "./client.ts";
import { type Bot, formEvent, messageEvent, payload, type Slash, slashEvent, tapEvent } from "./events.ts";
import { modalOf } from "./modal.ts";
import { render } from "./render.ts";
import { send } from "./send.ts";
import { asTyped, escaped } from "./text.ts";

/** The body of an acknowledgement. Slack shows a slash command's to its sender alone. */
export type Answer = { text: string } | undefined;

// Slack waits 3 s for an acknowledgement.
const PATIENCE = SECOND;
const MOST_REMEMBERED = 1000;
const INVITE = message("notice.invite");

/**
 * Hands Slack's payloads to the inbox. It stands in for Bolt's `App`, which acknowledges an event before any listener
 * has seen it.
 */
export class Listener {
  #bot?: Promise<Bot>;
  /** People whose name was looked up, and channels where the bot can write. */
  readonly #known = new Map<string, true>();
  readonly #threads = new Map<string, Promise<string>>();

  constructor(
    private readonly client: SlackClient,
    private readonly inbox: Inbox,
    private readonly log: Log,
    private readonly clock: Clock,
  ) {}

  /** Returns once the payload is stored. If it throws, the payload must not be acknowledged. */
  async hear(body: unknown): Promise<Answer> {
    const { data } = payload.safeParse(body);
    switch (data?.type) {
      case undefined:
        return undefined;
      case "slash":
        return this.#command(data);
      case "event_callback": {
        const event = messageEvent(data.event, await this.botUser());
        if (!event) return undefined;
        remembered(this.#known, data.event.channel, () => true);
        this.#receive(event);
        void this.#lookUp(event.user.id);
        return undefined;
      }
      case "block_actions":
        this.#receive(tapEvent(data), data.trigger_id);
        return undefined;
      case "view_submission":
        this.#receive(formEvent(data));
        return undefined;
    }
  }

  #receive(event: Incoming, trigger?: string): void {
    const { notice, form } = this.inbox.receive("slack", event);
    if (form && trigger) {
      this.client
        .call((web) => web.views.open({ trigger_id: trigger, view: modalOf(form, event.address) }))
        .catch((error) => {
          this.#tell(event, this.#worded(event.user.id, message("notice.formNotOpened", { why: messageOf(error) })));
        });
    }
    if (notice) this.#tell(event, notice);
  }

  #worded(user: string, text: Text): string {
    return worded(text, this.inbox.languageOf("slack", user));
  }

  #tell({ kind, address, user }: Incoming, notice: string): void {
    const place = placeOf(address);
    // An ephemeral message is gone after a reload, so the answer to a direct message is an ordinary one.
    const lasting = kind === "message" && isDirect(place.channel);
    for (const part of render({ kind: "text", text: notice })) {
      if ("file" in part) continue;
      const sent: Promise<unknown> = lasting
        ? send(this.client, address, part)
        : this.client.call((web) => web.chat.postEphemeral({ ...place, ...part, user: user.id }));
      sent.catch((error) => this.log.warn(`A notice did not reach Slack: ${messageOf(error)}`));
    }
  }

  /** Takes a slash command. It can be typed where the bot could never answer, and no work starts there. */
  async #command(slash: Slash): Promise<Answer> {
    const { event, startsWork } = slashEvent(slash, this.inbox.commands);
    const channel = slash.channel_id;
    const answer = (text: Text): Answer => ({ text: escaped(this.#worded(event.user.id, text)) });
    const admitted = this.inbox.admits("slack", event.user.id);
    if (admitted && startsWork && !isDirect(channel)) {
      try {
        event.address = await remembered(this.#threads, event.id, () => this.#openThread(slash, event.user.name));
      } catch (error) {
        return answer(isShutOut(error) ? INVITE : message("notice.notStarted", { why: messageOf(error) }));
      }
    } else if (admitted && startsWork) {
      if (await unlessSlow(this.#isShutOutOf(channel))) return answer(INVITE);
    } else void this.#warnIfShutOut(slash, event.user.id);
    const { notice } = this.inbox.receive("slack", event);
    if (admitted) void this.#lookUp(event.user.id);
    return notice ? { text: escaped(notice) } : undefined;
  }

  async #warnIfShutOut({ channel_id: channel, response_url: url }: Slash, user: string): Promise<void> {
    if (!url || !(await this.#isShutOutOf(channel))) return;
    await this.client
      .respond(url, this.#worded(user, INVITE))
      .catch(() => this.log.warn("A notice did not reach Slack."));
  }

  /** Opens a thread for a command. If Slack still throttles after one wait, gives the channel itself instead. */
  async #openThread({ channel_id: channel, command, text }: Slash, name: string): Promise<string> {
    const [part] = render({ kind: "text", text: shortened(`${name}: ${command} ${asTyped(text)}`, 300) });
    for (let tries = 1; part; tries++) {
      try {
        return addressOf(channel, await send(this.client, channel, part));
      } catch (error) {
        const wait = error instanceof DeliveryError ? error.retryAfterMs : undefined;
        if (wait === undefined) throw error;
        if (tries > 1 || wait > PATIENCE) break;
        await this.clock.sleep(wait);
      }
    }
    return channel;
  }

  async #isShutOutOf(channel: string): Promise<boolean> {
    if (this.#known.has(channel)) return false;
    try {
      await this.client.call((web) => web.conversations.history({ channel, limit: 1 }));
      remembered(this.#known, channel, () => true);
      return false;
    } catch (error) {
      return isShutOut(error);
    }
  }

  /** The bot's own id and name. Slack is asked once, usually before the first event. */
  botUser(): Promise<Bot> {
    this.#bot ??= this.client
      .call((web) => web.auth.test())
      .then(({ user_id: id = "", user: name = "pincer" }) => ({ id, name }))
      .catch((error) => {
        this.#bot = undefined;
        throw error;
      });
    return this.#bot;
  }

  /** Fetches a person's name and language, which a message lacks. Its acknowledgement does not wait for this. */
  async #lookUp(id: string): Promise<void> {
    if (this.#known.has(id)) return;
    remembered(this.#known, id, () => true);
    try {
      const { user } = await this.client.call((web) => web.users.info({ user: id, include_locale: true }));
      this.inbox.introduce("slack", { id, name: user?.real_name || user?.name || id, language: user?.locale });
    } catch (error) {
      if (!(error instanceof Refusal)) this.#known.delete(id);
    }
  }
}

const isShutOut = (error: unknown): boolean =>
  error instanceof Refusal && ["not_in_channel", "channel_not_found"].includes(error.code);

function remembered<T>(known: Map<string, T>, key: string, find: () => T): T {
  const value = known.get(key) ?? find();
  known.set(key, value);
  const [oldest] = known.keys();
  if (oldest !== undefined && known.size > MOST_REMEMBERED) known.delete(oldest);
  return value;
}

/** Waits briefly for an answer, and gives nothing if waiting would hold up the acknowledgement. */
function unlessSlow<T>(answer: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE);
    answer.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
  });
}
