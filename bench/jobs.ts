// A whole job (plan, journaled writes, checks, screenshot) of one row a request, against a script with the same requests.
import { bareScript, contest, withLatency } from "./support/contest.ts";
import { target } from "./support/measure.ts";
import { RECIPE, runJob, startRig, withoutStoredReplies } from "./support/shop.ts";

const ROWS = 600;

await using rig = await startRig(ROWS);
const script = await bareScript(rig.shop);
withLatency(rig.shop);

for (const readsAfter of [false, true]) {
  if (readsAfter) await withoutStoredReplies(rig);
  const title = `${ROWS} rows, ${readsAfter ? "each read after its write" : "checked by the stored reply"}`;
  const ms = await contest(title, rig.shop, 3, {
    pincer: () => runJob(rig.client),
    script: () => script({ atOnce: RECIPE.concurrency, size: 1, readsAfter }),
  });
  target("Pincer / the script", ms.pincer / ms.script, { atMost: 1.15 });
}
