import { PincerError } from "../errors.ts";
import type { Language, Text } from "../messages/index.ts";
import type { Form, Message } from "./message.ts";

export interface IncomingFile {
  /** What `Channel.download` needs. It is stored, so it holds no token. */
  id: string;
  name: string;
  size?: number;
  image: boolean;
  /** Recorded in the chat app, in place of typing. */
  voice?: boolean;
}

export const isImageName = (name: string): boolean => /\.(png|jpe?g|webp)$/i.test(name);

/** Another message, to which a message refers. Anyone may have written it. */
export interface Quote {
  /** For an earlier message of a thread: the id that its own event had. */
  id?: string;
  text: string;
  files: IncomingFile[];
  fromBot: boolean;
}

interface User {
  id: string;
  name: string;
  /** The language tag of their app, where the platform tells it. */
  language?: string;
}

interface Origin {
  /** The same for every delivery of one event. */
  id: string;
  /** The chat, topic or thread, in the channel's own spelling. The conversation is `channel:address`. */
  address: string;
  user: User;
}

export type Incoming = Origin & Happening;

export type Said = Incoming & { kind: "message" };

export type Happening =
  | {
      kind: "message";
      /** Without the mention of the bot. A command reads `/name arguments` on every platform. */
      text: string;
      files: IncomingFile[];
      /** What it replies to or shares. */
      quotes?: Quote[];
      /** Its id in a thread whose earlier messages `Channel.threadBefore` gives. */
      inThread?: string;
      /** The same for messages that were sent as one. */
      album?: string;
      /** Nobody else can read this chat. */
      direct: boolean;
      /**
       * `yes`: a direct message, mention, command or reply to the bot. `thread`: said in a thread, which counts
       * if the bot already takes part there. `album`: it counts if another part of its album does.
       */
      addressed: "yes" | "thread" | "album";
    }
  | { kind: "tap"; button: string }
  | { kind: "form"; form: string; values: Record<string, string> };

/** What a channel shows at once, to the sender alone. */
export interface Receipt<Notice extends Text = string> {
  notice?: Notice;
  /** Only for a channel that has `forms`. */
  form?: Form;
}

export interface Inbox {
  /** Returns once the event is on disk, and never waits for a turn. If it throws, the event must not be acknowledged. */
  receive(channel: string, event: Incoming): Receipt;
  /** Whether this user may speak, so that a channel can tell before it opens a thread for them. */
  admits(channel: string, user: string): boolean;
  /** The language for a notice that a channel gives this user by itself. */
  languageOf(channel: string, user: string): Language;
  /** Gives the name and language of a user whose event held only their id. */
  introduce(channel: string, user: User): void;
  /** The platform has given a chat a new address. */
  move(channel: string, from: string, to: string): void;
  /** The language that is set for everyone. Without one, a menu follows each person's app. */
  readonly language?: Language;
  readonly commands: readonly { name: string; description: Text; opensThread: boolean }[];
}

export type ChannelStatus = { ok: true; detail: string } | { ok: false; problem: string; connecting?: boolean };

/** Translates between one platform and the chat layer. It holds no rule, queue or retry of its own. */
export interface Channel<Part = unknown> {
  readonly name: string;
  /** Whether Edit can open a form. Otherwise the person types the new values. */
  readonly forms: boolean;
  /** Returns at once. A platform that is down or refuses the token shows in `status`, and is tried again. */
  start(inbox: Inbox): void;
  /** Gives a person the command menu in the language that they chose, where the platform has a menu. */
  showMenu?(user: string, language: Language): void;
  stop(): Promise<void>;
  status(): ChannelStatus;
  /** Renders a message as one or more platform messages, as JSON. Pure; buttons go on the last part. */
  render(message: Message): Part[];
  /** Sends a part, and returns the platform's id of the message. Fails with a `DeliveryError`. */
  send(address: string, part: Part): Promise<string>;
  edit(address: string, id: string, part: Part): Promise<void>;
  /** Every rate that a send or edit counts against: calls with the same `key` stay `gapMs` apart. */
  pace(address: string, call: "send" | "edit"): { key: string; gapMs: number }[];
  /** The address where only this user reads. */
  directAddress(user: string): Promise<string>;
  download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array>;
  /** The messages of a thread before this one, oldest first. */
  threadBefore?(address: string, message: string, signal: AbortSignal): Promise<(Quote & { id: string })[]>;
  /** What a person types there before a command's name, if that is not `/`. */
  commandPrefix?(address: string): string;
}

export class DeliveryError extends PincerError {
  constructor(
    message: string,
    /** `later`: the platform is down, throttling or refusing the token. `never`: it refused this very message. */
    readonly retry: "later" | "never",
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The chat has a new address, to which the message can go at once. */
export class ChatMoved extends DeliveryError {
  constructor(readonly address: string) {
    super(`The chat has moved to ${address}.`, "later");
  }
}
