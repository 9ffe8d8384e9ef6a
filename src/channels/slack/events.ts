import { z } from "zod";
import type { Inbox, Incoming, IncomingFile, Quote } from "../../chat/channel.ts";
import { addressOf, isDirect } from "./address.ts";
import { asTyped } from "./text.ts";

const optional = z.string().optional();
const user = z
  .object({ id: z.string(), name: optional, username: optional })
  .transform(({ id, name, username }) => ({ id, name: name ?? username ?? id }));
const file = z.object({
  id: z.string(),
  name: z.string().nullish(),
  size: z.number().optional(),
  mimetype: optional,
  mode: optional,
  subtype: optional,
  url_private: optional,
  url_private_download: optional,
});
// A file that was deleted, or that a free plan hides, leaves a stub.
const files = z
  .array(file)
  .default([])
  .transform((all) => all.filter(({ mode = "" }) => !/^(tombstone|hidden_by_limit)$/.test(mode)).map(fileOf));
const attachments = z
  .array(
    z.object({
      text: optional,
      author_id: optional,
      is_share: z.boolean().optional(),
      is_msg_unfurl: z.boolean().optional(),
      files,
    }),
  )
  .catch([]);
const earlierMessage = z.object({ ts: z.string(), user: optional, text: z.string().default(""), files });
const message = z.object({
  type: z.enum(["message", "app_mention"]),
  // The other subtypes are edits, joins and the like.
  subtype: z.enum(["file_share", "thread_broadcast"]).optional(),
  bot_id: z.null().optional(),
  user: z.string(),
  channel: z.string(),
  channel_type: optional,
  ts: z.string(),
  thread_ts: optional,
  text: z.string().default(""),
  files,
  attachments,
});
const tap = z.object({
  type: z.literal("block_actions"),
  user,
  trigger_id: z.string().default(""),
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: optional, thread_ts: optional }).optional(),
  container: z.object({ thread_ts: optional }).optional(),
  actions: z.tuple([z.object({ action_id: z.string(), action_ts: optional })], z.unknown()),
});
const submission = z.object({
  type: z.literal("view_submission"),
  user,
  trigger_id: optional,
  view: z.object({
    id: optional,
    callback_id: z.string(),
    private_metadata: z.string(),
    state: z.object({ values: z.record(z.string(), z.object({ value: z.object({ value: z.string().nullish() }) })) }),
  }),
});
const slash = z
  .object({
    command: z.string(),
    text: z.string().default(""),
    user_id: z.string(),
    user_name: optional,
    channel_id: z.string(),
    response_url: optional,
    trigger_id: optional,
  })
  .transform((command) => ({ ...command, type: "slash" as const }));

/** What Pincer listens to, whether it came by socket or by HTTP. */
export const payload = z.union([
  z.object({ type: z.literal("event_callback"), event: message }),
  tap,
  submission,
  slash,
]);

export interface Bot {
  id: string;
  name: string;
}

export type Slash = z.output<typeof slash>;

/** Translates a Slack message into an event. Gives nothing if it cannot be meant for the bot. */
export function messageEvent(said: z.output<typeof message>, bot: Bot): Incoming | undefined {
  const { channel, ts, thread_ts: thread } = said;
  // A command that is pasted from a hint has the bot's name as plain text.
  const rest = said.text.replace(
    new RegExp(`<@${bot.id}(\\|[^>]*)?>[,:]? ?|^@${RegExp.escape(bot.name)} (?=/)`, "gi"),
    "",
  );
  const direct = said.channel_type === "im" || isDirect(channel);
  const addressed = direct || said.type === "app_mention" || rest !== said.text;
  if (said.user === bot.id || !(addressed || thread)) return undefined;
  const { files } = said;
  const shared = said.attachments.filter(({ is_share, is_msg_unfurl }) => is_share || is_msg_unfurl);
  const quotes = shared.map(({ text = "", author_id, files }) => ({
    text: asTyped(text),
    files,
    fromBot: author_id === bot.id,
  }));
  const brings = files.length + quotes.length > 0;
  // Slack runs no slash command in a thread, so there one arrives as text.
  const text = asTyped(rest)
    .trim()
    .replace(/^\/pincer\s+/, "/");
  if (!text && !brings && !addressed) return undefined;
  return {
    // A mention arrives both as `app_mention` and as `message`, under two event ids.
    id: `${channel}:${ts}`,
    address: addressOf(channel, direct ? thread : (thread ?? ts)),
    user: { id: said.user, name: said.user },
    kind: "message",
    text: text || (brings ? "" : "/help"),
    files,
    quotes,
    inThread: thread && thread !== ts ? ts : undefined,
    direct,
    addressed: addressed ? "yes" : "thread",
  };
}

/** A message that the Web API gives from a thread. */
export function threadQuote(value: unknown, channel: string, bot: Bot): (Quote & { id: string; ts: string })[] {
  const { data } = earlierMessage.safeParse(value);
  if (!data) return [];
  const { ts, text, files, user } = data;
  return [{ id: `${channel}:${ts}`, ts, text: asTyped(text), files, fromBot: user === bot.id }];
}

export function tapEvent({ user, trigger_id, channel, message, container, actions }: z.output<typeof tap>): Incoming {
  const [{ action_id: button, action_ts: time }] = actions;
  const thread = message?.thread_ts ?? container?.thread_ts;
  return {
    id: ["tap", user.id, button, time, trigger_id].join(":"),
    // A message that has replies names itself as its thread, but is not in it.
    address: addressOf(channel.id, thread === message?.ts ? undefined : thread),
    user,
    kind: "tap",
    button,
  };
}

export function formEvent({ user, trigger_id, view }: z.output<typeof submission>): Incoming {
  const values = Object.entries(view.state.values).map(([name, input]) => [name, input.value.value ?? ""]);
  return {
    id: ["form", view.callback_id, view.id, trigger_id].join(":"),
    address: view.private_metadata,
    user,
    kind: "form",
    form: view.callback_id,
    values: Object.fromEntries(values),
  };
}

/** Translates `/pincer …` into an event. Words that begin with no command's name are a request to the model. */
export function slashEvent(slash: Slash, commands: Inbox["commands"]): { event: Incoming; startsWork: boolean } {
  const words = asTyped(slash.text).trim() || "help";
  const [, name = "", rest = ""] = /^\/?(\S*)(.*)$/s.exec(words) ?? [];
  const command = commands.find((command) => command.name === name.toLowerCase());
  const direct = isDirect(slash.channel_id);
  return {
    event: {
      id: ["slash", slash.trigger_id ?? crypto.randomUUID(), Bun.hash(slash.user_id + words)].join(":"),
      address: slash.channel_id,
      user: { id: slash.user_id, name: slash.user_name ?? slash.user_id },
      kind: "message",
      text: command ? `/${command.name}${rest}` : words,
      files: [],
      direct,
      addressed: "yes",
    },
    startsWork: command?.opensThread ?? true,
  };
}

function fileOf(sent: z.output<typeof file>): IncomingFile {
  const { id, name, size, mimetype, subtype, url_private, url_private_download } = sent;
  const image = /^image\/(png|jpeg|webp|gif)$/.test(mimetype ?? "");
  return {
    id: url_private_download ?? url_private ?? id,
    name: name ?? "file",
    size,
    image,
    ...(subtype === "slack_audio" && { voice: true }),
  };
}
