// A whole job with 100 rows in a request, against a script with the same requests, and against one row a request.
import { bareScript, checked, contest, withLatency } from "./support/contest.ts";
import { target } from "./support/measure.ts";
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
// `scripts/bench batches` takes seven minutes for this one run; `bun bench/batches.ts --quick` leaves it out.
if (!process.argv.includes("--quick")) {
  const { ms } = await checked(rig.shop, () => runJob(rig.client, RECIPE, BATCHED.concurrency));
  console.log(`\nThe same job, one row a request: ${Math.round(ms / 1000)} s`);
  target("One row a request / 100 rows", ms / batched, { atLeast: 30 });
}
await withoutStoredReplies(rig);
await compare("each batch read after its write", true);
