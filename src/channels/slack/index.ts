export { SlackChannel } from "./channel.ts";
export { checkSlack } from "./check.ts";
