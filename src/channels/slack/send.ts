import { DeliveryError } from "../../chat/channel.ts";
import { MB, readAttachment } from "../files.ts";
import { placeOf } from "./address.ts";
import type { SlackClient } from "./client.ts";
import type { SlackPart } from "./render.ts";

const LARGEST_FILE = 100 * MB;
// Unfurling would make Slack fetch an address that nobody approved.
const NO_UNFURLING = { unfurl_links: false, unfurl_media: false };

export async function send(client: SlackClient, address: string, part: SlackPart): Promise<string> {
  const place = placeOf(address);
  if (!("file" in part)) {
    const { ts } = await client.call((web) =>
      web.chat.postMessage({ ...place, ...part, ...NO_UNFURLING, parse: "none" }),
    );
    return ts ?? "";
  }
  const upload = { file: await readAttachment(part.file, LARGEST_FILE), filename: part.file.name };
  const { channel: channel_id, thread_ts } = place;
  const { files } = await client.call((web) =>
    web.filesUploadV2(thread_ts ? { ...upload, channel_id, thread_ts } : { ...upload, channel_id }),
  );
  return files[0]?.files?.[0]?.id ?? "";
}

export async function edit(client: SlackClient, address: string, ts: string, part: SlackPart): Promise<void> {
  if ("file" in part) throw new DeliveryError("A file that was sent cannot be edited.", "never");
  // Unless told otherwise, an edit looks for mentions.
  await client.call((web) => web.chat.update({ channel: placeOf(address).channel, ts, ...part, parse: "none" }));
}
