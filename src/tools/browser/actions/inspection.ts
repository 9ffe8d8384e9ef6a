import { z } from "zod";
import { quote } from "../../../browser/page/index.ts";
import { type ConsoleEntry, LEVELS } from "../../../browser/tabs/index.ts";
import { saveFile } from "../../../config/files.ts";
import { redact } from "../../../config/log.ts";
import { InputError, messageOf, PincerError } from "../../../errors.ts";
import { checkPattern, matchesPattern } from "../../../expressions/index.ts";
import { type ActionResult, defineAction, defineMcp } from "../action.ts";
import { filename, look } from "../steps.ts";

const all = z.boolean().optional().describe("Those of the tab's earlier pages too");
const STATIC_TYPES = new Set(["image", "font", "stylesheet", "script", "media", "manifest", "other"]);

function messageList(entries: ConsoleEntry[], none: string): ActionResult {
  const data = entries.map((entry) => ({ ...entry, text: redact(entry.text) }));
  return { text: data.map(({ level, text }) => `[${level}] ${quote(text)}`).join("\n") || none, data };
}

const consoleInput = z.object({
  level: z.enum(LEVELS).default("info").describe("The least severe level to give"),
  all,
});

export const consoleMessages = defineAction({
  name: "console",
  description: "Give what the page has logged to its console.",
  input: consoleInput,
  risk: "read",
  offered: false,
  mcp: defineMcp({
    name: "browser_console_messages",
    input: consoleInput.extend({ filename }),
    toArgs: (args) => args,
  }),
  cli: { command: "console" },
  async run({ level, all }, { tabs }) {
    const entries = tabs.peek()?.log.messages(all) ?? [];
    return messageList(
      entries.filter((entry) => LEVELS.indexOf(entry.level) <= LEVELS.indexOf(level)),
      "Nothing was logged.",
    );
  },
});

export const errors = defineAction({
  name: "errors",
  description: "Give the errors that the page threw and did not catch.",
  input: z.object({ all }),
  risk: "read",
  offered: false,
  cli: { command: "errors" },
  run: async ({ all }, { tabs }) =>
    messageList(
      tabs
        .peek()
        ?.log.messages(all)
        .filter(({ uncaught }) => uncaught) ?? [],
      "No errors.",
    ),
});

const requestsInput = z.object({
  static: z.boolean().default(false).describe("Images, fonts, styles and scripts that loaded well, too"),
  filter: z.string().optional().describe("A regular expression that the address has to match"),
  all,
});

export const requests = defineAction({
  name: "requests",
  description: "List the requests that the page has made.",
  input: requestsInput,
  risk: "read",
  offered: false,
  mcp: defineMcp({
    name: "browser_network_requests",
    input: requestsInput.extend({ filename }),
    toArgs: (args) => args,
  }),
  cli: { command: "requests" },
  async run({ static: withStatic, filter, all }, { tabs }) {
    if (filter) checkPattern(filter, "filter");
    const data = (tabs.peek()?.log.requests(all) ?? [])
      .map((request) => ({ ...request, url: redact(request.url) }))
      .filter(({ type, status = 0, failure }) => withStatic || !STATIC_TYPES.has(type) || status >= 400 || failure)
      .filter(({ url }) => !filter || matchesPattern(filter, url));
    const lines = data.map(
      ({ number, method, url, status, failure }) => `${number}. ${method} ${url} => ${status ?? failure ?? "pending"}`,
    );
    return { text: lines.join("\n") || "No requests.", data };
  },
});

export const responseBody = defineAction({
  name: "response_body",
  description: "Give the body of a reply that the page got.",
  input: z.object({
    request: z.string().min(1).describe("A request's number, or part of its address for the latest such"),
  }),
  risk: "always",
  offered: false,
  cli: { command: "response-body", positionals: ["request"] },
  reach: ({ request }) => ({ fields: { Request: request } }),
  run: ({ request }, context) =>
    look(context, async ({ log }) => {
      const made = log.requests(true);
      const found =
        made.find(({ number }) => String(number) === request) ?? made.findLast(({ url }) => url.includes(request));
      if (!found) throw new InputError(`No request matches ${quote(request)}. List the requests first.`);
      const reply = await log.body(found.number);
      if (!reply) throw new PincerError(`The browser does not hold the reply to ${found.url}. Make the request again.`);
      if (!reply.base64Encoded) return { text: reply.body, data: { ...found, body: reply.body } };
      const file = saveFile(context.home, "document", "response", Buffer.from(reply.body, "base64"));
      return { text: `The reply is not text. It is saved at ${file.path}`, data: found, files: [file] };
    }),
});

export const traceStart = defineAction({
  name: "trace_start",
  description: "Start a performance trace of the current tab.",
  input: z.object({}),
  risk: "always",
  offered: false,
  cli: { command: "trace start" },
  run: (_, context) =>
    look(context, async ({ page }) => {
      await page.tracing.start({ screenshots: true }).catch((error) => {
        throw new PincerError(`The trace did not start: ${messageOf(error)}`);
      });
      return "Tracing.";
    }),
});

export const traceStop = defineAction({
  name: "trace_stop",
  description: "Stop the trace, and give it as a file for Chrome's Performance panel.",
  input: z.object({}),
  risk: "always",
  offered: false,
  cli: { command: "trace stop", file: true },
  run: (_, context) =>
    look(context, async ({ page }) => {
      const trace = await page.tracing.stop().catch(() => undefined);
      if (!trace) throw new InputError("No trace is running in this tab. Start one first.");
      return { text: "Stopped the trace.", files: [saveFile(context.home, "document", "trace.json", trace)] };
    }),
});
