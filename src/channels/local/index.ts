import type { Channel, ChannelStatus, IncomingFile } from "../../chat/channel.ts";
import type { Message } from "../../chat/message.ts";

/**
 * The terminal and the console. Their clients call the gateway and read the outbox as a transcript, so a message
 * is delivered as soon as it is stored.
 */
export class LocalChannel implements Channel<Message> {
  constructor(
    readonly name: "terminal" | "web",
    readonly forms: boolean,
  ) {}

  start(): void {}

  async stop(): Promise<void> {}

  status(): ChannelStatus {
    return { ok: true, detail: "local" };
  }

  render(message: Message): Message[] {
    return [message];
  }

  async send(): Promise<string> {
    return "stored";
  }

  async edit(): Promise<void> {}

  pace(): [] {
    return [];
  }

  /** Only the owner has the gateway's token, so every local chat is private. */
  async directAddress(): Promise<string> {
    return "main";
  }

  /** A file's id is where the gateway saved its upload. */
  download({ id }: IncomingFile): Promise<Uint8Array> {
    return Bun.file(id).bytes();
  }
}
