export { TelegramChannel } from "./channel.ts";
export { checkTelegram } from "./check.ts";
