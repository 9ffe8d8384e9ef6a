import { afterEach } from "bun:test";
import { Agent, type AgentEvent } from "../../src/agent/index.ts";
import { saveFile } from "../../src/config/files.ts";
import { loadSettings } from "../../src/config/settings.ts";
import { openDatabase } from "../../src/db/index.ts";
import type { Caller, CallOptions, Toolbox, ToolResult, ToolSpec } from "../../src/tools/call.ts";
import { never, quietLog, tempHome, until } from "./basics.ts";
import { TestClock } from "./clock.ts";
import { type ModelOptions, ModelServer } from "./model.ts";

export const caller: Caller = { conversation: "test:1", person: "test:1", role: "operator", profile: "default" };

const spec = (name: string): ToolSpec => ({
  name,
  description: name,
  parameters: { type: "object", properties: { n: { type: "number" } } },
});

/** Call once in a test file. It gives a maker of agents, each with a model server and a toolbox that records calls. */
export function agentRigs() {
  const cleanups: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0)) await cleanup();
  });
  return (options: ModelOptions = {}, env: Record<string, string> = {}) => {
    const home = tempHome();
    const model = new ModelServer(options);
    const db = openDatabase(":memory:");
    const clock = new TestClock();
    cleanups.push(() => model.stop(), home.remove);
    const calls: { name: string; args: any; options: CallOptions }[] = [];
    const events: AgentEvent[] = [];
    const tools = {
      specs: ["list", "write", "browser"].map(spec),
      run: (name: string, _args: any, _options: CallOptions): ToolResult | Promise<ToolResult> => ({
        status: "done",
        text: `${name} ran`,
      }),
    };
    const toolbox: Toolbox = {
      specs: () => tools.specs,
      surroundings: () => ({ skills: [], resources: [], otherResources: [], otherSkills: 0, recipes: [] }),
      call: async (_caller, name, args, options) => {
        calls.push({ name, args, options });
        return tools.run(name, args, options);
      },
    };
    const restart = (changes: Record<string, string> = {}) => {
      const settings = loadSettings({ PINCER_HOME: home.root, ...model.env, ...env, ...changes });
      return new Agent({ db, settings, toolbox, clock, log: quietLog });
    };
    const agent = restart();
    const say = (text: string, { signal = never, to = agent, ...input }: any = {}): Promise<{ end: string }> =>
      to.turn(caller, { text, ...input }, { signal, onEvent: (event: AgentEvent) => events.push(event) });
    /** Moves the clock in steps until the work has ended. */
    const hurry = async <T>(work: Promise<T>, stepMs = 500) => {
      await until(async () => {
        work.catch(() => {});
        await clock.advance(stepMs);
        return Bun.peek.status(work) !== "pending";
      });
      return work;
    };
    const picture = (mark: string) => saveFile(home, "photo", "page.png", Buffer.from(`\x89PNG${mark}`, "latin1"));
    return { agent, model, clock, tools, toolbox, calls, events, restart, say, hurry, picture };
  };
}

/** The marks of the pictures that a request held. */
export const marksOf = (images: string[]) => images.map((url) => atob(url.split(",")[1]!).slice(4));
