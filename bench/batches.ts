// A whole job with 100 rows in a request, against a script with the same requests, and against one row a request.
import { bareScript, checked, contest, withLatency } from "./support/contest.ts";
import { printTable, target } from "./support/measure.ts";
import { BATCHED, RECIPE, runJob, startRig, withoutStoredReplies } from "./support/shop.ts";

const ROWS = 10_000;

await using rig = await startRig(ROWS);
const script = await bareScript(rig.shop);
withLatency(rig.shop);

async function compare(title: string, readsAfter: boolean): Promise<number> {
  const ms = await contest(`${ROWS} rows, ${title}`, rig.shop, 3, {
    pincer: () => runJob(rig.client, BATCHED),
    script: () => script({ atOnce: BATCHED.concurrency, size: 100, readsAfter }),
  });
  target("Pincer / the script", ms.pincer / ms.script, { atMost: 1.5 });
  return ms.pincer;
}

const batched = await compare("checked by the stored reply", false);
// `scripts/bench batches` takes twelve minutes for these two runs; `bun bench/batches.ts --quick` leaves them out.
if (!process.argv.includes("--quick")) {
  const { ms } = await checked(rig.shop, () => runJob(rig.client, RECIPE, BATCHED.concurrency));
  const bare = await checked(rig.shop, () => script({ atOnce: BATCHED.concurrency, size: 1, readsAfter: false }));
  printTable("The same job with one row a request, one run each", [
    ["", "s"],
    ["Pincer", ms / 1000],
    ["A bare script", bare.ms / 1000],
  ]);
  target("Pincer / the script", ms / bare.ms, { atMost: 1.15 });
  target("One row a request / 100 rows", ms / batched, { atLeast: 30 });
}
await withoutStoredReplies(rig);
await compare("each batch read after its write", true);
