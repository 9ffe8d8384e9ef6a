import { z } from "zod";
import { InputError } from "../../errors.ts";
import { hasTexts, isAlert, type Limits } from "../../jobs/index.ts";
import { timingIn, type Unattended } from "../../jobs/schedules/index.ts";
import { message, worded } from "../../messages/index.ts";
import { riskOf as riskOfSkill } from "../../skills/index.ts";
import type { ToolParts } from "../parts.ts";
import type { Question, Risk } from "../policy.ts";
import { defineTool, type Output, type Tool, type ToolContext } from "../tool.ts";
import {
  describeOutcome,
  describePlan,
  FieldWords,
  limitsLine,
  recipeFields,
  type Say,
  sayIn,
  selectionLines,
  unattendedLine,
} from "../wording/index.ts";
import { bundleFor, checkWhole, guardedReads, inputsArgument, recipeArgument, recipeOf } from "./plan-batch.ts";

type AutomateParts = Pick<
  ToolParts,
  "schedules" | "hooks" | "jobs" | "library" | "tabs" | "datastore" | "locales" | "publicUrl"
>;

const input = z.object({
  action: z.enum(["schedule", "hook", "list", "pause", "resume", "remove"]),
  id: z.string().optional(),
  cron: z.string().optional().describe("Five fields in the local zone, or an ISO time for one run"),
  recipe: recipeArgument.optional(),
  inputs: inputsArgument,
  prompt: z.string().optional().describe("Instead of a recipe"),
  maxRows: z.int().optional().describe("Only if the person wants runs without asking"),
  maxChange: z.number().optional(),
  quiet: z.boolean().optional(),
});

type Addition = { spec: Omit<Unattended, "auto">; limits?: Limits } & (
  | { action: "schedule"; cron: string; timezone?: string }
  | { action: "hook" }
);
type Call = Addition | { action: "list" } | { action: "pause" | "resume" | "remove"; id: string };

export function automate(parts: AutomateParts): Tool {
  return defineTool({
    name: "automate",
    description:
      "Run a recipe or a prompt on a schedule or from a webhook, or manage those. Adding asks for approval. For an alert give a recipe with only resource and where, not a prompt: it reports just when rows match.",
    input,
    prepare: (args, context) => prepare(parts, args, context),
    risk: (call, context) => riskOf(parts, call, context),
    run: (call, context) => run(parts, call, context),
  });
}

function prepare(
  parts: AutomateParts,
  args: z.output<typeof input>,
  { caller, given }: ToolContext & { given: unknown },
): Call {
  const { action, id, cron, recipe, inputs = {}, prompt, maxRows, maxChange, quiet } = args;
  if (action === "list") return { action };
  if (action !== "schedule" && action !== "hook") {
    if (!id) throw new InputError("automate: id: is required");
    return { action, id };
  }
  if ((recipe === undefined) === (prompt === undefined)) throw new InputError("automate: give either recipe or prompt");
  checkWhole(parts, caller, given);
  const work = recipe
    ? { bundle: bundleFor(parts, caller, recipeOf(parts, recipe, given)), inputs }
    : { prompt: prompt ?? "" };
  const spec = { work, conversation: caller.conversation, asker: caller.person, profile: caller.profile, quiet };
  const limits = maxRows === undefined ? undefined : { maxRows, maxChange };
  if (action === "hook") return { action, spec, limits };
  if (!cron) throw new InputError("automate: cron: is required");
  return { action, spec, limits, cron, timezone: parts.locales.of(caller.person).timezone };
}

function approvedBy(approver: string, { spec, limits }: Addition): Unattended {
  return { ...spec, auto: limits && { approver, limits } };
}

async function riskOf(parts: AutomateParts, call: Call, context: ToolContext): Promise<Risk> {
  if ("spec" in call) return { kind: "ask", question: await describeAddition(parts, call, context) };
  if (call.action === "list") return { kind: "none" };
  if (call.action === "pause") return { kind: "operator" };
  const item = [...parts.schedules.list(), ...parts.hooks.list()].find(({ id }) => id === call.id);
  if (!item) throw new InputError(`There is no schedule or hook "${call.id}". List them to see their ids.`);
  const { language, timezone } = parts.locales.in(context.caller.conversation);
  const title = sayIn(language)("automate.change", { action: call.action, id: call.id });
  return {
    kind: "ask",
    question: { title, level: "moderate", lines: [unattendedLine(item, timezone, false, language)] },
  };
}

