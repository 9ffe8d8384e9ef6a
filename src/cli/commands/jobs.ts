import { Argument, type Command, Option } from "commander";
import { finish, planOf, printJob, recipeRequest, runApproved, untilSettled, whilePlanning } from "../follow.ts";
import { collectPair, handler, numberFrom, type Session, YES } from "../session.ts";

export const INPUT = ["--input <name=value>", "an input of the recipe; for a table, a file", collectPair] as const;

const AT = ["--at <time>", "start then, such as 2027-02-13T08:00; with no offset, in your time zone"] as const;
const UNTIL = ["--until <time>", "put the old values back then"] as const;

interface Times {
  at?: string;
  until?: string;
}

interface RunOptions extends Times {
  input?: Record<string, string>;
  dryRun?: boolean;
  concurrency?: number;
}

async function run(session: Session, recipe: string, options: RunOptions): Promise<void> {
  const { input, dryRun, concurrency, at, until } = options;
  const request = await recipeRequest(session, recipe, input);
  const asked = { ...request, profile: session.options.profile, dryRun, concurrency, at, until };
  const job = await planOf(session, await whilePlanning(session, session.call("jobs.plan", asked)));
  await (dryRun ? printJob(session, job) : finish(session, job));
}

const isStoredCall = (id: string): boolean => id.startsWith("a");

async function list(session: Session, words: string[]): Promise<void> {
  const text = words.join(" ");
  if (text) return session.output.lines(await session.call("jobs.search", { text }), "No job matches.");
  for (const { id, title } of await session.call("approvals.list", {})) {
    session.output.say(`${id} · waits for approval · ${title}`);
  }
  session.output.lines(await session.call("jobs.list", {}), "There are no jobs yet.");
}

async function approve(session: Session, id: string): Promise<void> {
  if (!isStoredCall(id)) return finish(session, await session.call("jobs.approve", { id }));
  session.output.say((await session.call("approvals.get", { id })).text);
  const { status, text, job } = await runApproved(session, id);
  session.output.result({ id, status, text, job }, text);
}

async function show(
  session: Session,
  id: string,
  { csv, details }: { csv?: boolean; details?: boolean },
): Promise<void> {
  if (details) {
    const text = await session.call("jobs.details", { id });
    return session.output.result({ id, text }, text);
  }
  if (csv) {
    const table = await session.call("jobs.csv", { id });
    return session.output.json ? session.output.result(table) : void process.stdout.write(table);
  }
  if (!isStoredCall(id)) {
    const job = await session.call("jobs.get", { id });
    return printJob(session, { ...job, text: `${job.text}\n${await session.call("jobs.facts", { id })}` });
  }
  const approval = await session.call("approvals.get", { id });
  session.output.result(approval, `${approval.text}\n${approval.state}`);
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

async function undo(session: Session, id: string, { key, field }: { key?: string[]; field?: string[] }): Promise<void> {
  const planning = session.call("jobs.undo", { id, keys: key, fields: field });
  await finish(session, await planOf(session, await whilePlanning(session, planning)));
}

async function halt(session: Session, how: "pause" | "cancel", id: string): Promise<void> {
  if (how === "cancel" && isStoredCall(id)) {
    return session.output.result(await session.call("approvals.cancel", { id }), `Cancelled ${id}.`);
  }
  await printJob(session, await untilSettled(session, await session.call(`jobs.${how}`, { id })));
}

export function addJobCommands(program: Command): void {
  program
    .command("run")
    .description("plan a recipe, ask, and run it")
    .argument("<recipe>", "a saved recipe's id, or a file")
    .option(...INPUT)
    .addOption(new Option("--dry-run", "print the plan and stop").conflicts("yes"))
    .option(...YES)
    .option("--concurrency <n>", "rows at once", numberFrom(1))
    .option(...AT)
    .option(...UNTIL)
    .action(handler(run));

  const jobs = program.command("jobs").description("list, approve, pause, undo and retry jobs");
  const command = (name: string, description: string): Command =>
    jobs.command(name).description(description).argument("<id>");
  jobs
    .command("list")
    .description("list the jobs, newest first")
    .argument("[text...]", "only those with these words in their title, site, people, inputs or files")
    .action(handler(list));
  command("show", "print a job, or the card of a stored call")
    .option("--csv", "every row, as CSV")
    .option("--details", "its endpoints and its recipe")
    .action(handler(show));
  command("approve", "approve a plan or a stored call, and wait for its end")
    .option(...YES)
    .action(handler(approve));
  command("pause", "pause after the rows in flight").action(
    handler((session, id: string) => halt(session, "pause", id)),
  );
  command("cancel", "cancel what is not done yet").action(
    handler((session, id: string) => halt(session, "cancel", id)),
  );
  for (const [name, description] of [
    ["resume", "go on with a paused or interrupted job"],
    ["retry", "plan the skipped and failed rows afresh, and those that a cancelled job did not reach"],
  ] as const) {
    command(name, description)
      .option(...YES)
      .action(
        handler(async (session, id: string) =>
          finish(session, await planOf(session, await whilePlanning(session, session.call(`jobs.${name}`, { id })))),
        ),
      );
  }
  command("undo", "plan the reverse of the rows that were done")
    .option("--key <key>", "only this row; may be repeated", collect)
    .option("--field <field>", "only this field; may be repeated", collect)
    .option(...YES)
    .action(handler(undo));
  command("move", "give a timed change another start or end")
    .option(...AT)
    .option(...UNTIL)
    .action(
      handler(async (session, id: string, { at, until }: Times) =>
        printJob(session, await session.call("jobs.move", { id, at, until })),
      ),
    );
  command("end", "end a timed change now, and wait for its old values to be back")
    .option(...YES)
    .action(handler(async (session, id: string) => finish(session, await session.call("jobs.end", { id }))));
  command("keep", "call off the end of a timed change").action(
    handler(async (session, id: string) => printJob(session, await session.call("jobs.keep", { id }))),
  );
  command("settle", "say what became of an unknown row, after looking at the site")
    .argument("<key>")
    .addArgument(new Argument("<state>").choices(["done", "failed"]))
    .action(
      handler(async (session, id: string, key: string, state: "done" | "failed") =>
        printJob(session, await session.call("jobs.settle", { id, key, state })),
      ),
    );
}
