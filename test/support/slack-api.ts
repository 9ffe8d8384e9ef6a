import type { Server, ServerWebSocket } from "bun";
import { Faults } from "./person.ts";
import type { Shown } from "./platform.ts";
import { type Block, checkBlocks, checkModal, mentionsIn, SlackRefusal, shownText } from "./slack-limits.ts";

export interface SlackMessage extends Shown {
  blocks: Block[];
  /** Every button that it has had, by label. */
  actions: Map<string, Block>;
}

/** 429, an outage, or one of Slack's error codes. */
type Fault = 429 | "down" | (string & {});

/** The Web API, uploads and Socket Mode on loopback. It refuses what Slack refuses. */
export class SlackApi {
  readonly botToken = "xoxb-only-for-the-double";
  readonly appToken = "xapp-only-for-the-double";
  readonly bot = "UBOT";
  readonly calls: { method: string; parameters: Record<string, string> }[] = [];
  readonly sent: SlackMessage[] = [];
  readonly ephemeral: { user: string; address: string; text: string }[] = [];
  readonly refused: string[] = [];
  readonly mentioned: string[] = [];
  /** Open modals, by the trigger that opened each. */
  readonly modals = new Map<string, Block>();
  readonly files = new Map<string, { name: string; bytes: Uint8Array }>();
  readonly sockets = new Set<ServerWebSocket>();
  /** Channels to which the bot has not been invited. */
  readonly closed = new Set<string>();
  /** What people have written. */
  readonly written: Block[] = [];
  /** Where a download is sent on to, by the file's id. */
  readonly redirects = new Map<string, string>();
  /** Runs before each Web API call is answered, and may hold it up. */
  before?: (method: string) => unknown;
  protected readonly acknowledged = new Map<string, Block>();
  #faults = new Faults<Fault>();
  #lastWrite = new Map<string, number>();
  #count = 0;
  #server: Server<undefined> = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => this.#serve(request),
    websocket: {
      open: (socket) => {
        this.sockets.add(socket);
        socket.send(JSON.stringify({ type: "hello" }));
      },
      message: (_socket, text) => {
        const { envelope_id, payload } = JSON.parse(String(text));
        this.acknowledged.set(envelope_id, payload ?? {});
      },
      close: (socket) => void this.sockets.delete(socket),
    },
  });
  readonly url = this.#server.url.origin;
  // Slack pings every few seconds, and a client that hears none hangs up.
  #pings = setInterval(() => [...this.sockets].map((socket) => socket.ping("ping")), 5000).unref();

  /** `gapMs`: messages to one channel that come closer than this get a 429, and so do edits, at 1.2 times this. */
  constructor(readonly gapMs = 0) {}

  /** Fails the next calls of a method, or of all (`*`). Returns a function that ends the fault. */
  fail(method: string, fault: Fault, times = 1) {
    return this.#faults.add(method, fault, times);
  }

  /** A new id for a message or an event. */
  stamp() {
    return `1800000000.${String(++this.#count).padStart(6, "0")}`;
  }

  async stop() {
    clearInterval(this.#pings);
    await this.#server.stop(true);
  }

  async #serve(request: Request): Promise<Response | undefined> {
    const [, kind, name = ""] = new URL(request.url).pathname.split("/");
    const token = request.headers.get("Authorization")?.replace("Bearer ", "");
    if (kind === "socket" && this.#server.upgrade(request)) return undefined;
    const fault = this.#faults.take(kind === "api" ? name : kind!);
    if (fault === "down") return new Response("<h1>Unavailable</h1>", { status: 503 });
    if (kind === "download") {
      if (token !== this.botToken || fault) return Response.redirect(`${this.url}/sign-in`);
      return Response.redirect(this.redirects.get(name) ?? `${this.url}/stored/${name}`);
    }
    if (kind === "stored" && token === this.botToken) return new Response(this.files.get(name)?.bytes as BodyInit);
    if (kind === "upload") {
      const [file] = (await request.formData()).values();
      this.files.get(name)!.bytes = await (file as File).bytes();
      return new Response("OK");
    }
    if (kind === "respond") {
      const [user, address] = name.split("@") as [string, string];
      this.ephemeral.push({ user, address, text: (await request.json()).text });
      return new Response("ok");
    }
    if (kind !== "api") return new Response("<h1>Sign in</h1>", { headers: { "Content-Type": "text/html" } });
    await this.before?.(name);

    const parameters = Object.fromEntries(new URLSearchParams(await request.text()));
    this.calls.push({ method: name, parameters });
    try {
      if (fault) throw new SlackRefusal(fault === 429 ? "ratelimited" : fault);
      if (token !== (name === "apps.connections.open" ? this.appToken : this.botToken))
        throw new SlackRefusal("invalid_auth");
      return Response.json({ ok: true, ...this.#call(name, parameters) });
    } catch (error) {
      if (!(error instanceof SlackRefusal)) throw error;
      if (!fault && !["invalid_auth", "not_in_channel"].includes(error.code))
        this.refused.push(`${name}: ${error.message}`);
      const throttled = error.code === "ratelimited" ? { status: 429, headers: { "Retry-After": "1" } } : {};
      return Response.json({ ok: false, error: error.code }, throttled);
    }
  }

  #call(method: string, p: Record<string, any>): object {
    const channel = p.channel ?? p.channel_id;
    const address = [channel, p.thread_ts].filter(Boolean).join(":");
    if (this.closed.has(channel)) throw new SlackRefusal("not_in_channel");
    switch (method) {
      case "auth.test":
        return { user_id: this.bot, bot_id: "BBOT", user: "pincer", team: "Test Shop" };
      case "apps.connections.open":
        return { url: `${this.url.replace("http", "ws")}/socket` };
      case "users.info":
        return { user: { id: p.user, real_name: nameOf(p.user) } };
      case "conversations.open":
        return { channel: { id: directChannelOf(p.users) } };
      case "conversations.history":
        return { messages: [] };
      case "conversations.replies":
        return this.#replies(channel, p);
      case "chat.postMessage": {
        const content = this.#content(p, 40_000, p.parse === "full");
        this.#throttle(channel, this.gapMs);
        return { channel, ts: this.#show(this.#add(address), content) };
      }
      case "chat.update": {
        const message = this.sent.find(({ id, address }) => id === p.ts && address.split(":")[0] === channel);
        if (!message) throw new SlackRefusal("message_not_found");
        // Blocks that an edit does not replace stay.
        const content = this.#content({ blocks: JSON.stringify(message.blocks), ...p }, 4000, p.parse !== "none");
        this.#throttle("edits", this.gapMs * 1.2);
        return { channel, ts: this.#show(message, content) };
      }
      case "chat.postEphemeral":
        this.ephemeral.push({ user: p.user, address, text: this.#content(p, 40_000, false).text });
        return {};
      case "views.open":
        if (this.modals.has(p.trigger_id)) throw new SlackRefusal("exchanged_trigger_id");
        checkModal(JSON.parse(p.view));
        this.modals.set(p.trigger_id, { ...JSON.parse(p.view), id: `V${this.stamp()}` });
        return {};
      case "files.info":
        return { file: { url_private_download: `${this.url}/download/${p.file}` } };
      case "files.getUploadURLExternal": {
        if (!(p.length > 0 && p.filename)) throw new SlackRefusal("invalid_arguments");
        const id = `F${this.files.size}`;
        this.files.set(id, { name: p.filename, bytes: new Uint8Array() });
        return { file_id: id, upload_url: `${this.url}/upload/${id}` };
      }
      case "files.completeUploadExternal": {
        if (!/^[CGD]/.test(channel)) throw new SlackRefusal("invalid_arguments", "channel_id is no channel");
        const [{ id }] = JSON.parse(p.files);
        const file = this.files.get(id)!;
        const kind = file.name.endsWith(".gif") ? "animation" : /\.(png|jpe?g)$/.test(file.name) ? "photo" : "document";
        this.#add(address).file = { ...file, kind };
        return { files: [{ id }] };
      }
      default:
        throw new SlackRefusal("unknown_method");
    }
  }

  /** Oldest first, in pages that may be shorter than asked. Each begins with the thread's first message. */
  #replies(channel: string, { ts, latest, cursor = "0" }: Record<string, string>) {
    const own = this.sent.map(({ id, address, text }) => {
      const [channel, thread_ts] = address.split(":");
      return { ts: id, channel, thread_ts, text, user: this.bot, bot_id: "BBOT" };
    });
    const all = [...this.written, ...own].filter((said) => said.channel === channel && said.ts < latest!);
    const replies = all.filter((said) => said.thread_ts === ts).sort((a, b) => a.ts.localeCompare(b.ts));
    const end = Number(cursor) + 15;
    const messages = [...all.filter((said) => said.ts === ts), ...replies.slice(Number(cursor), end)];
    return { messages, response_metadata: { next_cursor: end < replies.length ? String(end) : "" } };
  }

  #content(p: Record<string, any>, mostBytes: number, findsNames: boolean) {
    const blocks: Block[] = JSON.parse(p.blocks ?? "[]");
    if (!p.text?.trim()) throw new SlackRefusal("no_text");
    if (Buffer.byteLength(p.text) > mostBytes) throw new SlackRefusal("msg_too_long");
    checkBlocks(blocks);
    this.mentioned.push(...mentionsIn(p.text, blocks, findsNames || p.link_names === "true"));
    return { text: shownText(p.text, blocks), blocks };
  }

  #add(address: string) {
    const message: SlackMessage = {
      id: this.stamp(),
      address,
      text: "",
      blocks: [],
      buttons: [],
      versions: [],
      actions: new Map(),
    };
    this.sent.push(message);
    return message;
  }

  #show(message: SlackMessage, { text, blocks }: { text: string; blocks: Block[] }) {
    const buttons: Block[] = blocks.flatMap(({ type, elements }) => (type === "actions" ? elements : []));
    Object.assign(message, { text, blocks, buttons: buttons.map(({ text }) => text.text) });
    message.versions.push(text);
    for (const button of buttons) message.actions.set(button.text.text, button);
    return message.id;
  }

  #throttle(key: string, gapMs: number) {
    if (Date.now() < (this.#lastWrite.get(key) ?? 0) + gapMs) throw new SlackRefusal("ratelimited");
    this.#lastWrite.set(key, Date.now());
  }
}

export const directChannelOf = (user: string) => `D${user.slice(1)}`;

/** UOWNER is called Owner. */
export const nameOf = (user: string) => user.slice(1, 2) + user.slice(2).toLowerCase();