async function describeAddition(
  parts: AutomateParts,
  call: Addition,
  { caller, signal }: ToolContext,
): Promise<Question> {
  const { schedules, hooks, jobs } = parts;
  const spec = approvedBy(caller.person, call);
  const { work } = spec;
  const { language } = parts.locales.in(caller.conversation);
  const say = sayIn(language);
  const fields =
    "prompt" in work
      ? [{ name: say("automate.prompt"), value: work.prompt }]
      : recipeFields(work.bundle, work.inputs, language, call.action === "hook" ? "sender" : undefined);
  const alerts = "bundle" in work && isAlert(work.bundle);
  const writesTexts = "bundle" in work && hasTexts(work.bundle.recipe);
  const limits = alerts ? say("alert.terms") : limitsLine(call.limits, language);
  const terms = [
    say("automate.terms", { limits, quiet: `${spec.quiet && !alerts}` }),
    ...(writesTexts ? [say("texts.eachRun")] : []),
  ];
  if (call.action === "hook") {
    hooks.check(spec);
    return { title: say("automate.hook"), level: "moderate", lines: [...terms, ...callLines(work, say)], fields };
  }
  const { words, timezone, nextInWords } = timingIn(
    schedules.describe({ ...spec, cron: call.cron, timezone: call.timezone }),
    language,
  );
  const title = say("automate.schedule", { words, timezone });
  const lines = [say("automate.nextRuns", { times: nextInWords.join("; ") }), ...terms];
  // A dry run would make the reads that need approval, or spend tokens on texts that nobody uses.
  if ("prompt" in work || writesTexts || guardedReads(work.bundle).length > 0) {
    return { title, level: "moderate", lines: [...lines, ...callLines(work, say)], fields };
  }
  const job = await jobs.plan({ ...spec, ...work, dryRun: true }, signal);
  const preview = jobs.preview(job.id, language);
  const dry = alerts
    ? { ...describeOutcome(jobs.get(job.id, language), jobs, language), level: "safe" }
    : describePlan(job, preview, say("automate.theDryRun"), language);
  const dryRun = say("automate.dryRun", { title: dry.title });
  const level = dry.level === "dangerous" ? "dangerous" : "moderate";
  // The recipe's own fields say which rows it takes, and in full.
  const selection = selectionLines(job, preview, new FieldWords(job, language));
  const outcome = (dry.lines ?? []).filter((line) => !selection.includes(line));
  return { ...dry, title, level, lines: [...lines, dryRun, ...outcome], fields };
}

/** The endpoints of a recipe. With no dry run, only they say which site is read and written. */
function callLines(work: Unattended["work"], say: Say): string[] {
  const skills = "bundle" in work ? work.bundle.skills : [];
  return skills.map(
    (skill) =>
      `${skill.api.method} ${skill.api.baseUrl}${skill.api.path} · ${say("details.risk", { risk: riskOfSkill(skill) })}`,
  );
}

function run(
  { schedules, hooks, locales, publicUrl }: AutomateParts,
  call: Call,
  { approver = "", caller }: ToolContext,
): Output {
  const { language, timezone } = locales.of(caller.person);
  const line = (item: Parameters<typeof unattendedLine>[0]): string => unattendedLine(item, timezone);
  const told = (item: Parameters<typeof unattendedLine>[0]): Output => ({
    text: line(item),
    said: unattendedLine(item, timezone, false, language),
  });
  switch (call.action) {
    case "list":
      return { text: [...schedules.list(), ...hooks.list()].map(line).join("\n") || "There are none." };
    case "schedule":
      return told(schedules.add({ ...approvedBy(approver, call), cron: call.cron, timezone: call.timezone }));
    case "hook": {
      const hook = hooks.add(approvedBy(approver, call));
      return {
        text: worded(message("automate.secretSent", { hook: line(hook) })),
        said: message("automate.secretSent", { hook: unattendedLine(hook, timezone, false, language) }),
        secret: message("automate.secret", { id: hook.id, url: publicUrl() + hook.path, secret: hook.secret }),
      };
    }
    case "pause":
    case "resume":
      return told((call.id.startsWith("h") ? hooks : schedules)[call.action](call.id));
    case "remove":
      (call.id.startsWith("h") ? hooks : schedules).remove(call.id);
      return { text: `Removed ${call.id}.`, said: message("automate.removed", { id: call.id }) };
  }
}
