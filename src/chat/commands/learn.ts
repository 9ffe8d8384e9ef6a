import { WATCH_MINUTES } from "../../learn/learner.ts";
import { message } from "../../messages/index.ts";
import { hostOf, sayIn } from "../../tools/wording/index.ts";
import { sendPrivately } from "../login.ts";
import type { Button } from "../message.ts";
import type { WorkContext } from "../parts.ts";
import { type CallParts, callTool } from "../results.ts";
import { linkTo, watchTab } from "../watched-tab.ts";
import { addressIn, type Command } from "./command.ts";

type LearnParts = CallParts &
  Pick<
    WorkContext,
    "learner" | "tabs" | "guard" | "browsers" | "logins" | "marks" | "queue" | "channels" | "task" | "log"
  >;

async function start(context: LearnParts, address: string): Promise<undefined> {
  const { caller, signal, outbox, logins, learner, queue, marks, task } = context;
  const { conversation, person } = caller;
  marks.beginTask(caller, address);
  const watch = await watchTab(context, caller, { address, guarded: true, signal });
  const site = hostOf(watch.page.url());
  const onScreen = context.browsers.isOnScreen(watch.profile);
  const done = (): void => queue.add(conversation, person, { kind: "command", name: "learn", args: "done", files: [] });
  const link = onScreen
    ? undefined
    : await linkTo(logins, watch, caller, done).catch(async (error) => {
        await learner.cancel(person);
        throw error;
      });

  const say = sayIn(context.locales.of(person).language);
  const buttons: Button[] = [
    { id: "/learn done", label: say("watch.finish"), style: "primary" },
    { id: "/learn cancel", label: say("button.cancel") },
  ];
  const endings = {
    finished: say("watch.finished"),
    cancelled: say("watch.cancelled"),
    forgotten: say("chat.learnForgotten", { minutes: WATCH_MINUTES }),
  };
  const title = say("watch.title", { site });
  const lines = [onScreen ? say("watch.onScreen") : say("watch.byLink"), say("watch.how"), say("chat.learnFinish")];
  outbox.post(conversation, { kind: "card", card: { title, lines, buttons } }, `learn:${task}`);
  watch.ended
    .then((how) => outbox.post(conversation, { kind: "card", card: { title, lines: [endings[how]] } }, `learn:${task}`))
    .catch((error) => context.log.error({ err: error }, "The end of a watch could not be told"));
  if (!link) return;
  const words = `${say("watch.link", { site })}\n${link}`;
  await sendPrivately(context, async () => words, { expires: true });
}

async function finish(context: LearnParts, name: string): Promise<undefined> {
  await callTool(context, "learn_site", { action: "finish", name });
}

export const learnCommand: Command<LearnParts> = {
  name: "learn",
  usage: "[URL|done|cancel]",
  description: message("command.learn"),
  waits: true,
  operator: true,
  async run(context, args) {
    const [word = "", ...rest] = args.split(/\s+/);
    if (/^(done|finish)$/i.test(word)) return finish(context, rest.join(" "));
    if (!/^(cancel|stop)$/i.test(word)) return start(context, addressIn(args));
    const watching = context.learner.watchOf(context.caller.person);
    await context.learner.cancel(context.caller.person);
    return watching ? message("watch.stopped") : message("watch.none");
  },
};
