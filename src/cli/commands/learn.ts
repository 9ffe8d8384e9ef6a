import { once } from "node:events";
import type { Command } from "commander";
import { PincerError } from "../../errors.ts";
import { askAndRun } from "../follow.ts";
import { handler, type Session, YES } from "../session.ts";

const URL_HELP = "the site's admin page; without it, the tab in use";
const NAME = ["--name <name>", "what every id begins with; by default the site's name"] as const;

async function start(session: Session, address: string | undefined, then: string): Promise<[object, string]> {
  const { url, steps, link, whyNoLink } = await session.call("learn.start", {
    address,
    profile: session.options.profile,
  });
  const where = link
    ? `Open the tab with this link, which works once: ${link}`
    : whyNoLink
      ? `Only the pincer browser commands reach this tab. There is no link to it: ${whyNoLink}`
      : "Use the tab in your browser.";
  return [{ url, link }, [`Watching ${url}`, where, steps, `That edit is real. ${then}`].join("\n")];
}

async function finish(session: Session, name: string | undefined): Promise<void> {
  const { waitsFor } = await session.call("learn.finish", { name, profile: session.options.profile });
  if (!waitsFor || !("approval" in waitsFor)) throw new PincerError("The gateway made no drafts to approve.");
  const { data, text } = await askAndRun(session, waitsFor.approval);
  session.output.result(data, text);
}

/** Waits while the person shows an edit: until Enter, Done in the live view, Ctrl-C, or the end of the watch. */
async function untilShown(session: Session): Promise<string> {
  const over = new AbortController();
  const { signal } = over;
  try {
    return await Promise.race([
      session.call("learn.wait", {}, signal),
      once(process.stdin.resume(), "data", { signal }).then(() => "done"),
      once(process, "SIGINT", { signal }).then(() => "interrupted"),
    ]);
  } finally {
    over.abort();
    process.stdin.pause();
  }
}

async function learn(session: Session, address: string | undefined, { name }: { name?: string }): Promise<void> {
  const [, words] = await start(session, address, "Then press Enter here.");
  // Ctrl-C is listened for before the person is told to go ahead.
  const shown = untilShown(session);
  session.output.say(words);
  const ending = await shown;
  if (ending === "done") return finish(session, name);
  if (ending === "finished") return session.output.result(null, "Another command finished the watch.");
  if (ending === "interrupted") await session.call("learn.cancel", {});
  throw new PincerError(`The watch ${ending === "forgotten" ? "ran out" : "was stopped"}, and nothing was kept.`);
}

export function addLearnCommand(skills: Command): void {
  const group = skills
    .command("learn")
    .description("watch one edit on a site, and draft the skills and the recipe that make it in bulk")
    .argument("[url]", URL_HELP)
    .option(...NAME)
    .option(...YES)
    .action(handler(learn));
  group
    .command("start")
    .description("start watching, and return at once; the pincer browser commands use the watched tab")
    .argument("[url]", URL_HELP)
    .action(
      handler(async (session, address: string | undefined) =>
        session.output.result(...(await start(session, address, "Then run pincer skills learn finish."))),
      ),
    );
  const finishing: Command = group
    .command("finish")
    .description("stop watching, show the drafts, and save them on approval")
    .option(...NAME)
    .option(...YES)
    .action(handler((session) => finish(session, finishing.optsWithGlobals().name)));
  group
    .command("cancel")
    .description("stop watching, and keep nothing")
    .action(
      handler(async (session) => {
        await session.call("learn.cancel", {});
        session.output.result({ watching: false }, "No tab is being watched now.");
      }),
    );
}
