import { z } from "zod";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
export const TOKEN_PLACES = [
  "localStorage",
  "sessionStorage",
  "cookie",
  "meta",
  "input",
  "global",
  "script",
  "url",
] as const;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

const AUTH_SOURCES = [...TOKEN_PLACES, "secret"] as const;
const LONGEST_TIMEOUT = 600_000;

const headerName = z.string().regex(HEADER_NAME, "is not a header name");
const name = z.string().min(1).optional();

const address = z.string().refine((text) => {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password && !/[?#]/.test(text);
}, "must be an http(s) address with no query or password, such as https://shop.example.com");

const authSchema = z
  .object({
    localStorage: name,
    sessionStorage: name,
    cookie: name,
    meta: name.describe("The name of a <meta>"),
    input: name.describe("The name of an <input>"),
    global: name.describe("A variable of the page, such as app.config.token"),
    script: name.describe("The text that stands before the token in one of the page's own scripts"),
    url: name.describe("A GET on the site"),
    secret: z
      .string()
      .regex(/^(?!.*_HOST$)[A-Z][A-Z0-9_]*$/, "must be a name in capitals, such as SHOP for PINCER_SECRET_SHOP")
      .optional(),
    optional: z.boolean().optional().describe("Where the secret is not set, calls go without it"),
    oauth: z
      .object({
        tokenUrl: z.string().min(1),
        scope: z.string().optional(),
        orToken: z.boolean().optional().describe("A secret with no colon is a token already"),
      })
      .optional()
      .describe("Trades the secret, CLIENT_ID:CLIENT_SECRET, for a token"),
    path: name.describe("Where the token lies, if the value is JSON"),
    prefix: z.string().optional(),
    in: z.enum(["header", "query", "body"]).optional().describe("Where the request carries it; default: header"),
  })
  .refine(
    (auth) => AUTH_SOURCES.filter((source) => auth[source] !== undefined).length === 1,
    `needs exactly one of ${AUTH_SOURCES.join(", ")}`,
  )
  .refine((auth) => !auth.oauth || auth.secret, "oauth needs a secret")
  .refine((auth) => !auth.secret || (auth.in ?? "header") === "header", "a secret goes only in a header");

const pagingSchema = z
  .object({
    type: z.enum(["page", "offset", "cursor", "link"]),
    param: name.describe("The parameter that takes the page, offset or cursor"),
    first: z.literal([0, 1]).optional().describe("The number of the first page; default 1"),
    next: name.describe("JSONPath of the next cursor or, for link, of the next address"),
    total: name.describe("JSONPath of the number of items on all pages"),
    items: name.describe("JSONPath of what the site counts, where the records are nested in those"),
  })
  .refine(({ type, next }) => type !== "cursor" || next, { path: ["next"], error: "is required for a cursor" });

export const apiSchema = z.object({
  method: z.preprocess((method) => (typeof method === "string" ? method.toUpperCase() : method), z.enum(METHODS)),
  baseUrl: z.preprocess((url) => url || undefined, address.optional()).optional(),
  path: z.string().refine((path) => !/^https?:\/\//i.test(path), "must be a path: put the host in api.baseUrl"),
  headers: z.record(headerName, z.string()).default({}),
  timeout: z.number().positive().max(LONGEST_TIMEOUT).default(30_000),
  page: z.string().min(1).default("/").describe("The page that the call is made from"),
  encoding: z.enum(["json", "form", "multipart"]).default("json"),
  body: z.unknown().optional().describe("A template. Absent: the body parameters as one object"),
  auth: z.record(z.string().min(1), authSchema).default({}),
  paging: pagingSchema.optional(),
});

export type Auth = z.output<typeof authSchema>;
export type Paging = z.output<typeof pagingSchema>;

export const PLACEHOLDER = /\{([^{}"]+)\}/g;

export function placeholdersOf(path: string): string[] {
  return [...path.matchAll(PLACEHOLDER)].map(([, placeholder = ""]) => placeholder);
}

/** The parameter that moves from page to page. */
export function pagingParameter({ type, param }: Paging): string | undefined {
  return type === "link" ? undefined : (param ?? type);
}
