import { z } from "zod";
import { type Happening, isImageName } from "../../chat/channel.ts";
import { OWNER, type Receipt } from "../../chat/index.ts";
import { SECOND } from "../../clock.ts";
import { saveFile } from "../../config/files.ts";
import { procedure } from "../../http/procedures.ts";
import { wentWell } from "../../tools/wording/index.ts";
import type { Parts } from "../parts.ts";
import { upload } from "./shared.ts";

const POLL_INTERVAL = SECOND / 40;
const LONGEST_POLL = 20 * SECOND;

const speaker = z.object({
  chat: z.string().regex(/^[\w-]{1,40}$/, "must be letters, digits, - or _"),
  user: z.string().default(OWNER),
});
const event = speaker.extend({ id: z.string().default(() => crypto.randomUUID()) });

/** The terminal's side of the chat layer. */
export function terminalProcedures({
  chat,
  jobs,
  home,
  clock,
  browsers,
}: Pick<Parts, "chat" | "jobs" | "home" | "clock" | "browsers">) {
  const receive = (from: z.output<typeof event>, what: Happening): Receipt =>
    chat.door.receive("terminal", {
      ...what,
      id: from.id,
      address: from.chat,
      user: { id: from.user, name: from.user },
    });
  return {
    "terminal.open": procedure(speaker.extend({ profile: z.string().optional() }), ({ chat: name, profile }) => {
      if (profile) chat.conversations.useProfile(`terminal:${name}`, browsers.profiles.get(profile).id);
      return { revision: chat.outbox.revision, at: clock.now() };
    }),
    "terminal.say": procedure(event.extend({ text: z.string(), files: z.array(upload).default([]) }), (said) => {
      const files = said.files.map(({ name, content }) => ({
        id: saveFile(home, "document", name, content).path,
        name,
        image: isImageName(name),
      }));
      return receive(said, { kind: "message", text: said.text, files, direct: true, addressed: "yes" });
    }),
    "terminal.tap": procedure(event.extend({ button: z.string() }), (tap) =>
      receive(tap, { kind: "tap", button: tap.button }),
    ),
    /** Answers when there is something new, or `working` is no longer what the client knows. */
    "terminal.read": procedure(
      speaker.extend({ after: z.number(), working: z.boolean().optional() }),
      async (asked, signal) => {
        const conversation = `terminal:${asked.chat}`;
        for (const deadline = clock.now() + LONGEST_POLL; ; await clock.sleep(POLL_INTERVAL, signal)) {
          const working = chat.isWorking(conversation);
          const posted = chat.outbox.transcript(conversation, asked.after);
          if (posted.length === 0 && working === asked.working && clock.now() < deadline) continue;
          const messages = posted.map(({ id, key, message, at }) => {
            const card = key?.startsWith("card:") ? chat.cards.get(key.slice("card:".length)) : undefined;
            return {
              id,
              message,
              at,
              own: card !== undefined && chat.cards.askerOf(card) === `terminal:${asked.user}`,
            };
          });
          return { messages, working, revision: chat.outbox.revision };
        }
      },
    ),
    "terminal.wentWell": procedure(speaker.extend({ since: z.number() }), ({ chat: name, since }) =>
      jobs
        .list({ conversation: `terminal:${name}`, limit: 50 })
        .filter(
          ({ createdAt, approvedAt = 0, dryRun, state }) =>
            Math.max(createdAt, approvedAt) >= since && !dryRun && state !== "cancelled" && state !== "failed",
        )
        .every(wentWell),
    ),
  };
}
