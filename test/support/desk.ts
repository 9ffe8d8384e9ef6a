import type { Page } from "puppeteer-core";
import type { Clock } from "../../src/clock.ts";
import { CLI } from "../../src/gateway/api/shared.ts";
import { isWrite } from "../../src/skills/index.ts";
import { Pincer } from "./pincer.ts";

/** An operator's desk: the command line, its gateway, and the test's hands in that gateway's browser. */
export async function openDesk(env: Record<string, string> = {}, clock?: Clock) {
  const pincer = new Pincer(env);
  const { parts } = await pincer.serveInside(clock);
  let beforeWrite: (() => unknown) | undefined;
  const send = parts.sites.call.bind(parts.sites);
  parts.sites.call = async (skill, ...rest) => {
    if (isWrite(skill)) await beforeWrite?.();
    return send(skill, ...rest);
  };

  const pairs = (flag: string, values: object) =>
    Object.entries(values).flatMap(([name, value]) => [
      flag,
      `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
    ]);
  /** What a command prints, however it ends. */
  const printed = async (...args: string[]) => JSON.parse((await pincer.run(...args, "--json")).out);

  return {
    pincer,
    parts,
    newPage: () => parts.browsers.newPage("default"),
    install: (toolkit: string, url: string) => pincer.json("toolkits", "install", toolkit, "--base-url", url),
    run: (recipe: string, inputs: object) => printed("run", recipe, ...pairs("--input", inputs), "--yes"),
    call: (skill: string, args: object) => printed("skills", "call", skill, ...pairs("--arg", args), "--yes"),
    undo: ({ id }: { id: string }) => printed("jobs", "undo", id, "--yes"),
    resume: ({ id }: { id: string }) => printed("jobs", "resume", id),
    /** The ids on every page of a list. */
    async ids(skill: string, args: object = {}): Promise<string[]> {
      const recipe = pincer.file("list.json", { id: "list", source: { skill, args }, key: "{% id %}" });
      return (await pincer.json("run", recipe)).rows.map(({ key }: any) => key);
    },
    /** Starts a watch by the command line, and gives its tab. */
    async watch(url: string): Promise<Page> {
      await pincer.json("skills", "learn", "start", url);
      return parts.learner.watchOf(CLI.person)!.page;
    },
    /** Runs `event` once, between the read of a row and the next job's nth write. Later writes wait for it. */
    atWrite(nth: number, event: () => unknown) {
      let count = 0;
      let happening: unknown;
      beforeWrite = () => {
        if (++count === nth) happening = event();
        return happening;
      };
    },
    close: () => pincer[Symbol.asyncDispose](),
  };
}

export type Desk = Awaited<ReturnType<typeof openDesk>>;

export const allDone = (rows: number) => ({
  state: "done",
  counts: { total: rows, done: rows, pending: 0, failed: 0, skipped: 0, unknown: 0 },
});
