import type { Screen } from "./screen.ts";

type Store = "localStorage" | "sessionStorage" | "cookie" | "meta" | "input" | "global" | "script" | "url";

/** Where a page keeps a token, in the words of a skill's `api.auth`. */
export type TokenSource = Partial<Record<Store, string>> & { path?: string; prefix?: string };

/** One request and its reply. It may hold secrets, so it lives in memory only. Header names are in lower case. */
export interface Exchange {
  method: string;
  url: string;
  requestHeaders: Record<string, string>;
  requestBody?: string;
  status: number;
  responseHeaders: Record<string, string>;
  responseBody?: string;
  /** The address of the page that made the request. */
  page?: string;
  /** Where the page holds each request header's value, for those that it was seen to hold. */
  tokens?: Record<string, TokenSource>;
  /** The same for the fields of its query and its body. */
  fieldTokens?: Record<string, TokenSource>;
  /** The browser made it to load a page, and no script. */
  isNavigation?: boolean;
  /** The address at which the request's redirects ended. */
  landedAt?: string;
  /** For any request but a GET: the form that the person had before them. */
  screen?: Screen;
}
