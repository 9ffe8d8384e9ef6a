/** An address is a chat's id, or `chat:topic`. */
export function addressOf(chat: number, topic?: number): string {
  return topic === undefined ? String(chat) : `${chat}:${topic}`;
}

export function placeOf(address: string): { chat: number; topic?: number } {
  const [chat, topic] = address.split(":");
  return { chat: Number(chat), topic: topic ? Number(topic) : undefined };
}
