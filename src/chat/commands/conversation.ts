import { message, type Text, worded } from "../../messages/index.ts";
import { counted } from "../../tools/wording/index.ts";
import { closeOwn } from "../closing.ts";
import type { Context } from "../parts.ts";
import type { Command } from "./command.ts";

function stop({ queue, jobs, caller, task, locales }: Context): Text {
  const { conversation } = caller;
  const turns = queue.clear(conversation, task);
  const running = caller.role === "operator" ? jobs.list({ conversation, states: ["queued", "running"] }) : [];
  for (const { id } of running) jobs.pause(id);
  const { language } = locales.of(caller.person);
  const paused = running.map(({ id }) => worded(message("chat.jobPausing", { id }), language)).join("");
  return turns + running.length > 0 ? message("chat.stopped", { jobs: paused }) : message("chat.nothingRunning");
}

async function status({ agent, browsers, tabs, jobs, channels, outbox, caller }: Context): Promise<string> {
  const { conversation, profile, role } = caller;
  const { input, output, calls } = agent.usage(conversation);
  const browser = await browsers.status(profile);
  const open = (["running", "paused", "planned", "scheduled", "queued"] as const).flatMap((state) => {
    const count = jobs.list({ states: [state] }).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  const troubles = [...channels.values()].flatMap((channel) => {
    const state = channel.status();
    return state.ok ? [] : [`⚠️ ${channel.name}: ${state.problem}`];
  });
  const undelivered = outbox.undelivered();
  return [
    `Jobs: ${open.join(", ") || "none open"}`,
    `Browser: ${browser.connected ? "connected" : "starts at first use"} (${browser.mode}, profile ${profile})`,
    `Page: ${tabs.currentUrl(conversation, profile) ?? "none"}`,
    agent.available
      ? `Tokens: ${input} in, ${output} out, in ${counted(calls, "model call")}`
      : "Model: none is set up",
    `You: ${role} in ${conversation}`,
    ...troubles,
    ...(undelivered > 0 ? [`${counted(undelivered, "message")} not delivered yet`] : []),
  ].join("\n");
}

export const conversationCommands: Command[] = [
  { name: "status", description: "Jobs, browser and tokens used", run: status },
  { name: "stop", description: "Stop the current turn and pause this chat's job", run: stop },
  {
    name: "new",
    description: "Forget this conversation, and close its tabs and your open cards",
    waits: true,
    async run(context) {
      const { agent, tabs, marks, questions, caller } = context;
      const { conversation } = caller;
      closeOwn(context);
      await tabs.close(conversation);
      agent.reset(conversation);
      marks.forget(conversation);
      questions.forgetAnswers(conversation);
      return message("chat.newConversation");
    },
  },
];
