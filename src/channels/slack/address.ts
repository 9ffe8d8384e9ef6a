/** An address is a channel's id, or `channel:ts` for the thread under that message. */
export function addressOf(channel: string, thread?: string): string {
  return thread ? `${channel}:${thread}` : channel;
}

export function placeOf(address: string): { channel: string; thread_ts?: string } {
  const [channel = address, thread] = address.split(":");
  return { channel, thread_ts: thread };
}

export function isDirect(channel: string): boolean {
  return channel.startsWith("D");
}
