import { createHmac } from "node:crypto";
import { until } from "./basics.ts";
import { Reader } from "./person.ts";
import type { Person, Platform, Shown } from "./platform.ts";
import { directChannelOf, nameOf, SlackApi, type SlackMessage } from "./slack-api.ts";
import { type Block, unescaped } from "./slack-limits.ts";

type Kind = "events_api" | "interactive" | "slash_commands";

const REDELIVERY_MS = 1000;

/** Slack, with people in it: `const owner = new SlackDouble().person(); await owner.say("/help")`. */
export class SlackDouble extends SlackApi implements Platform {
  readonly name = "slack";
  readonly users = { owner: "UOWNER", colleague: "UCOLLEAGUE", stranger: "USTRANGER" };
  readonly signingSecret = "a-secret-only-for-the-double";
  readonly mode: "socket" | "http";
  #gatewayUrl?: string;
  #last?: { type: Kind; payload: Block };
  #thread = this.stamp();

  constructor({ mode = "socket", gapMs = 0 }: { mode?: "socket" | "http"; gapMs?: number } = {}) {
    super(gapMs);
    this.mode = mode;
  }

  env(gatewayUrl?: string): Record<string, string> {
    if (this.mode === "http" && !gatewayUrl) throw new Error("HTTP mode needs the gateway's address");
    this.#gatewayUrl = gatewayUrl;
    return {
      SLACK_BOT_TOKEN: this.botToken,
      SLACK_API_URL: `${this.url}/api/`,
      SLACK_ALLOWED_USERS: `${this.users.owner},${this.users.colleague}`,
      PINCER_MESSAGE_GAP_MS: String(this.gapMs),
      ...(this.mode === "socket" ? { SLACK_APP_TOKEN: this.appToken } : { SLACK_SIGNING_SECRET: this.signingSecret }),
    };
  }

  person(id = this.users.owner) {
    return new SlackPerson(this, id, directChannelOf(id));
  }

  member(id = this.users.owner) {
    return this.at(`CSHOP:${this.#thread}`, id);
  }

  /** Someone in a channel (`CSHOP`) or a thread (`CSHOP:ts`). */
  at(address: string, id = this.users.owner) {
    return new SlackPerson(this, id, address);
  }

  /** Sends any payload until the bot acknowledges it, and gives the acknowledgement's body. */
  deliver(type: Kind, payload: Block): Promise<Block> {
    this.#last = { type, payload };
    return until(
      () => (this.mode === "http" ? this.#post(type, payload) : this.#push(type, payload)),
      "an ack",
    ) as Promise<Block>;
  }

  async redeliver() {
    await this.deliver(this.#last!.type, this.#last!.payload);
  }

  signed(body: string, seconds = Math.floor(Date.now() / 1000)) {
    const signature = createHmac("sha256", this.signingSecret).update(`v0:${seconds}:${body}`).digest("hex");
    return { "X-Slack-Request-Timestamp": String(seconds), "X-Slack-Signature": `v0=${signature}` };
  }

  async #push(type: Kind, payload: Block) {
    const [socket] = this.sockets;
    if (!socket) return undefined;
    const envelope_id = crypto.randomUUID();
    socket.send(JSON.stringify({ type, envelope_id, payload }));
    // Only events are sent again, unless the socket has gone.
    const again = type === "events_api" ? Date.now() + REDELIVERY_MS : Infinity;
    await until(() => this.acknowledged.has(envelope_id) || !this.sockets.has(socket) || Date.now() > again, "an ack");
    return this.acknowledged.get(envelope_id);
  }

  async #post(type: Kind, payload: Block) {
    const json = JSON.stringify(payload);
    const body =
      type === "events_api" ? json : String(new URLSearchParams(type === "interactive" ? { payload: json } : payload));
    const contentType = type === "events_api" ? "application/json" : "application/x-www-form-urlencoded";
    const headers = { "Content-Type": contentType, ...this.signed(body) };
    const response = await fetch(`${this.#gatewayUrl}/slack/events`, { method: "POST", headers, body }).catch(() => {});
    return response?.ok ? JSON.parse((await response.text()) || "{}") : undefined;
  }
}

class SlackPerson extends Reader implements Person {
  readonly #channel: string;
  readonly #thread?: string;
  #trigger = "";

  constructor(
    private readonly slack: SlackDouble,
    readonly id: string,
    readonly address: string,
  ) {
    super();
    const [channel, thread] = address.split(":");
    this.#channel = channel!;
    this.#thread = thread;
  }

