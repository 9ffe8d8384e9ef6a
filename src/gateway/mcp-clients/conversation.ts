import { basename } from "node:path";
import { newFilePath } from "../../config/files.ts";
import { InputError, PincerError, parseInput } from "../../errors.ts";
import type { McpTool } from "../../tools/browser/index.ts";
import type { Caller, ToolResult } from "../../tools/call.ts";
import { isApprovalId } from "../../tools/index.ts";
import { approvalView } from "../api/calls.ts";
import { jobView } from "../api/jobs.ts";
import { saveResult, withPaths } from "../browser/save.ts";
import { filenameOf, findBrowserTool } from "../browser/tools.ts";
import type { Parts } from "../parts.ts";
import { outcomeOf } from "./outcomes.ts";
import { LONGEST_WAIT_SECONDS, OUTCOME_TOOL, outcomeInput, REPLACED, toolsDigest } from "./tools.ts";
import { admitFile } from "./uploads.ts";

/** What an MCP client gets of a tool's result. The result's secret never leaves the gateway. */
export interface McpReply {
  text: string;
  image?: string;
  failed: boolean;
  /** What a person has to answer first. */
  card?: { id: string; text: string };
  /** Changes whenever the list of tools does. */
  toolsDigest: string;
}

export type McpParts = Pick<
  Parts,
  "dispatcher" | "jobs" | "approvals" | "chat" | "marks" | "datastore" | "files" | "locales" | "home" | "clock"
>;

/** A client of `pincer mcp`. Every call goes through the dispatcher, and no tool leads to `answer`. */
export class McpConversation {
  constructor(
    private readonly parts: McpParts,
    private readonly caller: Caller,
    private readonly signal: AbortSignal,
  ) {}

  async call(name: string, args: Record<string, unknown>, folder: string): Promise<McpReply> {
    const { parts, caller, signal } = this;
    if (name === OUTCOME_TOOL.name) {
      return this.#reply(await outcomeOf(parts, caller, parseInput(outcomeInput, args, name), signal));
    }
    if (REPLACED.has(name)) throw new InputError(`There is no tool "${name}". Use the tools that begin with browser_.`);
    const tool = findBrowserTool(name);
    return this.#reply(
      await (tool ? this.#browse(tool, args, folder) : parts.dispatcher.call(caller, name, args, { signal })),
    );
  }

  /** A person's answer, which the client got from them by elicitation. */
  async answer(id: string, approved: boolean): Promise<McpReply> {
    const { parts, caller, signal } = this;
    const { jobs, approvals, chat } = parts;
    const { conversation } = isApprovalId(id) ? approvals.get(id).caller : jobs.get(id);
    if (conversation !== caller.conversation) throw new PincerError(`${id} was not asked for over this connection.`);
    // The person may have answered at the command line meanwhile, and that answer stands.
    const isOpen = this.#card(id) !== undefined;
    if (isOpen && isApprovalId(id)) chat.answer(id, caller.person, approved ? "approve" : "cancel");
    else if (isOpen && approved) jobs.approve(id, caller.person);
    else if (isOpen) jobs.cancel(id, "The person declined it");
    return this.#reply(await outcomeOf(parts, caller, { id, seconds: LONGEST_WAIT_SECONDS }, signal));
  }

  async #browse(tool: McpTool, given: Record<string, unknown>, folder: string): Promise<ToolResult> {
    const { parts, signal } = this;
    const args = tool.toArgs(given);
    if (Array.isArray(args.paths)) args.paths = args.paths.map((path) => admitFile(parts, this.caller, folder, path));
    const caller = { ...this.caller, screenshots: args.action === "ai_browse" };
    const result = await parts.dispatcher.call(caller, "browser", args, { signal });
    const filename = filenameOf(tool, given);
    if (!filename || result.status !== "done") return result;
    // Nobody approved writing to the client's disk, so the file goes where it can overwrite nothing.
    return { status: "done", ...saveResult(result, newFilePath(parts.home, basename(filename))) };
  }

  #card(id: string): McpReply["card"] {
    const { parts } = this;
    if (isApprovalId(id)) {
      const { state, text } = approvalView(parts.approvals.get(id));
      return state === "waiting" ? { id, text } : undefined;
    }
    const job = parts.jobs.get(id);
    return job.state === "planned" && !job.dryRun
      ? { id, text: `${jobView(parts, job).text}\nEvery row: pincer jobs show ${id} --csv` }
      : undefined;
  }

  #reply(result: ToolResult): McpReply {
    const { status, image, waitsFor } = result;
    const id = waitsFor && ("job" in waitsFor ? waitsFor.job : waitsFor.approval);
    const card = id ? this.#card(id) : undefined;
    const digest = toolsDigest(this.parts, this.caller);
    if (card) {
      const how = `Only a person can approve it, with: pincer jobs approve ${id}\nThen call get_outcome with the id ${id}.`;
      return {
        text: `${id} is waiting for approval. Nothing was done yet.\n${card.text}\n${how}`,
        failed: false,
        card,
        toolsDigest: digest,
      };
    }
    const resume =
      waitsFor && "job" in waitsFor && this.parts.jobs.get(waitsFor.job).state === "paused"
        ? `\nA person can go on with: pincer jobs resume ${id}`
        : "";
    return { text: withPaths(result) + resume, image: image?.path, failed: status === "error", toolsDigest: digest };
  }
}
