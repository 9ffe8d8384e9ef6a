import type { Said } from "./channel.ts";
import type { ChatParts } from "./parts.ts";
import type { Task, Words, Work } from "./work.ts";

// No part of an album says that it is the last, so the album is whole once none has come for this long.
const QUIET_MS = 1500;

/**
 * Adds one message of an album to the album's turn. In a group only the part with the caption addresses the bot, and it
 * may come last. `admit` is asked once the album is known to be meant for the bot.
 */
export function collectAlbum(
  { queue, clock, seen }: Pick<ChatParts, "queue" | "clock" | "seen">,
  { conversation, person }: Pick<Task, "conversation" | "person">,
  part: Said & { album: string },
  admit: () => boolean,
): void {
  const { album } = part;
  const task = queue
    .waiting(conversation)
    .find((task): task is Task<"album"> => task.work.kind === "album" && task.work.album === album);
  const earlier = task?.work;
  // A part that comes after its album's turn has begun gets a turn of its own.
  const meant = part.addressed === "yes" || seen.has(conversation, `album:${album}`);
  const addressed = earlier?.addressed === true || (meant && admit());
  if (addressed) seen.add(conversation, `album:${album}`);
  const words: Words = {
    text: [earlier?.text, part.text].filter(Boolean).join("\n"),
    files: [...(earlier?.files ?? []), ...part.files],
    quotes: earlier?.quotes ?? part.quotes,
  };
  const work: Work = { kind: "album", ...words, album, addressed, notBefore: clock.now() + QUIET_MS };
  if (task) queue.replace(task.id, work);
  else queue.add(conversation, person, work);
}
