// How long a platform waits for its acknowledgement, while 50 people talk and a 5,000-row job is planned and run.
import { startChromium } from "../test/support/chromium.ts";
import { crowdOn, echoHistory, prepareWholeShop } from "../test/support/crowd.ts";
import { ModelServer } from "../test/support/model.ts";
import { freePort, Pincer } from "../test/support/pincer.ts";
import type { Platform } from "../test/support/platform.ts";
import { startTestShop } from "../test/support/shop.ts";
import { SlackDouble } from "../test/support/slack.ts";
import { TelegramDouble } from "../test/support/telegram.ts";
import { median, percentile, printTable, target, timed } from "./support/measure.ts";

const PEOPLE = 50;
const ROWS = 5000;
const MESSAGES_DURING_JOB = 4;
// The platforms' real rates, and a Slack API that is too far away for an acknowledgement to wait on.
const gapMs = 1000;
const farAway = (slack: SlackDouble) => Object.assign(slack, { before: () => Bun.sleep(250) });

const platforms: Record<string, () => Platform> = {
  "Telegram, polling": () => new TelegramDouble({ gapMs }),
  "Telegram, webhook": () => new TelegramDouble({ mode: "webhook", gapMs }),
  "Slack, socket": () => farAway(new SlackDouble({ gapMs })),
  "Slack, HTTP": () => farAway(new SlackDouble({ mode: "http", gapMs })),
};

async function measure(platform: Platform, cdpUrl: string) {
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => platform.stop());
  const shop = cleanUp.adopt(startTestShop({ products: ROWS }), (started) => started.stop());
  const model = cleanUp.adopt(new ModelServer({ rough: true }), (server) => server.stop());
  const crowd = crowdOn(platform, PEOPLE);
  const port = freePort();
  const own = { PINCER_PORT: String(port), PINCER_CDP_URL: cdpUrl, PINCER_TURNS_PER_MINUTE: "1000" };
  const pincer = cleanUp.use(
    new Pincer({ ...platform.env(`http://127.0.0.1:${port}`), ...crowd.env, ...model.env, ...own }),
  );
  await pincer.serve();
  await prepareWholeShop(pincer, shop);
  echoHistory(model);
  const owner = platform.person();
  await owner.say("/status");
  await owner.sees("Jobs:");

  const acks: number[] = [];
  const job = async () => {
    await owner.say("/run everything");
    await owner.tap("Approve");
  };
  // Everyone's first message comes at the same moment, and each next one as soon as the reply is there.
  const talk = async (person: (typeof crowd.people)[number]) => {
    for (let sent = 0, duringJob = 0; duringJob < MESSAGES_DURING_JOB; sent++) {
      if (shop.writes.length > 0) duringJob++;
      acks.push(await timed(() => person.say(`m${sent}.`)));
      await person.sees(`m${sent}.`);
      if (sent === 1) acks.push(await timed(() => person.say("/jobs")));
    }
  };
  await Promise.all([job(), ...crowd.people.map(talk)]);
  return { acks, written: shop.writes.length };
}

const chromium = await startChromium();
const results: { name: string; acks: number[]; written: number }[] = [];
try {
  for (const [name, open] of Object.entries(platforms)) {
    if (name.includes(process.argv[2] ?? "")) results.push({ name, ...(await measure(open(), chromium.url)) });
  }
} finally {
  await chromium.stop();
}

printTable(`Milliseconds to acknowledge, with ${PEOPLE} conversations and a job of ${ROWS} rows`, [
  ["", "events", "median", "99th", "worst", "rows written meanwhile"],
  ...results.map(({ name, acks, written }) => [
    name,
    acks.length,
    median(acks),
    percentile(acks, 0.99),
    Math.max(...acks),
    written,
  ]),
]);
for (const { name, acks } of results) target(`${name}, 99th percentile in ms`, percentile(acks, 0.99), { atMost: 200 });
