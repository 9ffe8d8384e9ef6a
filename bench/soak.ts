// Chats, jobs, a schedule and a hook together, with Chrome killed now and then. The last third is set against the
// middle one: the first is for warming up.
import { readdirSync, readlinkSync } from "node:fs";
import { $ } from "bun";
import type { Counts } from "../src/jobs/index.ts";
import { until } from "../test/support/basics.ts";
import { callTool, ModelServer } from "../test/support/model.ts";
import { TelegramDouble } from "../test/support/telegram.ts";
import { median, printTable, target } from "./support/measure.ts";
import { megabytes, RECIPE, startRig, totalStock } from "./support/shop.ts";

const ROUNDS = Number(process.argv[2] ?? 600);
const KILL_EVERY = 5;

const telegram = new TelegramDouble();
const model = new ModelServer();
await using rig = await startRig(35, { ...telegram.env(), ...model.env, PINCER_TURNS_PER_MINUTE: "1000" });
const { shop, pincer } = rig;
const { pid, url, token } = pincer.address;
const people = [telegram.person(), telegram.person(telegram.users.colleague)];
const unattended = ["--auto", "--max-rows", "99", "--chat", `telegram:${telegram.person().address}`];
const stockAtStart = totalStock(shop);

const look = callTool("browser", { action: "navigate", url: `${shop.url}/admin` });
model.always(({ last, text }) => (/^round \d+$/m.test(last) ? look : `saw ${text.match(/^round \d+$/gm)?.at(-1)}.`));
const hook = await pincer.json("hooks", "add", RECIPE.id, ...unattended);
const every = ["--cron", "*/10 * * * * *", "--input", "tag=tent"];
const schedule = await pincer.json("schedules", "add", "restock", ...every, ...unattended);

async function killChrome(): Promise<void> {
  const writes = shop.writes.length;
  await until(() => shop.writes.length > writes + 10);
  for (const child of (await $`pgrep -P ${pid}`.text()).trim().split("\n")) process.kill(Number(child), "SIGKILL");
}

async function metrics(): Promise<string> {
  return (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
}

async function allEnded(): Promise<boolean> {
  await Bun.sleep(500);
  return !/^pincer_jobs\{state="(?!done)\w+"\} [1-9]/m.test(await metrics());
}

async function sample() {
  const open = readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return [];
    }
  });
  const sockets = open.filter((name) => name.startsWith("socket:")).length;
  const tabs = Number(/^pincer_browser_tabs.* (\d+)$/m.exec(await metrics())?.[1]);
  return { MB: megabytes(pid), tabs, sockets, "open files": open.length - sockets };
}

const samples: Awaited<ReturnType<typeof sample>>[] = [];
const start = performance.now();
for (let round = 1; round <= ROUNDS; round++) {
  const chats = people.map((person) => person.say(`round ${round}`).then(() => person.sees(`saw round ${round}.`)));
  const delivery = fetch(hook.url, { method: "POST", headers: { authorization: `Bearer ${hook.secret}` }, body: "{}" });
  await Promise.all([...chats, delivery, round % KILL_EVERY === 0 && killChrome()]);
  await until(allEnded, "every job to end", 120_000);
  samples.push(await sample());
  model.requests.length = 0;
}
await pincer.json("schedules", "remove", schedule.id);
await until(allEnded);
const jobs: { counts: Counts }[] = await pincer.json("jobs", "list");
await Promise.all([telegram.stop(), model.stop()]);

const rows = (state: keyof Counts): number => jobs.reduce((sum, { counts }) => sum + counts[state], 0);
const third = (part: number, name: keyof (typeof samples)[number]): number =>
  median(samples.slice((part * ROUNDS) / 3, ((part + 1) * ROUNDS) / 3).map((taken) => taken[name]));
const names = ["MB", "tabs", "sockets", "open files"] as const;
const seconds = Math.round((performance.now() - start) / 1000);
printTable(
  `${seconds} s: ${2 * ROUNDS} turns, ${jobs.length} jobs, ${Math.floor(ROUNDS / KILL_EVERY)} kills. Medians`,
  [
    ["", "First third", "Middle", "Last"],
    ...names.map((name) => [name, third(0, name), third(1, name), third(2, name)]),
  ],
);
target("Memory, last / middle", third(2, "MB") / third(1, "MB"), { atMost: 1.05 });
for (const name of names.slice(1)) target(`Growth in ${name}`, third(2, name) - third(1, name), { atMost: 0 });
const tenths = Array.from({ length: 10 }, (_, n) => samples.slice((n * ROUNDS) / 10, ((n + 1) * ROUNDS) / 10));
console.log(`MB by tenths: ${tenths.map((part) => Math.round(median(part.map(({ MB }) => MB)))).join(", ")}`);
// A row that a kill cut off is unknown if another job changes it before it can be checked.
console.log(`${rows("done")} rows done, ${rows("unknown")} unknown`);
const beyondDone = (totalStock(shop) - stockAtStart) / 10 - rows("done");
target("Rows failed or skipped", rows("failed") + rows("skipped"), { atMost: 0 });
target("Writes lost or doubled", Math.max(0, -beyondDone, beyondDone - rows("unknown")), { atMost: 0 });
