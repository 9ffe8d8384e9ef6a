import { join } from "node:path";
import { openDatabase } from "../../src/db/index.ts";
import { resumeAfterOutage } from "../../src/gateway/resume/after-outage.ts";
import { Hooks } from "../../src/jobs/hooks/index.ts";
import { bundleOf, Events, Jobs, type PincerEvent, parseRecipe } from "../../src/jobs/index.ts";
import { Schedules } from "../../src/jobs/schedules/index.ts";
import { worded } from "../../src/messages/index.ts";
import { type Outcome, parseSkills, type Sites } from "../../src/skills/index.ts";
import { never, quietLog, tempHome } from "./basics.ts";
import { TestClock } from "./clock.ts";

export const OWNER = { conversation: "telegram:1", asker: "telegram:1", profile: "default" };
export const AUTO = { approver: "telegram:1", limits: { maxRows: 5, maxChange: 100 } };

/** A recipe that adds `amount` to the stock of the site's one product. */
export function restock({ riskLevel = "moderate", inputs = [] as object[], ...parts }: any = {}) {
  const skill = (id: string, method: string, rest: object = {}) => ({
    id,
    name: id,
    description: id,
    api: { method, baseUrl: "https://shop.example.com", path: "/stock" },
    binding: { hostPatterns: ["shop.example.com"] },
    ...rest,
  });
  const parameters = [{ name: "stock", type: "number", location: "body", description: "Stock", required: true }];
  const { skills } = parseSkills(
    [skill("get", "GET"), skill("put", "PUT", { parameters, meta: { riskLevel } })],
    "test",
  );
  const recipe = {
    id: "restock",
    inputs: [{ name: "amount", type: "number", required: true }, ...inputs],
    source: { skill: "get" },
    key: "{% id %}",
    add: { stock: "{% $amount %}" },
    read: { skill: "get" },
    action: { skill: "put", args: { stock: "{% stock %}" } },
    ...parts,
  };
  return bundleOf(parseRecipe(JSON.parse(JSON.stringify(recipe)), "test"), (id) => skills.find((one) => one.id === id));
}

/** Real schedules, hooks and jobs on a database file, and a site that holds one number. */
export function startUnattended(start?: string) {
  const home = tempHome();
  const clock = new TestClock(start);
  /** `writing` runs before each write, and may hold it up or answer for it. `trouble` answers every call. */
  const site = {
    stock: 0,
    title: "Tent",
    reads: 0,
    trouble: undefined as Outcome | undefined,
    writing: async (): Promise<Outcome | undefined> => undefined,
  };
  const sites: Sites = {
    async call(skill, args) {
      if (skill.id === "get") site.reads++;
      if (site.trouble) return site.trouble;
      const answer = skill.id === "put" ? await site.writing() : undefined;
      if (skill.id === "put" && !answer) site.stock = Number(args.stock);
      return answer ?? { kind: "ok", status: 200, headers: {}, data: { id: 1, title: site.title, stock: site.stock } };
    },
    sendsOnce: () => true,
    screenshot: () => Promise.reject(new Error("This site has no pages")),
  };
  const heard: PincerEvent[] = [];
  const open = () => {
    const db = openDatabase(join(home.root, "test.db"));
    const events = new Events(db, clock, quietLog);
    const shared = { db, clock, log: quietLog, timezone: "Europe/Berlin", events, isOperator: () => true };
    shared.events.follow("test", (event) => void heard.push(event));
    const jobs = new Jobs({ ...shared, sites });
    const schedules = new Schedules({ ...shared, jobs });
    const running = new AbortController();
    resumeAfterOutage({ ...shared, jobs, logins: { inUse: () => false } }, running.signal);
    jobs.start();
    schedules.start();
    return { db, running, jobs, schedules, hooks: new Hooks({ ...shared, jobs }) };
  };
  const close = async () => {
    world.running.abort();
    world.schedules.stop();
    await world.jobs.stop();
    world.db.$client.close();
  };
  const world = {
    ...open(),
    clock,
    site,
    notices: () => heard.flatMap((event) => (event.type === "notice" ? worded(event.text) : [])),
    prompts: () => heard.filter((event) => event.type === "prompt"),
    /** Every job, oldest first, once none is at work. */
    async runs() {
      const runs = [];
      for (const { id } of world.jobs.list({}).reverse()) runs.push(await world.jobs.settled(id, never));
      return runs;
    },
    async restart(downtime = 0) {
      await close();
      await clock.advance(downtime);
      Object.assign(world, open());
    },
    async stop() {
      await close();
      home.remove();
    },
  };
  return world;
}
