import { copyFileSync, existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureChrome } from "../browser/connection/index.ts";
import { approveAndWait, planOf, printJob } from "../cli/follow.ts";
import { Session } from "../cli/session.ts";
import { TerminalChat } from "../cli/terminal-chat.ts";
import { type Environment, homeOf } from "../config/home.ts";
import { loadSettings } from "../config/settings.ts";
import type { JobView } from "../gateway/api/jobs.ts";
import { type Gateway, startGateway } from "../gateway/index.ts";
import { scratchHome } from "../gateway/scratch.ts";
import { connectShop } from "./connect.ts";
import { allowedUsers } from "./operators.ts";
import { SHOP_LOGIN, startShop } from "./shop/index.ts";

const PRODUCTS = 200;
const EXAMPLE = "add 10 to the stock of every product tagged backpack and start their sale a week from today";

export async function runDemo({ env, options }: Session): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const session = new Session(options, demoEnvironment(env, cleanUp.use(scratchHome()).env));
  const { output } = session;
  await ensureChrome(loadSettings(session.env).browser, (text) => output.warn(text));

  const shop = cleanUp.adopt(startShop({ products: PRODUCTS }), (started) => started.stop());
  const gateway = cleanUp.adopt(await startGateway({ env: session.env }), (started) => started.stop());
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => void cleanUp.disposeAsync().then(() => process.exit()));

  output.say(
    `A sample shop with ${PRODUCTS} products runs at ${shop.url} (${SHOP_LOGIN.email}, ${SHOP_LOGIN.password}).`,
  );
  await connectShop(session, gateway.parts.browsers, shop.url);
  output.say(`Chrome is logged in. The recipe "start_sale" says: ${EXAMPLE}.\n`);

  const job = await report(
    session,
    await planOf(session, await session.call("jobs.plan", { recipe: "start_sale", inputs: { tag: "backpack" } })),
  );
  if (!job.wentWell && job.state !== "cancelled") session.fail();
  if (job.offers.includes("undo")) await offerUndo(session, job.id);
  await offerChat(session, gateway);
}

/** The user's model and bot, in a home, a browser and a port of the demo's own. */
function demoEnvironment(env: Environment, scratch: Environment): Environment {
  const { settings } = homeOf(env);
  if (existsSync(settings)) copyFileSync(settings, homeOf(scratch).settings);
  return { ...env, ...allowedUsers(env), ...scratch };
}

async function report(session: Session, planned: JobView): Promise<JobView> {
  const job = await approveAndWait(session, planned, { elsewhere: false });
  // The demo's home goes when it ends, and the picture should not.
  const screenshot = job.screenshot && join(mkdtempSync(join(tmpdir(), "pincer-")), "shop.png");
  if (job.screenshot && screenshot) copyFileSync(job.screenshot, screenshot);
  await printJob(session, { ...job, screenshot }, { hints: false });
  return job;
}

async function offerUndo(session: Session, id: string): Promise<void> {
  if (session.options.yes || session.output.json || !session.hasTerminal) {
    return session.output.say("Every such job can be undone. Run the demo without --yes to try Undo.");
  }
  if (await session.confirm("Undo it?"))
    await report(session, await planOf(session, await session.call("jobs.undo", { id })));
}

async function offerChat(session: Session, { parts, stopped }: Gateway): Promise<void> {
  const { output, env } = session;
  if (output.json) return;
  const bots = parts.platforms.map(({ name }) => name).join(" and ");
  if (bots) {
    const request = parts.agent.available ? EXAMPLE : "/run start_sale tag=backpack";
    output.say(`\nThe bot answers in ${bots} until you press Ctrl-C. Send it: ${request}`);
    output.say(`If it gives you a pairing code, run: PINCER_HOME=${env.PINCER_HOME} pincer pair CODE`);
  }
  if (parts.agent.available) {
    output.say('\nNow ask in your own words, such as "raise the price of every tent by 5%".');
    await new TerminalChat(session).converse();
  }
  if (bots && !(parts.agent.available && session.hasTerminal)) await stopped;
  if (!bots && !parts.agent.available) output.say("\nNext, pincer init connects a model and Telegram or Slack.");
}
