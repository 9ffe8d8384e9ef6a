import type { Attachment } from "../config/files.ts";
import type { IncomingFile } from "./channel.ts";

/** Something to be done for a conversation, as the inbox stores it. */
export type Work =
  | { kind: "message"; text: string; files: IncomingFile[] }
  /** From a schedule or hook. */
  | { kind: "prompt"; text: string; profile: string }
  | { kind: "command"; name: string; args: string; files: IncomingFile[] }
  /** What came of a card. The model goes on from it. */
  | { kind: "outcome"; text: string; profile: string; image?: Attachment }
  /** `ai_browse` goes on after one of its actions was approved. */
  | { kind: "browse"; goal: string; log: string[]; profile: string }
  | { kind: "approved"; approval: string }
  | { kind: "undo" | "retry"; job: string }
  | { kind: "edit"; card: string; values: Record<string, string> }
  | { kind: "csv"; job: string; name: string }
  | { kind: "login"; job: string };

export interface Task<Kind extends Work["kind"] = Work["kind"]> {
  id: number;
  conversation: string;
  person: string;
  work: Work & { kind: Kind };
}
