import { join } from "node:path";
import { SiteTabs } from "../../src/browser/fetch/index.ts";
import { bundleOf, Events, type Job, Jobs, parseRecipe } from "../../src/jobs/index.ts";
import { isWrite, parseSkills, readOk, readPages, type Sites, SkillCaller } from "../../src/skills/index.ts";
import { Learner } from "../../src/skills/learn/index.ts";
import { never, ROOT } from "./basics.ts";
import { testBrowsers } from "./browser.ts";

const BY = { conversation: "terminal:test", asker: "terminal:test", profile: "default" };

/** A file of skills/, pointed at a site on loopback. */
export async function shippedToolkit(name: string, baseUrl: string) {
  const toolkit = await Bun.file(join(ROOT, "skills", `${name}.json`)).json();
  for (const skill of toolkit.skills) Object.assign(skill, { api: { ...skill.api, baseUrl }, binding: undefined });
  return toolkit;
}

/** The real browser, caller and executor, with no gateway around them. */
export async function openWorkbench(env: Record<string, string> = {}) {
  const parts = await testBrowsers();
  const { db, clock, log } = parts;
  const siteTabs = new SiteTabs(parts);
  const caller = new SkillCaller({ siteTabs, clock, env });
  let beforeWrite: (() => unknown) | undefined;
  const sites: Sites = {
    async call(skill, args, options) {
      if (isWrite(skill)) await beforeWrite?.();
      return caller.call(skill, args, options);
    },
    screenshot: (skill, options) => caller.screenshot(skill, options),
  };
  const jobs = new Jobs({ ...parts, sites, events: new Events(db, clock, log), timezone: "UTC" });
  const finish = (job: Job) => jobs.settled(jobs.approve(job.id, BY.asker).id, never);

  return {
    jobs,
    finish,
    learner: new Learner({ sites, clock }),
    newPage: () => parts.browsers.newPage(BY.profile),
    undo: async (job: Job) => finish(await jobs.undo(job.id, BY)),
    resume: (job: Job) => jobs.settled(jobs.resume(job.id).id, never),
    /** Runs `event` once, between the read of a row and the next job's nth write. Later writes wait for it. */
    atWrite(nth: number, event: () => unknown) {
      let count = 0;
      let happening: unknown;
      beforeWrite = () => {
        if (++count === nth) happening = event();
        return happening;
      };
    },
    /** Takes a toolkit as a file would bring it. */
    use(toolkit: { skills: unknown[]; recipes: unknown[] }) {
      const file = parseSkills(JSON.parse(JSON.stringify({ id: "test", ...toolkit })), "toolkit");
      const skill = (id: string) => file.skills.find((one) => one.id === id)!;
      const recipes = file.recipes.map((recipe) => parseRecipe(recipe, "toolkit"));
      const options = (id: string) => ({ ...BY, site: skill(id).api.baseUrl!, signal: never });
      const plan = (id: string, inputs: Record<string, unknown>) =>
        jobs.plan({ ...BY, bundle: bundleOf(recipes.find((one) => one.id === id)!, skill), inputs }, never);
      return {
        plan,
        run: async (id: string, inputs: Record<string, unknown>) => finish(await plan(id, inputs)),
        call: (id: string, args: Record<string, unknown>) => caller.call(skill(id), args, options(id)),
        async list(id: string, args: Record<string, unknown> = {}): Promise<any[]> {
          const pages = readPages(skill(id), args, (page, given) => readOk(caller, clock, page, given, options(id)));
          return (await Array.fromAsync(pages)).flat();
        },
      };
    },
    async close() {
      await jobs.stop();
      await siteTabs.close();
      await parts.close();
    },
  };
}

export type Workbench = Awaited<ReturnType<typeof openWorkbench>>;

export const allDone = (rows: number) => ({
  state: "done",
  counts: { total: rows, done: rows, pending: 0, failed: 0, skipped: 0, unknown: 0 },
});
