import type { ChannelStatus } from "../../chat/channel.ts";
import { SECOND } from "../../clock.ts";
import type { Settings } from "../../config/settings.ts";
import { messageOf } from "../../errors.ts";
import { grammySignal, TelegramClient } from "./client.ts";

/** Tries the token without taking any update, so it is safe beside a running gateway. */
export async function checkTelegram({ telegram }: Settings): Promise<ChannelStatus> {
  try {
    const signal = grammySignal(AbortSignal.timeout(10 * SECOND));
    const { username } = await new TelegramClient(telegram).call((api) => api.getMe(signal));
    return { ok: true, detail: `@${username}` };
  } catch (error) {
    return { ok: false, problem: messageOf(error) };
  }
}
