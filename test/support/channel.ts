import type { Hono } from "hono";
import type { Channel, Inbox, Incoming, Receipt } from "../../src/chat/channel.ts";
import type { Message } from "../../src/chat/message.ts";
import { type Clock, systemClock } from "../../src/clock.ts";
import type { Log } from "../../src/config/log.ts";
import { loadSettings, type Settings } from "../../src/config/settings.ts";
import { tempHome } from "./basics.ts";
import type { Platform } from "./platform.ts";

class RecordingInbox implements Inbox {
  readonly events: Incoming[] = [];
  readonly commands = [
    { name: "help", description: "What I can do", opensThread: false },
    { name: "run", description: "Run a recipe", opensThread: true },
  ];
  readonly names = new Map<string, string>();
  readonly languages = new Map<string, "en" | "zh">();
  receipt: Receipt = {};
  /** How many events fail to be stored before one is. */
  failures = 0;

  constructor(private readonly stranger: string) {}

  receive(_channel: string, event: Incoming) {
    if (this.failures > 0) {
      this.failures--;
      throw new Error("The disk is full");
    }
    this.events.push(event);
    return this.receipt;
  }

  introduce(_channel: string, { id, name }: Incoming["user"]) {
    this.names.set(id, name);
  }

  languageOf(_channel: string, user: string) {
    return this.languages.get(user) ?? "en";
  }

  move() {}

  admits(_channel: string, user: string) {
    return user !== this.stranger;
  }
}

/** A channel with no chat layer behind it, connected to a platform's double. Its waits are short. */
export function openChannel<C extends Channel<any> & { routes: Hono }, P extends Platform>(
  Adapter: new (settings: Settings, log: Log, clock: Clock) => C,
  platform: P,
  env: Record<string, string> = {},
) {
  const home = tempHome();
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => channel.routes.fetch(request) });
  const url: string = server.url.origin;
  const settings = loadSettings({ PINCER_HOME: home.root, ...platform.env(url), ...env });
  // Nothing is redacted here, so that a test sees what the channel itself would give away.
  const logged: string[] = [];
  const write = (...parts: unknown[]) => void logged.push(Bun.inspect(parts));
  const waits: number[] = [];
  const sleep: Clock["sleep"] = (ms, signal) => {
    waits.push(ms);
    return systemClock.sleep(ms < 60_000 ? 10 : ms, signal);
  };
  const channel: C = new Adapter(
    settings,
    { debug: write, info: write, warn: write, error: write },
    { now: Date.now, sleep },
  );
  const inbox = new RecordingInbox(platform.users.stranger);
  channel.start(inbox);
  return {
    ...{ platform, channel, inbox, home, settings, url, logged, waits },
    async post(address: string, message: Message) {
      const ids: string[] = [];
      // The outbox stores parts as JSON.
      for (const part of JSON.parse(JSON.stringify(channel.render(message))))
        ids.push(await channel.send(address, part));
      return ids;
    },
    problem() {
      const status = channel.status();
      return status.ok ? "" : status.problem;
    },
    async [Symbol.asyncDispose]() {
      await channel.stop();
      await server.stop(true);
      await platform.stop();
      home.remove();
    },
  };
}
