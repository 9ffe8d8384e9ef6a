import { parseArgs } from "node:util";
import { InputError } from "../../../errors.ts";
import { siteName } from "../../names.ts";
import type { Conversion, Note } from "../conversion.ts";
import type { ExampleBody } from "./body.ts";
import { type Example, skillOfExample } from "./example.ts";
import { shellWords } from "./shell-words.ts";
import { type Field, fieldsIn } from "./values.ts";

const CURL = /^curl(\.exe)?$/i;
const LONGEST = 500_000;
const DATA = ["data", "data-raw", "data-binary", "data-ascii", "json"];
const SHORT = {
  request: "X",
  header: "H",
  data: "d",
  form: "F",
  user: "u",
  cookie: "b",
  referer: "e",
  "upload-file": "T",
};
const UNUSED = { "user-agent": "A", output: "o", proxy: "x", "max-time": "m", "cookie-jar": "c", "write-out": "w" };

const options = {
  ...Object.fromEntries(
    [...DATA, "data-urlencode", "form-string", "url", "oauth2-bearer"].map((name) => [
      name,
      { type: "string" as const },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries({ ...SHORT, ...UNUSED }).map(([name, short]) => [name, { type: "string" as const, short }]),
  ),
  get: { type: "boolean", short: "G" },
  head: { type: "boolean", short: "I" },
} as const;

/** Reads one or more commands, as a browser's "Copy as cURL" writes them for bash or cmd. */
export function readCurl(text: string, where: string): Conversion {
  if (text.length > LONGEST) throw new InputError(`${where} is over 500 kB, the limit for cURL commands. Split it.`);
  const commands: string[][] = [];
  for (const word of shellWords(text)) {
    if (CURL.test(word)) commands.push([]);
    else commands.at(-1)?.push(word);
  }
  return {
    operations: commands.map((words, at) => ({
      name: `command ${at + 1}`,
      convert: (note) => skillOfExample(exampleOf(words, note), note),
    })),
  };
}

function exampleOf(args: string[], note: Note): Example {
  const { tokens, positionals, values } = parseArgs({ args, options, strict: false, tokens: true });
  const all = (...names: string[]): string[] =>
    tokens.flatMap((token) => (token.kind === "option" && names.includes(token.name) ? (token.value ?? []) : []));
  const words = [...all("url"), ...positionals];
  const address =
    words.find((word) => /^https?:\/\//i.test(word)) ??
    words.find((word) => /^(localhost|[\w-]+\.[a-z\d.-]+)([:/?]|$)/i.test(word));
  const url = address && URL.parse(address.includes("://") ? address : `http://${address}`);
  if (!url) throw new InputError("it has no http(s) address");

  const headers = [
    ...all("header").map((header) => fieldOf(header, ":")),
    ...all("cookie").map((value) => ({ name: "Cookie", value })),
    ...all("referer").map((value) => ({ name: "Referer", value })),
    ...(values.user || url.username ? [{ name: "Authorization", value: "Basic " }] : []),
    ...(values["oauth2-bearer"] ? [{ name: "Authorization", value: "Bearer " }] : []),
  ];
  const encoded = all("data-urlencode").map((field) => field.replace(/(?<==).*/s, encodeURIComponent));
  const data = [...all(...DATA), ...encoded].join("&");
  const form = all("form", "form-string").map((field) => fieldOf(field, "="));
  const stated = headers.find(({ name }) => /^content-type$/i.test(name))?.value;
  const contentType = stated ?? (values.json ? "application/json" : "application/x-www-form-urlencoded");
  let body: ExampleBody | undefined;
  if (values["upload-file"] || [data, ...form.map(({ value }) => value)].some((one) => one.startsWith("@")))
    body = { kind: "file" };
  else if (form.length > 0) body = { kind: "multipart", fields: form };
  else if (data && !values.get) body = { kind: "text", text: data, contentType };
  if (values.insecure || values.k) note("the browser checks certificates, whatever --insecure says");
  return {
    owner: siteName(url.hostname),
    method: all("request")[0] ?? (values.head ? "HEAD" : body ? "POST" : "GET"),
    baseUrl: url.origin,
    path: url.pathname.replace(/(?:%7B){1,2}([\w-]+)(?:%7D){1,2}/g, "{{$1}}"),
    query: [...fieldsIn(url.search), ...(values.get ? fieldsIn(data) : [])],
    headers,
    body,
  };
}

function fieldOf(text: string, separator: string): Field {
  const [name = "", ...rest] = text.split(separator);
  return { name: name.trim(), value: rest.join(separator).trim() };
}
