import { statSync } from "node:fs";
import { PincerError } from "../errors.ts";
import type { JobView, Planned } from "../gateway/api/jobs.ts";
import type { InputOf, ResultOf } from "../gateway/client.ts";
import { type Code, type Language, message, worded } from "../messages/index.ts";
import { type Session, upload } from "./session.ts";

const hint = (code: Code, { id, language }: JobView): string => worded(message(code, { id }), language);

const timedHints = ({ id, offers, language }: JobView): string[] =>
  (["move", "end", "keep"] as const)
    .filter((offer) => offers.includes(offer))
    .map((offer) => worded(message("timed.hint", { id, offer }), language));

const whereToLook = (job: JobView): string => `${hint("cli.everyRow", job)}\n${hint("cli.details", job)}`;

/** Shows a card, and gives the answer: nothing where nobody is there to give one. */
async function ask(session: Session, card: string, id?: string, language?: Language): Promise<boolean | undefined> {
  session.output.say(card);
  if (session.options.yes) return true;
  if (session.hasTerminal) return session.confirm(worded(message("cli.approve"), language));
  session.output.warn(worded(id ? message("cli.notSent", { id }) : message("cli.notSentHere"), language));
  return undefined;
}

export async function untilSettled(session: Session, started: JobView): Promise<JobView> {
  let job = started;
  while (!job.settled) {
    session.output.progress(job.progress);
    job = await session.call("jobs.watch", { id: job.id });
  }
  return job;
}

/**
 * Takes a job from its plan to its end, or as far as the person lets it go. `elsewhere`: another command can approve
 * it.
 */
export async function approveAndWait(session: Session, job: JobView, { elsewhere = true } = {}): Promise<JobView> {
  const { id, text, language } = job;
  if (job.state !== "planned") return untilSettled(session, job);
  const approved = await ask(
    session,
    elsewhere ? `${text}\n${whereToLook(job)}` : text,
    elsewhere ? id : undefined,
    language,
  );
  if (approved === undefined) return { ...job, text: "" };
  return untilSettled(session, await session.call(approved ? "jobs.approve" : "jobs.cancel", { id }));
}

export async function printJob(session: Session, job: JobView, { hints = true } = {}): Promise<void> {
  const { id, text, state, screenshot, offers } = job;
  const showsRows = job.onlyReads && !session.output.json;
  const lines = [
    showsRows && JSON.stringify(await session.call("jobs.result", { id }), null, 2),
    text,
    screenshot && `Screenshot: ${screenshot}`,
    hints && state === "planned" && whereToLook(job),
    hints && offers.includes("resume") && hint("cli.resume", job),
    hints && offers.includes("undo") && hint("cli.undo", job),
    hints && offers.includes("retry") && hint("cli.retry", job),
    ...(hints ? timedHints(job) : []),
  ];
  const json = session.output.json ? await session.call("jobs.json", { id }) : undefined;
  if (json || text) session.output.result(json, lines.filter(Boolean).join("\n"));
}

/** Pauses the job at Ctrl-C. Otherwise the gateway would go on writing after the command has gone. */
function pauseOnInterrupt(session: Session, id: string): Disposable {
  const pause = (): void => {
    session.output.warn(`\nPausing ${id} after its rows in flight.`);
    // A job that has just ended cannot be paused, and its report follows anyway.
    session.call("jobs.pause", { id }).catch(() => {});
  };
  process.once("SIGINT", pause);
  return { [Symbol.dispose]: () => void process.off("SIGINT", pause) };
}

/** Asks about a plan, waits for its job, prints the outcome and sets the exit status. */
export async function finish(session: Session, job: JobView): Promise<void> {
  using _ = pauseOnInterrupt(session, job.id);
  const ended = await approveAndWait(session, job);
  await printJob(session, ended);
  if (ended.isTimed && (await session.client()).address.passive) session.output.warn(hint("timed.needsServe", ended));
  if (!ended.wentWell) session.fail();
}

type ToolResult = ResultOf<"skills.call">;

export async function runApproved(session: Session, id: string): Promise<ToolResult> {
  const { result } = await session.call("approvals.approve", { id });
  if (result?.status === "error") throw new PincerError(result.text);
  return result ?? { status: "waiting", text: `${id} is approved, and runs at the next pincer serve.` };
}

export async function askAndRun(session: Session, id: string): Promise<ToolResult> {
  const approved = await ask(session, (await session.call("approvals.get", { id })).text, id);
  if (approved) return runApproved(session, id);
  if (approved === false) await session.call("approvals.cancel", { id });
  throw new PincerError(`${id} was not approved.`);
}

/** Shows at a terminal how far a long plan has come. */
export async function whilePlanning<T>(session: Session, planning: Promise<T>): Promise<T> {
  const ended = new AbortController();
  const follow = async (): Promise<void> => {
    while (process.stderr.isTTY && !ended.signal.aborted) {
      const progress = await session.call("jobs.planning", {}, ended.signal);
      if (progress && !ended.signal.aborted) session.output.progress(progress);
    }
  };
  // The plan's own call reports a gateway that has gone.
  follow().catch(() => {});
  return await planning.finally(() => ended.abort());
}

/** Gives the plan, after asking about its reads or the cost of its texts where they need approval. */
export async function planOf(session: Session, planned: Planned): Promise<JobView> {
  if (!("approval" in planned)) return planned;
  const { job, text, waitsFor } = await whilePlanning(session, askAndRun(session, planned.approval));
  if (waitsFor && "approval" in waitsFor) return await planOf(session, waitsFor);
  if (!job) throw new PincerError(text);
  return session.call("jobs.get", { id: job });
}

/** A recipe by its id or file, with its inputs. The value of a table input is a file. */
export async function recipeRequest(
  session: Session,
  idOrFile: string,
  given: Record<string, string> = {},
): Promise<Pick<InputOf<"jobs.plan">, "recipe" | "inputs" | "tables">> {
  const isFile = /[./\\]/.test(idOrFile) || statSync(idOrFile, { throwIfNoEntry: false })?.isFile();
  const recipe = isFile ? upload(idOrFile) : idOrFile;
  const tableNames = Object.keys(given).length > 0 ? await session.call("recipes.tables", { recipe }) : [];
  const entries = Object.entries(given);
  const tables = entries.filter(([name]) => tableNames.includes(name)).map(([name, path]) => [name, upload(path)]);
  const inputs = entries.filter(([name]) => !tableNames.includes(name));
  return { recipe, inputs: Object.fromEntries(inputs), tables: Object.fromEntries(tables) };
}
