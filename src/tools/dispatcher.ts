import { z } from "zod";
import { AmbiguousCell } from "../datastore/index.ts";
import { InputError, PincerError, parseInput, textOfError } from "../errors.ts";
import { CostlyTexts, type Job } from "../jobs/index.ts";
import { message, worded } from "../messages/index.ts";
import type { Approval, StoredCall } from "./approvals.ts";
import type { Caller, CallOptions, Surroundings, Toolbox, ToolResult, ToolSpec } from "./call.ts";
import { Catalogue } from "./catalogue.ts";
import type { PendingQuestion } from "./cell-questions.ts";
import { questionAboutCost } from "./costly-texts.ts";
import { jobResult } from "./job-result.ts";
import type { ToolParts } from "./parts.ts";
import { makePlan, PLANNING, type Planning, riskOfPlan } from "./planning.ts";
import { decide } from "./policy.ts";
import type { Output, Tool, ToolContext } from "./tool.ts";

const argumentsSchema = z.record(z.string(), z.unknown(), "must be an object of arguments");

function waitingFor({ id, risk }: Approval): ToolResult {
  const text = `Waiting for approval: ${risk.question.title}. Nothing was done yet. The outcome will follow as a message.`;
  return { status: "waiting", text, waitsFor: { approval: id } };
}

/** The one way to run a tool, and so the one place where the approval policy applies. */
export class Dispatcher implements Toolbox {
  readonly #parts: Pick<
    ToolParts,
    "approvals" | "marks" | "questions" | "jobs" | "datastore" | "files" | "locales" | "log"
  >;
  readonly #catalogue: Catalogue;

  constructor(parts: ToolParts) {
    this.#parts = parts;
    this.#catalogue = new Catalogue(parts);
  }

