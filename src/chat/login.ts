import { PincerError } from "../errors.ts";
import { type Job, operationOf } from "../jobs/index.ts";
import { message, worded } from "../messages/index.ts";
import { hostOf } from "../tools/wording/index.ts";
import { CONSOLE, isChat, splitId } from "./conversations.ts";
import type { WorkContext } from "./parts.ts";

/**
 * Sends a text where only this operator reads: a live view's link or a hook's secret is as good as a password. Unless
 * it `expires` by itself, the console shows it only once.
 */
export async function sendPrivately(
  { channels, caller, outbox }: Pick<WorkContext, "channels" | "caller" | "outbox">,
  write: () => Promise<string>,
  { expires = false } = {},
): Promise<void> {
  if (caller.role !== "operator") throw new PincerError(message("notice.operatorsLink"));
  const [name, user] = splitId(caller.person);
  const channel = channels.get(name);
  const direct = channel ? `${name}:${await channel.directAddress(user)}` : CONSOLE;
  outbox.post(direct, { kind: "text", text: await write() }, expires ? undefined : `secret:${crypto.randomUUID()}`);
  if (direct !== caller.conversation && isChat(caller.conversation)) {
    outbox.say(caller.conversation, message(channel ? "notice.linkIsDirect" : "notice.linkInConsole"));
  }
}

export function sendLoginLink(
  context: Pick<WorkContext, "caller" | "logins" | "locales" | "channels" | "outbox">,
  url: string,
  job?: { id: string; profile: string },
): Promise<void> {
  const { person, conversation } = context.caller;
  const { profile } = job ?? context.caller;
  const write = async (): Promise<string> => {
    const link = await context.logins.link({ profile, url, job: job?.id, person, conversation });
    const words = message("notice.signIn", { host: hostOf(url), job: job?.id ?? "none" });
    return `${worded(words, context.locales.of(person).language)}\n${link}`;
  };
  return sendPrivately(context, write, { expires: true });
}

/** The page that the job's calls are made from, which sends a logged-out browser to the site's login. */
export function signInPage({ site, bundle }: Job): string {
  const { skills } = bundle;
  const skill = skills.find(({ id }) => id === operationOf(bundle).action?.skill) ?? skills[0];
  return new URL(skill?.api.page ?? "/", site).href;
}
