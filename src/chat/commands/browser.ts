import { message } from "../../messages/index.ts";
import type { ToolResult } from "../../tools/call.ts";
import { oneLine, sayIn } from "../../tools/wording/index.ts";
import { sendLoginLink } from "../login.ts";
import type { WorkContext } from "../parts.ts";
import { type CallParts, callTool } from "../results.ts";
import { addressIn, type Command } from "./command.ts";

type BrowserParts = CallParts &
  Pick<WorkContext, "tabs" | "marks" | "logins" | "channels" | "browsers" | "conversations">;

function urlIn(args: string): string {
  const address = addressIn(args);
  return /^[a-z][\w+.-]*:(?!\d)/i.test(address) ? address : `https://${address}`;
}

function sendPicture(
  { outbox, tabs, caller: { conversation, profile } }: BrowserParts,
  { image }: ToolResult,
): undefined {
  const caption = tabs.currentUrl(conversation, profile)?.slice(0, 300);
  if (image) outbox.post(conversation, { kind: "file", file: { ...image, caption } });
}

export const browserCommands: Command<BrowserParts>[] = [
  {
    name: "open",
    usage: "URL",
    description: message("command.open"),
    waits: true,
    async run(context, address) {
      context.marks.beginTask(context.caller, address);
      return sendPicture(context, await callTool(context, "browser", { action: "navigate", url: urlIn(address) }));
    },
  },
  {
    name: "screenshot",
    description: message("command.screenshot"),
    waits: true,
    run: async (context) => sendPicture(context, await callTool(context, "browser", { action: "screenshot" })),
  },
  {
    name: "tabs",
    description: message("command.tabs"),
    waits: true,
    async run({ tabs, caller, locales }) {
      const say = sayIn(locales.of(caller.person).language);
      const open = await tabs.of(caller.conversation, caller.profile, { guarded: true }).list();
      const lines = open.map(
        ({ id, current, title, url }) =>
          `${current ? say("tabs.current", { id }) : id}: ${oneLine(title, 80)}\n${oneLine(url, 200)}`,
      );
      return lines.join("\n\n") || message("chat.noTab");
    },
  },
  {
    name: "record",
    description: message("command.record"),
    waits: true,
    async run(context) {
      const { conversation, profile } = context.caller;
      const { recording } = context.tabs.of(conversation, profile, { guarded: true });
      await callTool(context, "browser", { action: recording ? "stop_gif_recording" : "start_gif_recording" });
      return recording ? undefined : message("chat.recording");
    },
  },
  {
    name: "login",
    usage: "URL",
    description: message("command.login"),
    operator: true,
    async run(context, address) {
      await sendLoginLink(context, urlIn(address));
      return undefined;
    },
  },
  {
    name: "profile",
    usage: "[NAME]",
    description: message("command.profile"),
    operator: true,
    run({ browsers, conversations, caller, locales }, name) {
      const say = sayIn(locales.of(caller.person).language);
      if (name) conversations.useProfile(caller.conversation, browsers.profiles.get(name).id);
      const current = name || caller.profile;
      return browsers.profiles
        .list()
        .map(({ id, mode }) => say("profile.line", { id, mode, current: id === current }))
        .join("\n");
    },
  },
];