  specs(caller: Caller): ToolSpec[] {
    return this.#catalogue
      .offered(caller)
      .map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  surroundings(caller: Caller): Surroundings {
    return this.#catalogue.surroundings(caller);
  }

  call(caller: Caller, name: string, args: unknown, options: CallOptions): Promise<ToolResult> {
    return this.#asResult(this.attempt(caller, name, args, { ...options, continues: true }), options.signal);
  }

  /**
   * Like `call`, but a failure is thrown. A `draft` is never started unasked, whatever its grants. An edited call has no
   * pointers left, so it brings its `original` arguments.
   */
  async attempt(
    caller: Caller,
    name: string,
    given: unknown,
    {
      signal,
      resume,
      draft = false,
      original = given,
      continues,
    }: CallOptions & { draft?: boolean; original?: unknown; continues?: boolean },
  ): Promise<ToolResult> {
    const tool = this.#catalogue.get(name);
    const context = { caller, signal, toolbox: this };
    const args = this.#withoutPointers(caller, tool, given);
    const prepared = await tool.prepare(args, { ...context, given: original });
    const risk = await tool.risk(prepared, context);
    const decision = decide(risk, this.#parts.marks.standing(caller));
    if (decision === "refuse") throw new PincerError(message("notice.operatorsOnly"));
    const call = { caller, tool: name, args, given: original, prepared, resume };
    if ("question" in risk && (decision === "ask" || draft)) {
      signal.throwIfAborted();
      return waitingFor(this.#parts.approvals.add({ ...call, risk }));
    }
    const again = { tool: name, args, given: original };
    const running = this.#run(tool, prepared, context, draft).catch((error) =>
      waitingFor(this.#askAboutCost(error, call)),
    );
    return this.#orAskAboutCell(running, { caller, again, continues });
  }

  /** How a door makes a plan: at once, or as a stored call where one of its reads, or the cost of its texts, needs approval. */
  async plan(caller: Caller, planning: Planning, signal: AbortSignal): Promise<{ job: Job } | { approval: string }> {
    const { jobs, approvals } = this.#parts;
    const risk = riskOfPlan(jobs, planning, this.#parts.locales.in(caller.conversation).language);
    const call = { caller, tool: PLANNING, args: {}, given: {}, prepared: planning };
    if (risk.kind === "ask") return { approval: approvals.add({ ...call, risk }).id };
    return await makePlan(jobs, planning, { caller, signal }).then(
      (job) => ({ job }),
      (error) => ({ approval: this.#askAboutCost(error, call).id }),
    );
  }

  /** Runs a stored call as it was shown. */
  runApproved(approval: Approval, signal: AbortSignal): Promise<ToolResult> {
    const { caller, tool, args, given, prepared, answeredBy, textTokens } = approval;
    const context = { caller, signal, toolbox: this, approver: answeredBy, textTokens };
    const run = async (): Promise<ToolResult> =>
      tool === PLANNING
        ? this.#planApproved(prepared as Planning, context)
        : this.#run(this.#catalogue.get(tool), prepared, context, false);
    const call = { caller, tool, args, given, prepared };
    return this.#asResult(
      run().catch((error) => waitingFor(this.#askAboutCost(error, call))),
      signal,
    );
  }

  /** Records an operator's yes, and the grant that comes with it. */
  approve(id: string, operator: string, grant: "task" | "always" = "task"): Approval {
    const approval = this.#parts.approvals.answer(id, "approved", operator);
    const { caller, risk } = approval;
    if (risk.kind === "interact") this.#parts.marks.mark(caller, grant, risk.site);
    if (risk.kind === "open") this.#parts.marks.mark(caller, "opened", risk.site);
    return approval;
  }

  /** Stores the call behind a question about its tokens. Any other error is thrown on. */
  #askAboutCost(error: unknown, call: Omit<StoredCall, "risk">): Approval {
    if (!(error instanceof CostlyTexts)) throw error;
    const question = questionAboutCost(error, this.#parts.locales.in(call.caller.conversation).language);
    return this.#parts.approvals.add({ ...call, risk: { kind: "ask", question }, textTokens: error.tokens });
  }

  /** A cell that can be read in several ways is for the person to settle, never the model. Programs get the error. */
  async #orAskAboutCell(
    running: Promise<ToolResult>,
    call: Pick<PendingQuestion, "caller" | "again" | "continues">,
  ): Promise<ToolResult> {
    try {
      return await running;
    } catch (error) {
      if (!(error instanceof AmbiguousCell && error.remembers) || /^(cli|mcp):/.test(call.caller.conversation))
        throw error;
      const { id } = this.#parts.questions.add({ ...error.question, ...call });
      const text = `Waiting for the person to answer: ${worded(error.question.text)} The plan will follow as a message.`;
      return { status: "waiting", text, cellQuestion: id };
    }
  }

  #withoutPointers({ conversation }: Caller, { name, pointerArgument }: Tool, given: unknown): Record<string, unknown> {
    const entries = Object.entries(parseInput(argumentsSchema, given ?? {}, name));
    const resolve = (value: unknown): unknown => this.#parts.datastore.resolve(conversation, value);
    return Object.fromEntries(entries.map(([key, value]) => [key, key === pointerArgument ? value : resolve(value)]));
  }

  async #run(tool: Tool, prepared: unknown, context: ToolContext, draft: boolean): Promise<ToolResult> {
    const { caller } = context;
    const output = await tool.run(prepared, context);
    if ("result" in output) return output.result;
    if ("job" in output) return this.#startOrAsk(caller, output.job, !draft && output.waived === true);
    return this.#present(caller, tool, output);
  }

  async #planApproved(planning: Planning, context: ToolContext): Promise<ToolResult> {
    const { caller } = context;
    const job = await makePlan(this.#parts.jobs, planning, context);
    if (job.dryRun)
      return { status: "done", text: `The dry run is ${job.id}: pincer jobs show ${job.id}`, job: job.id };
    return { ...(await this.#startOrAsk(caller, job, false)), job: job.id };
  }

  async #startOrAsk(caller: Caller, planned: Job, waived: boolean): Promise<ToolResult> {
    const { jobs, marks } = this.#parts;
    if (planned.site) marks.mark(caller, "read", planned.site);
    if (planned.state !== "planned" || decide({ kind: "write", waived }, marks.standing(caller)) !== "run") {
      return jobResult(this.#parts, caller.conversation, planned);
    }
    jobs.approve(planned.id, caller.person);
    // Not even /stop ends this wait: a write that has left must be reported.
    return jobResult(this.#parts, caller.conversation, await jobs.settled(planned.id, new AbortController().signal));
  }

  #present(caller: Caller, tool: Tool, output: Exclude<Output, { job: Job } | { result: ToolResult }>): ToolResult {
    const { text, said, value, data = value, image, files = [], table, read, secret } = output;
    if (read) this.#parts.marks.mark(caller, "read", read);
    for (const file of files) this.#parts.files.add(caller.conversation, file);
    const shown =
      value === undefined ? [] : [this.#parts.datastore.present(caller.conversation, tool.name, value, output.extent)];
    return {
      status: "done",
      text: [...(text ? [text] : []), ...shown].join("\n") || "Done.",
      said,
      data,
      image,
      files,
      table,
      secret,
    };
  }

  async #asResult(running: Promise<ToolResult>, signal: AbortSignal): Promise<ToolResult> {
    try {
      return await running;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof PincerError)) this.#parts.log.error({ err: error }, "A tool failed");
      const said =
        error instanceof InputError ? message("notice.nothingChanged", { why: error.text }) : textOfError(error);
      return { status: "error", text: worded(said), said };
    }
  }
}