  /** A command is a slash command, except in a thread, where Slack has none. */
  async say(text: string) {
    if (text.startsWith("/") && !this.#thread) await this.slash(text.slice(1));
    else await this.post({ text: this.#addressed(text) });
  }

  /** Types exactly this. Slack keeps a message that starts with a slash, and hands on only /pincer, outside threads. */
  async type(text: string) {
    const [, command, rest = ""] = /^\/(\S+)\s*(.*)/s.exec(text) ?? [];
    if (!command) await this.post({ text: escaped(text).replace(/^@pincer\b/i, `<@${this.slack.bot}>`) });
    else if (command === "pincer" && !this.#thread) await this.slash(rest);
    else {
      const why = this.#thread ? "is not supported in threads" : "is not a valid command";
      this.slack.ephemeral.push({ user: this.id, address: this.address, text: `/${command} ${why}.` });
    }
  }

  async slash(text: string) {
    const who = { user_id: this.id, user_name: nameOf(this.id), channel_id: this.#channel };
    const response_url = `${this.slack.url}/respond/${this.id}@${this.address}`;
    const command = { response_url, command: "/pincer", text: escaped(text), trigger_id: this.slack.stamp(), ...who };
    const answer = await this.slack.deliver("slash_commands", command);
    if (answer.text) this.slack.ephemeral.push({ user: this.id, address: this.address, text: unescaped(answer.text) });
  }

  /** Sends a message with exactly these fields, and gives its `ts`. A mention arrives twice, as in Slack. */
  async post(fields: Block) {
    if (fields.text?.startsWith("/")) throw new Error("Slack delivers no message that starts with a slash");
    const direct = this.#channel.startsWith("D");
    const event = { user: this.id, channel: this.#channel, ts: this.slack.stamp(), thread_ts: this.#thread, ...fields };
    this.slack.written.push(event);
    const send = (kind: Block) =>
      this.slack.deliver("events_api", {
        type: "event_callback",
        event_id: `Ev${this.slack.stamp()}`,
        event: { ...kind, ...event },
      });
    if (!direct && fields.text?.includes(`<@${this.slack.bot}>`)) await send({ type: "app_mention" });
    await send({ type: "message", channel_type: direct ? "im" : "channel" });
    return event.ts;
  }

  async sendFile(name: string, content: string | Uint8Array, caption = "") {
    await this.sendAlbum({ [name]: content }, caption);
  }

  async sendAlbum(contents: Record<string, string | Uint8Array>, caption = "") {
    const files = Object.entries(contents).map(([name, content]) => this.upload(name, content));
    await this.post({ subtype: "file_share", text: this.#addressed(caption), files });
  }

  upload(name: string, content: string | Uint8Array) {
    const [id, bytes] = [`F${this.slack.files.size}`, Buffer.from(content)];
    this.slack.files.set(id, { name, bytes });
    const mimetype = Bun.file(name).type.split(";")[0];
    return { id, name, size: bytes.length, mimetype, url_private_download: `${this.slack.url}/download/${id}` };
  }

  override async edit(values: Record<string, string>) {
    await this.tap("Edit");
    const modal = (await until(() => this.slack.modals.get(this.#trigger), "the modal"))!;
    const inputs: Block[] = modal.blocks.filter(({ type }: Block) => type === "input");
    const missing = Object.keys(values).find((name) => !inputs.some(({ label }) => label.text === name));
    if (missing) throw new Error(`The modal has no field ${missing}`);
    const entered = inputs.map(({ block_id, label, element }) => [
      block_id,
      { [element.action_id]: { value: (values[label.text] ?? element.initial_value) || null } },
    ]);
    const view = { ...modal, state: { values: Object.fromEntries(entered) } };
    await this.slack.deliver("interactive", { type: "view_submission", user: this.#user(), view });
  }

  messages(): SlackMessage[] {
    return this.slack.sent.filter(({ address }) => address === this.address);
  }

  notices() {
    return this.slack.ephemeral.filter(({ user }) => user === this.id).map(({ text }) => text);
  }

  protected async press({ id }: Shown, label: string) {
    const { actions, address } = this.slack.sent.find((message) => message.id === id)!;
    const button = [...actions].findLast(([text]) => text.includes(label))?.[1];
    if (!button) throw new Error(`Message ${id} never had a button ${label}`);
    const [channel, thread] = address.split(":");
    this.#trigger = this.slack.stamp();
    await this.slack.deliver("interactive", {
      type: "block_actions",
      user: this.#user(),
      trigger_id: this.#trigger,
      channel: { id: channel },
      // Slack gives a message that has replies its own id as its thread.
      message: { ts: id, thread_ts: thread ?? id },
      actions: [{ ...button, action_ts: this.slack.stamp() }],
    });
  }

  #user() {
    return { id: this.id, name: nameOf(this.id) };
  }

  #addressed(text: string) {
    const written = escaped(text).replace(/https?:\/\/[^\s]+/g, "<$&>");
    return this.#channel.startsWith("D") && !text.startsWith("/") ? written : `<@${this.slack.bot}> ${written}`;
  }
}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
