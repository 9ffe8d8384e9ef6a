import { message, type Text, worded } from "../../messages/index.ts";
import { sayIn } from "../../tools/wording/index.ts";
import { closeOwn } from "../closing.ts";
import type { WorkContext } from "../parts.ts";
import type { Command } from "./command.ts";

type StatusParts = Pick<
  WorkContext,
  "agent" | "browsers" | "tabs" | "jobs" | "channels" | "outbox" | "caller" | "locales"
>;
type StopParts = Pick<WorkContext, "queue" | "jobs" | "caller" | "task" | "locales">;
type ResetParts = Pick<
  WorkContext,
  "agent" | "tabs" | "marks" | "questions" | "jobs" | "approvals" | "cards" | "caller"
>;

function stop({ queue, jobs, caller, task, locales }: StopParts): Text {
  const { conversation } = caller;
  const turns = queue.clear(conversation, task);
  const running = caller.role === "operator" ? jobs.list({ conversation, states: ["queued", "running"] }) : [];
  for (const { id } of running) jobs.pause(id);
  const { language } = locales.of(caller.person);
  const paused = running.map(({ id }) => worded(message("chat.jobPausing", { id }), language)).join("");
  return turns + running.length > 0 ? message("chat.stopped", { jobs: paused }) : message("chat.nothingRunning");
}

async function status({
  agent,
  browsers,
  tabs,
  jobs,
  channels,
  outbox,
  caller,
  locales,
}: StatusParts): Promise<string> {
  const say = sayIn(locales.of(caller.person).language);
  const { conversation, profile, role } = caller;
  const { input, output, calls } = agent.usage(conversation);
  const browser = await browsers.status(profile);
  const open = (["running", "paused", "planned", "scheduled", "queued"] as const).flatMap((state) => {
    const count = jobs.list({ states: [state] }).length;
    return count > 0 ? [say("status.count", { count, state })] : [];
  });
  const troubles = [...channels.values()].flatMap((channel) => {
    const state = channel.status();
    return state.ok ? [] : [`⚠️ ${channel.name}: ${state.problem}`];
  });
  const undelivered = outbox.undelivered();
  const url = tabs.currentUrl(conversation, profile);
  return [
    open.length > 0 ? say("status.jobs", { counts: open.join(say("list.comma")) }) : say("status.noJobs"),
    say("status.browser", { connected: browser.connected, mode: browser.mode, profile }),
    url ? say("status.page", { url }) : say("status.noPage"),
    agent.available ? say("status.tokens", { input, output, calls }) : say("status.noModel"),
    say("status.you", { role, conversation }),
    ...troubles,
    ...(undelivered > 0 ? [say("status.undelivered", { count: undelivered })] : []),
  ].join("\n");
}

async function reset(context: ResetParts): Promise<Text> {
  const { agent, tabs, marks, questions, caller } = context;
  const { conversation } = caller;
  closeOwn(context);
  await tabs.close(conversation);
  agent.reset(conversation);
  marks.forget(conversation);
  questions.forgetAnswers(conversation);
  return message("chat.newConversation");
}

export const conversationCommands: Command<StatusParts & StopParts & ResetParts>[] = [
  { name: "status", description: message("command.status"), run: status },
  { name: "stop", description: message("command.stop"), run: stop },
  { name: "new", description: message("command.new"), waits: true, run: reset },
];
