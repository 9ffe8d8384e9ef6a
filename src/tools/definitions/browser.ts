import { z } from "zod";
import { addressOf, type TabSet } from "../../browser/tabs/index.ts";
import { MASK, mask } from "../../config/mask.ts";
import { InputError, PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import {
  type ActionCall,
  browserToolDescription,
  browserToolSchema,
  type Description,
  describeAction,
  parseAction,
  readPageContent,
  runAction,
} from "../browser/index.ts";
import type { Caller } from "../call.ts";
import type { ToolParts } from "../parts.ts";
import type { Risk } from "../policy.ts";
import { defineTool, type Output, parametersOf, type Tool, type ToolContext } from "../tool.ts";
import { hostOf, sayIn } from "../wording/index.ts";

type BrowserParts = Pick<
  ToolParts,
  "tabs" | "browsers" | "guard" | "browse" | "files" | "home" | "datastore" | "marks" | "locales"
>;

type Arguments = Record<string, unknown>;

interface PageCall {
  args: Arguments;
  risk: Risk;
  /** What the card said, and of which document. An approval holds only while that is still so. */
  shown?: Description;
  opens?: string;
  /** The path of each file to upload, by the name on the card: a later file of that name is not the approved one. */
  uploads?: Record<string, string>;
}

export function browserTools(parts: BrowserParts): Tool[] {
  const shared = {
    input: z.record(z.string(), z.unknown()),
    risk: ({ risk }: PageCall) => risk,
  };
  return [
    defineTool({
      ...shared,
      name: readPageContent.name,
      description: readPageContent.description,
      parameters: parametersOf(readPageContent.input),
      prepare: (args, context) => prepare(parts, { ...args, action: readPageContent.name }, context),
      run: (call, context) => run(parts, call, context, false),
    }),
    defineTool({
      ...shared,
      name: "browser",
      description: browserToolDescription,
      parameters: browserToolSchema,
      prepare: (args, context) => prepare(parts, args, context),
      run: (call, context) => run(parts, call, context, context.caller.screenshots !== false),
    }),
  ];
}

function tabsOf({ tabs }: Pick<ToolParts, "tabs">, { conversation, profile }: Caller): TabSet {
  return tabs.of(conversation, profile, { guarded: true });
}

async function prepare(parts: BrowserParts, args: Arguments, { caller, signal }: ToolContext): Promise<PageCall> {
  const call = parseAction(args);
  const overMcp = call.action.mcp !== undefined && caller.conversation.startsWith("mcp:");
  if (!call.action.offered && call.action !== readPageContent && !overMcp) {
    throw new InputError(`${call.action.name} is only for the command line. Use an action from the tool's list.`);
  }
  if (call.action.risk === "read") return { args, risk: { kind: "none" } };
  if (JSON.stringify(args).includes(MASK)) throw new InputError(message("browser.maskedText"));
  const shown = await describeAction(call, tabsOf(parts, caller), signal);
  const { site, opens } = shown;
  const { language } = parts.locales.in(caller.conversation);
  const say = sayIn(language);
  const title = say("ask.action", { action: call.action.name.replace(/_ref$/, ""), words: shown.title });
  const fields = shown.fields.map(({ name, value }) => ({ name: say("ask.field", { name }), value }));
  const onSite = site ? say("job.onSite", { title, site: hostOf(site) }) : title;
  switch (call.action.risk) {
    case "always": {
      const names = z.array(z.string()).catch([]).parse(args.paths);
      const uploads = Object.fromEntries(names.map((name) => [name, parts.files.get(caller.conversation, name).path]));
      const question = { title: onSite, level: "dangerous", fields } as const;
      return { args, shown, uploads, risk: { kind: "ask", question } };
    }
    case "interact": {
      const grants = site && caller.role === "operator";
      const lines = grants ? [say("ask.grants", { host: hostOf(site) })] : [];
      const question = { title: onSite, level: "moderate", fields, lines } as const;
      return { args, shown, risk: grants ? { kind: "interact", site, question } : { kind: "ask", question } };
    }
    case "navigate": {
      if (opens) parts.guard.checkSpelling(opens);
      if (caller.role === "viewer" && (await movesSharedTab(parts, call, caller))) {
        const question = { title: say("ask.inSharedTab", { title }), level: "moderate", fields } as const;
        return { args, shown, opens, risk: { kind: "ask", question } };
      }
      if (!opens) return { args, risk: { kind: "none" } };
      const lines = [say("ask.couldCarry")];
      const question = { title: say("ask.open", { host: hostOf(opens) }), level: "moderate", fields, lines } as const;
      return { args, opens, risk: { kind: "open", site: new URL(opens).origin, question } };
    }
  }
}

/** Whether a call would navigate a tab that a person has lent, which a viewer may not do unasked. */
async function movesSharedTab(
  parts: Pick<ToolParts, "tabs" | "browsers">,
  { action }: ActionCall,
  caller: Caller,
): Promise<boolean> {
  const tab = /_tabs?$/.test(action.name) ? undefined : tabsOf(parts, caller).peek();
  return tab !== undefined && (await parts.browsers.lent(caller.profile)).includes(tab.page);
}

async function run(parts: BrowserParts, page: PageCall, context: ToolContext, screenshot: boolean): Promise<Output> {
  const { caller, signal, toolbox, approver } = context;
  const call = parseAction(page.args);
  if (call.action.name === "ai_browse") {
    return { result: await parts.browse(caller, { goal: String(page.args.goal), log: [] }, toolbox, signal) };
  }
  const tabs = tabsOf(parts, caller);
  if (page.opens) await parts.guard.check(page.opens);
  const { shown } = page;
  const check = approver ? requireUnchanged : requireSameSite;
  const checked = shown ? checkedFirst(call, () => check(call, shown, tabs, signal)) : call;
  try {
    const result = await runAction(checked, {
      tabs,
      home: parts.home,
      signal,
      screenshot,
      browse: () => Promise.reject(new PincerError("ai_browse cannot be part of another action.")),
      uploadable: (name) => parts.files.get(caller.conversation, page.uploads?.[name] ?? name).path,
    });
    // Reading cookies or running a script is approved for what it gives.
    const { text, data, image, files } = call.action.risk === "always" ? result : mask(result);
    if (call.action.name === "get_table") {
      const { datastore } = parts;
      return { text: datastore.describe(caller.conversation, datastore.put(caller.conversation, "table", data)), data };
    }
    // A script's result, the text's first line, can be queried if it is large. News of the page follows that line.
    if (call.action.name === "evaluate" && data !== undefined) {
      return { text: text.split("\n").slice(1).join("\n"), value: data, image, files };
    }
    return { [call.action.budgeted ? "text" : "value"]: text, data, image, files };
  } finally {
    // Also after a failure, whose message may quote the page.
    for (const site of sitesRead(call, page.args, tabs)) parts.marks.mark(caller, "read", site);
  }
}

/** The sites that an action may have read: those of all the page's frames, and one that `cookies` names. */
function sitesRead({ action }: ActionCall, { url }: Arguments, tabs: TabSet): Set<string> {
  const frames = tabs.peek()?.page.frames() ?? [];
  const named = action.name === "cookies" && typeof url === "string" ? [addressOf(url)] : [];
  const origins = [...frames.map((frame) => frame.url()), ...named].map((address) => URL.parse(address)?.origin);
  return new Set(origins.filter((origin) => origin !== undefined).filter((origin) => origin !== "null"));
}

/** Runs a check just before the action. Earlier actions on the same tabs may change the page while it waits. */
function checkedFirst(call: ActionCall, check: () => Promise<void>): ActionCall {
  const run: ActionCall["action"]["run"] = (input, context) => check().then(() => call.action.run(input, context));
  return { ...call, action: { ...call.action, run } };
}

/** Throws if the tab has left the site that a grant is for. Another page of that site is fine. */
async function requireSameSite(call: ActionCall, shown: Description, tabs: TabSet, signal: AbortSignal): Promise<void> {
  if (tabs.peek()?.document === shown.document) return;
  if ((await describeAction(call, tabs, signal)).site === shown.site) return;
  throw new PincerError("The tab has gone to another site, so nothing was done. Look at the page again.");
}

async function requireUnchanged(
  call: ActionCall,
  shown: Description,
  tabs: TabSet,
  signal: AbortSignal,
): Promise<void> {
  const now = await describeAction(call, tabs, signal).catch(() => undefined);
  if (JSON.stringify(now) === JSON.stringify(shown)) return;
  throw new PincerError("The page has changed since this was asked, so the approval expired and nothing was done.");
}
