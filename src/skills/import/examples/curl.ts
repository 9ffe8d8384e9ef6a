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
const DATA = ["data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json"];
/**
 * The options that take a value, with their letters. Some are here only so that their value is not taken for the
 * address.
 */
const WITH_VALUE = {
  ...Object.fromEntries([...DATA, "form-string", "url", "url-query", "oauth2-bearer"].map((name) => [name, undefined])),
  request: "X",
  header: "H",
  data: "d",
  form: "F",
  user: "u",
  cookie: "b",
  referer: "e",
  "upload-file": "T",
  "user-agent": "A",
  output: "o",
  proxy: "x",
  "max-time": "m",
  "cookie-jar": "c",
  "write-out": "w",
};
/** An option and its value that send a file's content. `--data-raw` and `--form-string` never do. */
const SENDS_A_FILE = /^(upload-file |(data(-binary|-ascii)?|json) @|data-urlencode [^=]*@|form [^=]*=[@<])/;

const options = {
  ...Object.fromEntries(
    Object.entries(WITH_VALUE).map(([name, short]) => [name, { type: "string" as const, ...(short && { short }) }]),
  ),
  get: { type: "boolean", short: "G" },
  head: { type: "boolean", short: "I" },
} as const;

/**
 * Reads one or more commands, as a browser's "Copy as cURL" writes them for bash or cmd. `curlconverter` 4.12 fails on
 * three of the four spellings in our tests, both for cmd among them, and its native parser has no build for ARM Linux.
 */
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
  const given = tokens.flatMap((token) =>
    token.kind === "option" && token.value !== undefined ? { name: token.name, value: token.value } : [],
  );
  const all = (...names: string[]): string[] => given.filter(({ name }) => names.includes(name)).map(asSent);
  const url = addressIn([...all("url"), ...positionals]);
  const headers = [
    // A header with no value tells cURL to leave its own out.
    ...all("header").flatMap((header) => (/^[^:]*:\s*$/.test(header) ? [] : fieldOf(header, ":"))),
    ...all("cookie").map((value) => ({ name: "Cookie", value })),
    ...all("referer").map((value) => ({ name: "Referer", value })),
    ...(values.user || url.username ? [{ name: "Authorization", value: "Basic " }] : []),
    ...(values["oauth2-bearer"] ? [{ name: "Authorization", value: "Bearer " }] : []),
  ];
  const data = all(...DATA);
  const text = data.join(values.json ? "" : "&");
  const form = all("form", "form-string").map((field) => fieldOf(field, "="));
  const stated = headers.find(({ name }) => /^content-type$/i.test(name))?.value;
  const contentType = stated ?? (values.json ? "application/json" : "application/x-www-form-urlencoded");
  let body: ExampleBody | undefined;
  if (given.some(({ name, value }) => SENDS_A_FILE.test(`${name} ${value}`))) body = { kind: "file" };
  else if (form.length > 0) body = { kind: "multipart", fields: form };
  else if (data.length > 0 && !values.get) body = { kind: "text", text, contentType };
  if (values.insecure || values.k) note("the browser checks certificates, whatever --insecure says");
  return {
    owner: siteName(url.hostname),
    method: all("request").at(-1) ?? (values.head ? "HEAD" : body ? "POST" : "GET"),
    baseUrl: url.origin,
    path: url.pathname.replace(/(?:%7B){1,2}([\w-]+)(?:%7D){1,2}/g, "{{$1}}"),
    query: [url.search, ...all("url-query"), values.get ? text : ""].flatMap(fieldsIn),
    headers,
    body,
  };
}

/** An option's value as cURL sends it: percent-encoded, or without a form field's quotes and `;type=`. */
function asSent({ name, value }: { name: string; value: string }): string {
  if (name === "data-urlencode" || name === "url-query") return value.replace(/(?<==).*/s, encodeURIComponent);
  return name === "form" ? value.replace(/;type=[^"]*$/, "").replace(/^([^=]*=)"(.*)"$/s, "$1$2") : value;
}

/** With no scheme, an address looks like the value of an unknown option, such as `--cacert ca.pem`. */
function addressIn(words: string[]): URL {
  const full = words.find((word) => /^https?:\/\//i.test(word));
  const bare = words.filter((word) => /^(localhost|[\w-]+\.[a-z\d.-]+)([:/?]|$)/i.test(word));
  if (!full && bare.length > 1) throw new InputError("several words could be its address. Start it with https://");
  const url = URL.parse(full ?? `http://${bare[0] ?? ""}`);
  if (!url) throw new InputError("it has no http(s) address");
  return url;
}

function fieldOf(text: string, separator: string): Field {
  const [name = "", ...rest] = text.split(separator);
  return { name: name.trim(), value: rest.join(separator).trim() };
}
