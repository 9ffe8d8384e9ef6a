import { once } from "node:events";
import { rmSync } from "node:fs";
import type { Hono } from "hono";
import type { Channel } from "../chat/index.ts";
import { type Clock, systemClock } from "../clock.ts";
import { createHome, type Environment, homeOf } from "../config/home.ts";
import { createLog, type Log, secretsOf } from "../config/log.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { type Db, openDatabase } from "../db/index.ts";
import { messageOf, PincerError } from "../errors.ts";
import { settingDigests, writeAddress } from "./address.ts";
import { adoptRestoredBackup, removeForeignLog } from "./backup.ts";
import { leaveWhenIdle, sweepRegularly } from "./housekeeping.ts";
import { Lifetime } from "./lifetime.ts";
import { Listener } from "./listener.ts";
import { takeLock } from "./lock.ts";
import { buildParts, type Parts } from "./parts.ts";
import { resumeOnBrowserReturn } from "./resume/after-browser.ts";
import { resumeAfterLogin } from "./resume/after-login.ts";
import { resumeAfterOutage } from "./resume/after-outage.ts";
import { createRoutes } from "./routes.ts";
import { Token } from "./token.ts";

export class HomeTakenError extends PincerError {}

export interface Gateway {
  url: string;
  parts: Parts;
  /** Resolves once it has stopped, for whatever reason. */
  stopped: Promise<void>;
  /** Finishes the rows in flight first. */
  stop(): Promise<void>;
}

interface Options {
  env: Environment;
  /** No channels, schedules or resumed jobs, and it leaves when idle. */
  passive?: boolean;
  clock?: Clock;
}

export async function startGateway({ env, passive = false, clock = systemClock }: Options): Promise<Gateway> {
  const home = homeOf(env);
  const settings = loadSettings(env);
  createHome(home);
  // Undone in reverse order, after a failed start as after a stop.
  await using steps = new AsyncDisposableStack();
  const lock = steps.use(takeLock(home));
  if (!lock)
    throw new HomeTakenError(
      `Another gateway is running on ${home.root}. Run pincer stop, or set another PINCER_HOME.`,
    );
  steps.defer(() => rmSync(home.address, { force: true }));

  const token = new Token(home, settings.server.token);
  const log = createLog(settings.logLevel, [token.value, ...secretsOf(settings, env)]);
  const db = steps.adopt(open(home.database), ({ $client }) => $client.close());
  const platforms = passive ? [] : await platformsOf(settings, log);
  const listener = steps.adopt(new Listener(settings, passive), (ports) => ports.close());
  const parts = buildParts({ env, home, settings, clock, log, db, token, listener, platforms });
  adoptRestoredBackup(parts);
  pauseForDisabledToolkits(parts);
  const lifetime = new Lifetime(passive, clock);
  listener.listen(
    createRoutes(
      parts,
      lifetime,
      platforms.map(({ routes }) => routes),
    ),
  );

  startParts(parts, lifetime, steps);
  const { url, relayUrl } = listener;
  writeAddress(home, {
    url,
    relayUrl,
    token: token.value,
    pid: process.pid,
    passive,
    settings: settingDigests(home, env),
  });
  log.info({ url, passive, channels: platforms.map(({ name }) => name) }, "The gateway is ready");

  const running = steps.move();
  const stopped = once(lifetime.signal, "abort").then(() => running.disposeAsync());
  const stop = (): Promise<void> => {
    lifetime.stop();
    return stopped;
  };
  return { url, parts, stopped, stop };
}

/** Upgrades stored data: release 0.1 let the hooks and schedules of a disabled toolkit go on writing. */
function pauseForDisabledToolkits({ library }: Pick<Parts, "library">): void {
  for (const { id, enabled } of library.skills.toolkits()) if (!enabled) library.enableToolkit(id, false);
}

function startParts(parts: Parts, lifetime: Lifetime, steps: AsyncDisposableStack): void {
  const { browsers, siteTabs, logins, chat, jobs, schedules, learner } = parts;
  steps.defer(() => browsers.close());
  steps.defer(() => siteTabs.close());
  steps.defer(() => logins.close());
  steps.defer(async () => {
    schedules.stop();
    await Promise.all([jobs.stop(), chat.stop()]);
  });
  steps.defer(() => learner.close());
  resumeAfterLogin(parts);
  chat.start();
  void sweepRegularly(parts, lifetime.signal);
  if (lifetime.passive) return void leaveWhenIdle(parts, lifetime);
  resumeOnBrowserReturn(parts, lifetime.signal);
  resumeAfterOutage(parts, lifetime.signal);
  jobs.timed.start((person) => parts.people.roleOf(person) === "operator");
  jobs.start();
  schedules.start();
}

function open(path: string): Db {
  try {
    removeForeignLog(path);
    return openDatabase(path);
  } catch (error) {
    throw new PincerError(
      `Cannot open ${path} (${messageOf(error)}). Check the disk, or restore a backup with pincer restore FILE.`,
    );
  }
}

async function platformsOf(settings: Settings, log: Log): Promise<(Channel & { routes: Hono })[]> {
  const { telegram, slack } = settings;
  return [
    ...(telegram.botToken ? [new (await import("../channels/telegram/index.ts")).TelegramChannel(settings, log)] : []),
    ...(slack.botToken ? [new (await import("../channels/slack/index.ts")).SlackChannel(settings, log)] : []),
  ];
}
