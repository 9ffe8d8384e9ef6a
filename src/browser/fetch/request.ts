import type { Attachment } from "../../config/files.ts";

/** A value that the page knows, and that a request must carry. */
export interface PageToken {
  /** The token's name in the request. */
  header: string;
  /** Where the token goes in the request. The default is a header. */
  in?: "header" | "query" | "body";
  /** Where the page keeps the token, under `name`. */
  place: "localStorage" | "sessionStorage" | "cookie" | "meta" | "input" | "global" | "script" | "url";
  name: string;
  /** The keys that lead to the token, where the value is JSON. */
  steps: string[];
  /** Text that goes before the value, such as "Bearer ". */
  prefix: string;
}

/** Where a request is made from. */
export interface SitePage {
  profile: string;
  url: string;
  /** Content-Security-Policy sources: all that a request, or a redirect of it, may reach. */
  reach: string[];
}

export interface PageRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  referrer?: string;
  tokens: PageToken[];
  /** The request has a key of its own, so the browser's login has no part in it. */
  withoutCookies?: boolean;
  timeoutMs: number;
  read: "text" | "bytes" | "file";
  /** A reply's `tokenMark`: the request is sent only if the tokens have changed since. */
  unlessTokenMark?: string;
  /** Only find out whether the tokens have changed, and send nothing. */
  onlyTokens?: boolean;
  /** Chrome must not repeat this request by itself. */
  once?: boolean;
}

export interface Reply {
  kind: "reply";
  status: number;
  url: string;
  redirected: boolean;
  headers: Record<string, string>;
  /** Base64 where `binary` is set. Absent where the reply passed the size limit. */
  body?: string;
  binary: boolean;
  file?: Attachment;
  /** A short digest of the tokens that were sent, or "" for none. */
  tokenMark: string;
  /** The page's tokens. The tab takes them off, and has them masked from then on. */
  secrets?: string[];
}

export type PageResult =
  | Reply
  /** A redirect out of reach, which was not followed. `alone`: no other request can have caused it. */
  | { kind: "diverted"; to: string; alone: boolean }
  | { kind: "timeout" }
  /** The connection failed, perhaps after the site got the request. */
  | { kind: "dropped" }
  /** The browser went away while the request was in flight. */
  | { kind: "lost" }
  // With these four, the request was not sent.
  | { kind: "same_tokens" }
  | { kind: "new_tokens" }
  | { kind: "token_refused" }
  | { kind: "unsent"; reason: string; browser: boolean };

export const MAX_REPLY_BYTES = 20 * 1024 * 1024;
