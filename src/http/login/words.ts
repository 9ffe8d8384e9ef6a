import { type Code, type Language, message, worded } from "../../messages/index.ts";

const SCRIPT_WORDS = {
  badLink: "live.badLink",
  askAgain: "live.askAgain",
  noAnswer: "live.noAnswer",
  needsHttps: "live.needsHttps",
  unencrypted: "live.unencrypted",
  noClipboard: "live.noClipboard",
  reconnecting: "live.reconnecting",
  closed: "live.closed",
  allDone: "live.allDone",
  popup: "live.popup",
  notHttps: "live.notHttps",
  noPage: "live.noPage",
  leavePage: "live.leavePage",
} satisfies Record<string, Code>;

export type ScriptWords = Record<keyof typeof SCRIPT_WORDS, string>;

/** The sentences of the page's script, as the JSON that the page carries for it. */
export function scriptWords(language: Language): string {
  const entries = Object.entries(SCRIPT_WORDS).map(([name, code]) => [name, worded(message(code), language)]);
  return JSON.stringify(Object.fromEntries(entries));
}
