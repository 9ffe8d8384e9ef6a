/** A message from the bot, as a person sees it now. */
export interface Shown {
  id: string;
  /** The channel's address of the chat, topic or thread. */
  address: string;
  text: string;
  /** Labels. */
  buttons: string[];
  file?: { name: string; bytes: Uint8Array; kind: "photo" | "animation" | "document" };
  /** Every text that it has had, oldest first. */
  versions: string[];
}

/** One person in one conversation. What they do returns once the gateway has acknowledged it. */
export interface Person {
  readonly id: string;
  /** The conversation is `${platform.name}:${address}`. */
  readonly address: string;
  /** A command is written `/name arguments` on every platform. */
  say(text: string): Promise<void>;
  sendFile(name: string, content: string | Uint8Array, caption?: string): Promise<void>;
  /** Waits for a button whose label contains `label`. With `on`, taps that message even if its buttons have gone. */
  tap(label: string, on?: Shown): Promise<Shown>;
  /** Taps Edit, and gives the new values in the platform's way. */
  edit(values: Record<string, string>): Promise<void>;
  /** What the bot has said in this conversation, oldest first. */
  messages(): Shown[];
  /** Waits for a message with this text, or that passes this test, and gives the newest. */
  sees(what: string | RegExp | ((message: Shown) => unknown)): Promise<Shown>;
  /** What this person alone was shown: answers to taps, and ephemeral messages. */
  notices(): string[];
}

/** What a test needs to play the people on a chat platform, whichever it is. */
export interface Platform {
  readonly name: string;
  /** Ids to play: `env` allows the first two. */
  readonly users: { owner: string; colleague: string; stranger: string };
  /** Settings for a gateway that will listen at this address. Only the HTTP modes need the address. */
  env(gatewayUrl?: string): Record<string, string>;
  /** A direct conversation with the bot; the owner's by default. */
  person(id?: string): Person;
  /** Someone in the one conversation that everybody shares: a group's topic, or a thread. They mention the bot. */
  member(id?: string): Person;
  /** Delivers the last event once more. */
  redeliver(): Promise<void>;
  /** Calls that the platform refused for breaking one of its limits. */
  readonly refused: string[];
  /** Everyone whom the bot's messages notified. */
  readonly mentioned: string[];
  stop(): Promise<void>;
}
