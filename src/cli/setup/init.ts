import { createHome, type Environment, homeOf } from "../../config/home.ts";
import { loadSettings, type Settings } from "../../config/settings.ts";
import { VARIABLES } from "../../config/variables.ts";
import { InputError } from "../../errors.ts";
import { changedSettings } from "../../gateway/address.ts";
import type { Finding } from "../../gateway/checks.ts";
import { findGateway } from "../../gateway/connect.ts";
import type { Session } from "../session.ts";
import { pairFirstUser } from "./pair.ts";
import { linePrompter, type Prompter, terminalPrompter } from "./prompter.ts";
import { save, savedValue } from "./saved.ts";
import { type Answers, STEPS, type Step, type Variable } from "./steps.ts";

const REMOVE = "-";

export async function init(session: Session): Promise<void> {
  const { env, output } = session;
  const home = homeOf(env);
  loadSettings(env);
  createHome(home);
  using prompter = session.hasTerminal ? await terminalPrompter() : linePrompter(output);
  prompter.tell(`Every answer is optional, and is checked before it is saved. "${REMOVE}" removes a saved one.`);

  const checks: Finding[] = [];
  const saved: Variable[] = [];
  for (const step of STEPS) {
    const outcome = await runStep(step, env, prompter);
    checks.push(...outcome.checks);
    saved.push(...outcome.saved);
  }

  const gateway = await findGateway(home);
  const serving = gateway?.address.passive === false ? gateway : undefined;
  const outdated = serving !== undefined && changedSettings(serving.address, env).includes("pincer.json");
  const bots = checks.filter(({ id, state }) => ["telegram", "slack"].includes(id) && state === "ok");
  const paired = bots.length > 0 && !outdated ? await pairFirstUser(env, bots, prompter) : undefined;

  const failed = checks.filter(({ state }) => state === "failed").map(({ id }) => id);
  const lines = [
    saved.length > 0 ? `Saved in ${home.settings}, which only you can read.` : "No setting was changed.",
    failed.length > 0 && `Not working: ${failed.join(", ")}. Run pincer init again to mend that.`,
    outdated && "The gateway still runs on the old settings. Run pincer stop, then pincer serve.",
    !serving && `Next: pincer ${bots.length > 0 ? "serve" : "chat, or pincer demo"}`,
  ];
  output.result(
    { ok: failed.length === 0, path: home.settings, saved, checks, paired },
    lines.filter(Boolean).join("\n"),
  );
  if (failed.length > 0) session.fail();
}

async function runStep(
  step: Step,
  env: Environment,
  prompter: Prompter,
): Promise<{ checks: Finding[]; saved: Variable[] }> {
  const variables = [...step.questions.map(({ variable }) => variable), ...(step.companions ?? [])];
  const home = homeOf(env);
  let answers: Answers = Object.fromEntries(
    variables.map((name) => [name, env[name]?.trim() || savedValue(home, name)]),
  );
  for (;;) {
    answers = await askAll(step, answers, prompter);
    const { checks, valid } = await prompter.during("Checking…", check(step, env, answers));
    for (const { id, state, text } of checks) if (state !== "unset") prompter.tell(`${id}: ${text}`, state);
    const choice = checks.some(({ state }) => state === "failed") ? await prompter.afterFailure(valid) : "save";
    if (choice === "again") continue;
    if (choice === "skip") return { checks, saved: [] };
    const overridden = variables.filter((name) => env[name]?.trim() && env[name].trim() !== answers[name]);
    for (const name of overridden) prompter.tell(`${name} in the environment overrides this. Unset it.`, "warning");
    const asked = step.questions.map(({ variable }) => variable);
    return { checks, saved: save(home, asked.some((name) => answers[name]) ? variables : asked, answers) };
  }
}

/**
 * Asks a step's questions. An empty answer keeps the `earlier` one, so a second try sends no key to the default server.
 */
async function askAll({ questions }: Step, earlier: Answers, prompter: Prompter): Promise<Answers> {
  const answers = { ...earlier };
  for (const { variable, text, empty, secret, belongsTo, when } of questions) {
    if (belongsTo && answers[belongsTo] !== earlier[belongsTo]) answers[variable] = undefined;
    if (when && !when(answers)) continue;
    const kept = answers[variable];
    const hint = kept ? `keeps ${secret ? "the one that is set" : kept}` : `for ${empty}`;
    const typed = await prompter.ask(`${text} (Enter ${hint})`, secret);
    answers[variable] = typed === REMOVE ? undefined : typed || kept;
  }
  return answers;
}

async function check(step: Step, env: Environment, answers: Answers): Promise<{ checks: Finding[]; valid: boolean }> {
  let settings: Settings;
  try {
    settings = loadSettings({ ...env, ...answers });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const text = error.message.replace(/^(\S+: )+/, "That ");
    return { checks: [{ id: step.id, state: "failed", text }], valid: false };
  }
  // A removed value is still in the file.
  for (const { variable } of step.questions.filter(({ variable }) => !answers[variable])) {
    const [section = "", key] = VARIABLES[variable].split(".");
    if (key) Reflect.deleteProperty(Reflect.get(settings, section), key);
  }
  return { checks: await step.check(settings), valid: true };
}
