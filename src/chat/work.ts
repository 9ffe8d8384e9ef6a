import type { Attachment } from "../config/files.ts";
import type { Said } from "./channel.ts";

/** What a person said, and what came with it. */
export type Words = Pick<Said, "text"> & Brought;
/** What comes with a message beside its text. */
export type Brought = Pick<Said, "files" | "quotes" | "inThread">;

/** Something to be done for a conversation, as the inbox stores it. */
export type Work =
  /** `afterEdit` is the card whose Edit the person tapped just before. */
  | ({ kind: "message"; afterEdit?: string } & Words)
  /** The parts of an album so far. More may come until `notBefore`. */
  | ({ kind: "album"; album: string; addressed: boolean; notBefore: number } & Words)
  /** A prompt for the model that comes from a schedule or hook. */
  | { kind: "prompt"; text: string; profile: string }
  | ({ kind: "command"; name: string; args: string } & Brought)
  /** What came of a card. The model goes on from it. */
  | { kind: "outcome"; text: string; profile: string; image?: Attachment }
  /** `ai_browse` goes on after one of its actions was approved. */
  | { kind: "browse"; goal: string; log: string[]; profile: string }
  /** A question about an ambiguous cell was answered, so its plan can be made. */
  | { kind: "answered"; question: string }
  | { kind: "approved"; approval: string }
  | { kind: "undo" | "retry"; job: string; keys?: string[]; fields?: string[] }
  /** Ends a timed change now. */
  | { kind: "end"; job: string }
  | { kind: "edit"; card: string; values: Record<string, string> }
  | { kind: "csv"; job: string; name: string }
  | { kind: "login"; job: string };

/** A command reads `/name arguments`, and anything else is a message. */
export function workOf({ text, files, quotes, inThread }: Words): Work & { kind: "command" | "message" } {
  const [, name, args = ""] = /^\/([a-z_]+)(?:\s+(.*))?$/is.exec(text) ?? [];
  const brought = { files, quotes, inThread };
  return name ? { kind: "command", name: name.toLowerCase(), args, ...brought } : { kind: "message", text, ...brought };
}

export interface Task<Kind extends Work["kind"] = Work["kind"]> {
  id: number;
  conversation: string;
  person: string;
  work: Work & { kind: Kind };
}
