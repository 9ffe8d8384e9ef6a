import type { Command } from "commander";
import { InputError } from "../../errors.ts";
import type { InputOf } from "../../gateway/client.ts";
import { recipeRequest } from "../follow.ts";
import { handler, numberFrom, type Session, YES } from "../session.ts";
import { INPUT } from "./jobs.ts";
import { addRemove } from "./remove.ts";

interface AddOptions {
  input?: Record<string, string>;
  prompt?: string;
  auto?: boolean;
  maxRows?: number;
  maxChange?: number;
  chat?: string;
  quiet?: boolean;
}

const HOOK_VERBS = { pause: "accept deliveries, and hold them", resume: "run what was held, and go on" };

function addCreateCommand(group: Command, description: string): Command {
  return group
    .command("add")
    .description(description)
    .argument("[recipe]", "a saved recipe's id, or a file")
    .option(...INPUT)
    .option("--prompt <text>", "ask the model this, instead of running a recipe")
    .option("--auto", "run without asking, within the limits")
    .option("--max-rows <n>", "with --auto: ask when more rows would change", numberFrom(1))
    .option("--max-change <n>", "with --auto: ask when a value would move further", numberFrom(0))
    .option("--chat <conversation>", "where cards and reports go, such as telegram:12345 (default: the console)")
    .option("--quiet", "report only changes and trouble")
    .option(...YES);
}

async function requestOf(
  session: Session,
  recipe: string | undefined,
  options: AddOptions,
): Promise<InputOf<"hooks.add">> {
  const { input, prompt, auto, maxRows, maxChange, chat, quiet } = options;
  if (auto && maxRows === undefined) throw new InputError("--auto needs a limit. Add --max-rows N.");
  if (!auto && (maxRows ?? maxChange) !== undefined)
    throw new InputError("--max-rows and --max-change go with --auto.");
  const work = recipe === undefined ? {} : await recipeRequest(session, recipe, input);
  const limits = maxRows === undefined ? undefined : { maxRows, maxChange };
  return { ...work, prompt, limits, chat, quiet, profile: session.options.profile };
}

async function remindOfServe(session: Session): Promise<void> {
  if ((await session.client()).address.passive) session.output.warn("It works while pincer serve runs.");
}

function addCommonCommands(group: Command, kind: "schedules" | "hooks"): void {
  group
    .command("list")
    .description(`list the ${kind}, with how each last ran`)
    .action(
      handler(async (session) => session.output.lines(await session.call(`${kind}.list`, {}), `There are no ${kind}.`)),
    );
  for (const verb of ["pause", "resume"] as const) {
    group
      .command(`${verb} <id>`)
      .description(kind === "schedules" ? `${verb} a schedule` : HOOK_VERBS[verb])
      .action(
        handler(async (session, id: string) => {
          const { json, line } = await session.call(`${kind}.${verb}`, { id });
          session.output.result(json, line);
        }),
      );
  }
  addRemove(group, kind);
}

export function addUnattendedCommands(program: Command): void {
  const schedules = program.command("schedules").description("run recipes at set times");
  addCommonCommands(schedules, "schedules");
  addCreateCommand(schedules, "schedule a fixed copy of a recipe and its skills")
    .requiredOption("--cron <when>", "a cron expression, or an ISO time for one run")
    .option("--timezone <zone>", "the zone of that time (default: PINCER_TIMEZONE)")
    .action(
      handler(
        async (session, recipe: string | undefined, options: AddOptions & { cron: string; timezone?: string }) => {
          const { cron, timezone } = options;
          const { json, line } = await session.call("schedules.add", {
            ...(await requestOf(session, recipe, options)),
            cron,
            timezone,
          });
          session.output.result(json, `${line}\nNext runs: ${json.nextInWords.join("; ")}`);
          await remindOfServe(session);
        },
      ),
    );

  const hooks = program.command("hooks").description("run recipes from webhooks");
  addCommonCommands(hooks, "hooks");
  addCreateCommand(hooks, "make a webhook for a fixed copy of a recipe and its skills")
    .option("--map <expression>", "JSONata from the sender's payload to the inputs")
    .option("--secret <secret>", "the sender's own secret, where it picks one")
    .action(
      handler(async (session, recipe: string | undefined, options: AddOptions & { map?: string; secret?: string }) => {
        const { map, secret } = options;
        const { json, line } = await session.call("hooks.add", {
          ...(await requestOf(session, recipe, options)),
          map,
          secret,
        });
        session.output.result(json, `${line}\nURL: ${json.url}\nSecret, shown only now: ${json.secret}`);
        await remindOfServe(session);
      }),
    );
}
