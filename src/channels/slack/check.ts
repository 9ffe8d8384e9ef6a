import type { ChannelStatus } from "../../chat/channel.ts";
import type { Settings } from "../../config/settings.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { SlackClient } from "./client.ts";

/** Tries both tokens without opening a socket, so it is safe beside a running gateway. */
export async function checkSlack({ slack }: Settings): Promise<ChannelStatus> {
  try {
    const client = new SlackClient(slack);
    const detail = await describeBot(client, slack);
    const token = slack.appToken;
    if (token) await client.call((web) => web.apps.connections.open({ token }), "SLACK_APP_TOKEN");
    return { ok: true, detail };
  } catch (error) {
    return { ok: false, problem: messageOf(error) };
  }
}

export async function describeBot(
  client: SlackClient,
  { appToken, signingSecret }: Settings["slack"],
): Promise<string> {
  if (!appToken && !signingSecret) {
    throw new PincerError("Slack cannot reach Pincer. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET.");
  }
  const { user = "the bot", team = "Slack" } = await client.call((web) => web.auth.test());
  return `${user} in ${team}, by ${appToken ? "Socket Mode" : "HTTP"}`;
}
