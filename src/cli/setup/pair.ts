import type { Person } from "../../chat/people.ts";
import { SECOND } from "../../clock.ts";
import { type Environment, homeOf } from "../../config/home.ts";
import { InputError, PincerError } from "../../errors.ts";
import type { Finding } from "../../gateway/checks.ts";
import { connect, untilStopped } from "../../gateway/connect.ts";
import type { Gateway } from "../../gateway/index.ts";
import type { Prompter } from "./prompter.ts";

const LATER = "To be let in later: start pincer serve, write to the bot, and run pincer pair CODE.";
const WELCOME_WAIT = 5 * SECOND;

/** Lets the first person in. Where no gateway serves, one runs meanwhile, so that the bot can give them their code. */
export async function pairFirstUser(
  env: Environment,
  bots: readonly Finding[],
  prompter: Prompter,
): Promise<Person | undefined> {
  await using cleanUp = new AsyncDisposableStack();
  try {
    const client = await connect(env);
    if ((await client.call("people.list", {})).length > 0) return undefined;
    if (prompter.ended) return void prompter.tell(LATER);
    if (client.address.passive) {
      if (!(await client.call("gateway.stop", { onlyIfIdle: true })).stopping) return void prompter.tell(LATER);
      await untilStopped(homeOf(env));
      const { startGateway } = await import("../../gateway/index.ts");
      cleanUp.adopt(await startGateway({ env: { ...env, PINCER_LOG_LEVEL: "silent" } }), stopAfterWelcome);
    }
  } catch (error) {
    if (!(error instanceof PincerError)) throw error;
    return void prompter.tell(`${error.message}\n${LATER}`, "warning");
  }
  const where = bots.map(({ id, text }) => (id === "telegram" ? `${text} on Telegram` : "the app in Slack"));
  prompter.tell(`Send any direct message to ${where.join(" or ")}. The answer holds your pairing code.`);
  return await askForCode(env, prompter);
}

async function askForCode(env: Environment, prompter: Prompter): Promise<Person | undefined> {
  for (;;) {
    const code = (await prompter.ask("Pairing code (Enter to pair later)")).split(/\s+/).at(-1);
    if (!code) return void prompter.tell(LATER);
    try {
      const person = await (await connect(env)).call("people.pair", { code, role: "operator" });
      prompter.tell(`Paired ${person.name} (${person.id}) as operator.`, "ok");
      return person;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      prompter.tell(error.message, "failed");
    }
  }
}

async function stopAfterWelcome({ parts: { chat, clock }, stop }: Gateway): Promise<void> {
  const deadline = clock.now() + WELCOME_WAIT;
  while (chat.outbox.waitingConversations().length > 0 && clock.now() < deadline) await clock.sleep(50);
  await stop();
}
