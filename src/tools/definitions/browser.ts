import { z } from "zod";
import type { TabSet } from "../../browser/tabs/index.ts";
import { InputError, PincerError } from "../../errors.ts";
import {
  type ActionCall,
  browserToolDescription,
  browserToolSchema,
  describeAction,
  parseAction,
  readPageContent,
  runAction,
} from "../browser/index.ts";
import type { Caller } from "../call.ts";
import type { ToolParts } from "../parts.ts";
import type { Risk } from "../policy.ts";
import { defineTool, type Output, parametersOf, type Tool, type ToolContext } from "../tool.ts";
import { hostOf } from "../wording/index.ts";

type Arguments = Record<string, unknown>;

interface PageCall {
  args: Arguments;
  risk: Risk;
  /** The document that the card spoke of. */
  document?: string;
}

export function browserTools(parts: ToolParts): Tool[] {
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

function tabsOf({ tabs }: ToolParts, { conversation, profile }: Caller): TabSet {
  return tabs.of(conversation, profile, { guarded: true });
}

async function prepare(parts: ToolParts, args: Arguments, { caller, signal }: ToolContext): Promise<PageCall> {
  const call = parseAction(args);
  if (!call.action.offered && call.action !== readPageContent) {
    throw new InputError(`${call.action.name} is only for the command line. Use an action from the tool's list.`);
  }
  if (call.action.risk === "read") return { args, risk: { kind: "none" } };
  const { title, fields, site, opens, document } = await describeAction(call, tabsOf(parts, caller), signal);
  const where = site ? ` on ${hostOf(site)}` : "";
  switch (call.action.risk) {
    case "always":
      return { args, document, risk: { kind: "ask", question: { title: title + where, level: "dangerous", fields } } };
    case "interact": {
      const lines = [`Allowing this also lets Pincer click and type${where} without asking again.`];
      const question = { title: title + where, level: "moderate", fields, lines } as const;
      return { args, document, risk: site ? { kind: "interact", site, question } : { kind: "ask", question } };
    }
    case "navigate": {
      if (!opens) return { args, risk: { kind: "none" } };
      await parts.guard.check(opens);
      const lines = ["This conversation has read another site, and an address can carry what was read."];
      const question = { title: `Open ${hostOf(opens)}`, level: "moderate", fields, lines } as const;
      return { args, risk: { kind: "open", site: new URL(opens).origin, question } };
    }
  }
}

async function run(parts: ToolParts, page: PageCall, context: ToolContext, screenshot: boolean): Promise<Output> {
  const { caller, signal, toolbox, approver } = context;
  const call = parseAction(page.args);
  if (call.action.name === "ai_browse") {
    return { result: await parts.browse(caller, { goal: String(page.args.goal), log: [] }, toolbox, signal) };
  }
  const tabs = tabsOf(parts, caller);
  if (approver && page.document) await requireDocument(call, page.document, tabs, signal);
  try {
    const { text, data, image, files } = await runAction(call, {
      tabs,
      home: parts.home,
      signal,
      screenshot,
      browse: () => Promise.reject(new PincerError("ai_browse cannot be part of another action.")),
      uploadable: (name) => parts.files.get(caller.conversation, name).path,
    });
    if (call.action.name === "get_table") {
      const { datastore } = parts;
      return { text: datastore.describe(caller.conversation, datastore.put(caller.conversation, "table", data)), data };
    }
    return call.action.budgeted ? { text, data, image, files } : { value: data ?? text, image, files };
  } finally {
    // Also after a failure, whose message may quote the page.
    const shown = URL.parse(parts.tabs.currentUrl(caller.conversation, caller.profile) ?? "");
    if (shown && shown.origin !== "null") parts.marks.mark(caller, "read", shown.origin);
  }
}

async function requireDocument(call: ActionCall, approved: string, tabs: TabSet, signal: AbortSignal): Promise<void> {
  const now = await describeAction(call, tabs, signal).catch(() => undefined);
  if (now?.document === approved) return;
  throw new PincerError("The page has changed since this was asked, so the approval expired and nothing was done.");
}
