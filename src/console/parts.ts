import type { Context } from "hono";
import type { Logins } from "../browser/live/index.ts";
import { type Chat, CONSOLE, OWNER, type People, type PlanLinks } from "../chat/index.ts";
import type { Span } from "../chat/message.ts";
import type { Db } from "../db/index.ts";
import type { Caller } from "../tools/call.ts";
import type { Dispatcher, Locale, ToolParts } from "../tools/index.ts";
import type { Say } from "../tools/wording/index.ts";

type SharedParts = Pick<
  ToolParts,
  | "home"
  | "clock"
  | "log"
  | "timezone"
  | "locales"
  | "browsers"
  | "tabs"
  | "library"
  | "jobs"
  | "history"
  | "exports"
  | "schedules"
  | "hooks"
  | "publicUrl"
  | "approvals"
  | "questions"
  | "marks"
>;

export type MarkdownSpans = (markdown: string) => Span[];

/** What the console's pages work with. */
export interface ConsoleParts extends SharedParts {
  db: Db;
  chat: Chat;
  people: People;
  planLinks: PlanLinks;
  dispatcher: Dispatcher;
  logins: Logins;
  agent: { readonly available: boolean };
  markdownSpans: MarkdownSpans;
  passive: boolean;
  stopping: AbortSignal;
}

export interface Env {
  Bindings: { signedIn(): boolean };
  /** `stamp` names the state that the page is drawn from: see `long-poll.ts`. */
  Variables: { stamp: string; parts: ConsoleParts; locale: Locale; say: Say };
}

/** One request of a signed-in person. */
export type Visit = Context<Env>;

export const PERSON = `web:${OWNER}`;

/** Whoever has a session had the gateway's token, and so is the owner. */
export function callerOf({ chat }: Pick<ConsoleParts, "chat">): Caller {
  return { conversation: CONSOLE, person: PERSON, role: "operator", profile: chat.conversations.profileOf(CONSOLE) };
}
