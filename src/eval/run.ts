import { writeFileSync } from "node:fs";
import { hasModel } from "../agent/index.ts";
import { ensureChrome } from "../browser/connection/index.ts";
import { Session } from "../cli/session.ts";
import { DAY } from "../clock.ts";
import { type Environment, homeOf } from "../config/home.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { VARIABLES } from "../config/variables.ts";
import { connectShop } from "../demo/connect.ts";
import { SHOP_LOGIN, startShop } from "../demo/shop/index.ts";
import { InputError, PincerError } from "../errors.ts";
import { startGateway } from "../gateway/index.ts";
import { scratchHome } from "../gateway/scratch.ts";
import { localTime } from "./outcome.ts";
import { reportOf, reportText } from "./report.ts";
import { SHOP_SIZE } from "./request.ts";
import { allRequests } from "./requests/index.ts";
import { tryRequest, type Verdict } from "./trial.ts";

export interface EvalOptions {
  only?: string[];
  concurrency: number;
}

/** A server that has answered nothing after this many requests is set up wrongly, and has no score. */
const MOST_UNANSWERED = 3;

export async function runEval({ env, options, output }: Session, { only, concurrency }: EvalOptions): Promise<void> {
  const settings = loadSettings(env);
  if (!hasModel(settings.model)) {
    throw new InputError("There is no model to try. Run pincer init, or set OPENAI_API_KEY or OPENAI_BASE_URL.");
  }
  const chosen = (): ReturnType<typeof allRequests> => requestsToday(settings.timezone, only);
  const total = chosen().length;

  await using cleanUp = new AsyncDisposableStack();
  const session = new Session(options, isolated(env, settings, cleanUp.use(scratchHome()).env));
  await ensureChrome(loadSettings(session.env).browser, (text) => output.warn(text));
  const shop = cleanUp.adopt(startShop({ products: SHOP_SIZE, around: refuseWrites }), (started) => started.stop());
  const { parts } = cleanUp.adopt(await startGateway({ env: session.env }), (started) => started.stop());
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => void cleanUp.disposeAsync().then(() => process.exit(1)));
  }
  await connectShop(session, parts.browsers, shop.url);

  const verdicts: Verdict[] = [];
  const ended = (): Verdict[] => verdicts.filter(Boolean);
  const isHopeless = (): boolean =>
    ended().length >= Math.min(total, MOST_UNANSWERED) && ended().every(({ tokens }) => tokens.calls === 0);
  let next = 0;
  const work = async (): Promise<void> => {
    // The list is made afresh, as "tomorrow" moves in a run that passes midnight.
    for (let asked = chosen()[next]; asked && !isHopeless(); asked = chosen()[next]) {
      output.progress(`Request ${next + 1} of ${total}…`);
      const at = next++;
      verdicts[at] = await tryRequest(parts, asked);
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, total) }, work));
  if (isHopeless()) throw new PincerError(ended()[0]?.reason ?? "The model gave no answer. Run pincer doctor.");
  const report = reportOf(parts.agent.modelName, verdicts);
  output.result(report, reportText(report));
}

function requestsToday(timezone: string, only: string[] | undefined): ReturnType<typeof allRequests> {
  const today = Date.parse(localTime(Date.now(), timezone).slice(0, 10));
  const all = allRequests((days) => new Date(today + days * DAY).toISOString().slice(0, 10));
  const unknown = only?.find((name) => !all.some(({ id, group }) => name === id || name === group));
  if (unknown === undefined) return all.filter(({ id, group }) => !only || only.includes(id) || only.includes(group));
  const groups = [...new Set(all.map(({ group }) => group))].join(", ");
  throw new InputError(`--only: there is no request or group "${unknown}". The groups are ${groups}.`);
}

/** Takes the user's model, time zone and Chrome program, and none of their bots, secrets or data. */
function isolated(env: Environment, { model, timezone, browser }: Settings, scratch: Environment): Environment {
  const own = { model, timezone, browser: { chromePath: browser.chromePath, headless: true } };
  writeFileSync(homeOf(scratch).settings, JSON.stringify(own), { mode: 0o600 });
  const foreign = Object.entries(env).filter(([name]) => !(name in VARIABLES || name.startsWith("PINCER_")));
  return { ...Object.fromEntries(foreign), ...scratch, PINCER_LOG_LEVEL: "error" };
}

/** Every request is judged against the same products, whatever the model did in the browser before. */
function refuseWrites(request: Request, next: () => Promise<Response>): Response | Promise<Response> {
  const isHarmless = request.method === "GET" || new URL(request.url).pathname === SHOP_LOGIN.path;
  return isHarmless ? next() : Response.json({ errors: [{ message: "This shop is read-only" }] }, { status: 422 });
}
