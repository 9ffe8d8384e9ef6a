// Plan, run, report and undo from Telegram, in batches and at two sizes, while someone else keeps asking for /status.
import { until } from "../test/support/basics.ts";
import type { Person, Shown } from "../test/support/platform.ts";
import { TelegramDouble } from "../test/support/telegram.ts";
import { LATENCY_MS } from "./support/contest.ts";
import { printTable, target, timed } from "./support/measure.ts";
import { BATCHED, megabytes, startRig, totalStock } from "./support/shop.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const PATIENCE_MS = 3_600_000;

async function slowestAnswer(person: Person, signal: AbortSignal): Promise<number> {
  let slowest = 0;
  while (!signal.aborted) {
    const seen = person.messages().length;
    const ask = (): Promise<unknown> => person.say("/status").then(() => until(() => person.messages().length > seen));
    slowest = Math.max(slowest, await timed(ask));
    await Bun.sleep(1000);
  }
  return slowest;
}

async function measure(rows: number) {
  const telegram = new TelegramDouble();
  await using rig = await startRig(rows, { ...telegram.env(), PINCER_TURNS_PER_MINUTE: "1000" });
  const { shop, pincer } = rig;
  // The shop's own record of requests would grow with the job.
  shop.hook = async (_, next) => {
    shop.requests.length = 0;
    shop.writes.length = 0;
    await Bun.sleep(LATENCY_MS);
    return next();
  };
  const owner = telegram.person();
  const step = (act: () => Promise<unknown>, shown: (message: Shown) => boolean): Promise<number> =>
    timed(() => act().then(() => until(() => owner.messages().some(shown), undefined, PATIENCE_MS)));
  const hasButton = (label: string) => (message: Shown) => message.buttons.includes(label);
  const done = new AbortController();
  const answering = slowestAnswer(telegram.person(telegram.users.colleague), done.signal);

  const before = totalStock(shop);
  const plan = await step(() => owner.say(`/run ${BATCHED.id}`), hasButton("Approve"));
  const run = await step(() => owner.tap("Approve"), hasButton("Undo"));
  if (totalStock(shop) - before !== 10 * rows) throw new Error("The job did not change every row once.");
  const undo = await step(
    () => owner.tap("Undo").then(() => owner.tap("Approve")),
    ({ text }) => /^Undo.*: [\d,]+ done/.test(text),
  );
  if (totalStock(shop) !== before) throw new Error("The undo did not restore every row.");
  done.abort();
  const answer = await answering;
  const peak = megabytes(pincer.address.pid, "VmHWM");
  await telegram.stop();
  return { rows, plan, run, undo, answer, peak, each: (plan + run + undo) / rows };
}

const results = [];
for (const rows of SIZES) results.push(await measure(rows));
printTable("One run at each size", [
  ["Rows", "Plan, s", "Run, s", "Undo, s", "ms a row", "Peak MB", "Slowest chat answer, ms"],
  ...results.map((r) => [r.rows, r.plan / 1000, r.run / 1000, r.undo / 1000, r.each, r.peak, r.answer]),
]);
target("Time a row, largest / smallest", (results.at(-1)?.each ?? 0) / (results[0]?.each ?? 0), { atMost: 1.2 });
target("The gateway's peak, MB", Math.max(...results.map(({ peak }) => peak)), { atMost: 400 });
