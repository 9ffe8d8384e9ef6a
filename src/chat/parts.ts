import type { Agent } from "../agent/index.ts";
import type { Logins } from "../browser/live/index.ts";
import type { Db } from "../db/index.ts";
import type { Events } from "../jobs/index.ts";
import type { Caller } from "../tools/call.ts";
import type { Dispatcher, ToolParts } from "../tools/index.ts";
import type { Cards } from "./cards/index.ts";
import type { PlanLinks } from "./cards/plan-links.ts";
import type { Channel } from "./channel.ts";
import type { Conversations } from "./conversations.ts";
import type { Outbox } from "./outbox.ts";
import type { People } from "./people.ts";
import type { Queue } from "./queue.ts";
import type { Seen } from "./seen.ts";

/** What the gateway gives the chat layer. */
export interface ChatInputs extends ToolParts {
  db: Db;
  events: Events;
  agent: Agent;
  dispatcher: Dispatcher;
  people: People;
  channels: ReadonlyMap<string, Channel>;
  turnsPerMinute: number;
  logins: Logins;
  planLinks: PlanLinks;
}

/** The inputs, and the parts that the chat layer builds from them. */
export interface ChatParts extends ChatInputs {
  conversations: Conversations;
  outbox: Outbox;
  cards: Cards;
  queue: Queue;
  seen: Seen;
}

/**
 * All that a piece of work in progress can reach. Only what routes work takes the whole; any other function picks the
 * members that it uses.
 */
export interface WorkContext extends ChatParts {
  caller: Caller;
  /** The inbox's id of this work. */
  task: number;
  /** The plans that waited for approval when this work began. */
  plansBefore: string[];
  signal: AbortSignal;
}
