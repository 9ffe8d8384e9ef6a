import { expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { crowdOn, echoHistory, prepareWholeShop } from "../support/crowd.ts";
import { ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

test("50 conversations at once get their own replies, in order, while a 5,000-row job runs", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const stopped = <T extends { stop(): unknown }>(part: T) => cleanUp.adopt(part, async () => void (await part.stop()));
  const shop = stopped(startTestShop({ products: 5000 }));
  const platforms = [stopped(new TelegramDouble({ gapMs: 30 })), stopped(new SlackDouble({ gapMs: 30 }))];
  const model = stopped(new ModelServer());
  const crowds = platforms.map((platform) => crowdOn(platform, 25));
  const env = Object.assign({}, model.env, ...platforms.map((one) => one.env()), ...crowds.map((one) => one.env));
  const pincer = cleanUp.use(new Pincer(env));
  await pincer.serve();
  await prepareWholeShop(pincer, shop);
  echoHistory(model);
  // On any machine, the job outlasts the talk.
  const talked = Promise.withResolvers<void>();
  shop.hook = async (_request, next) => {
    if (shop.writes.length > 4900) await talked.promise;
    return next();
  };

  const owner = platforms[0].person();
  await owner.say("/run everything");
  const { file } = await owner.sees(({ file }) => file?.name === "plan.csv");
  expect(new TextDecoder().decode(file!.bytes).trim().split("\n")).toHaveLength(5001);
  await owner.tap("Approve");
  await until(() => shop.writes.length > 10);

  const people = crowds.flatMap((crowd) => crowd.people);
  const wordsOf = ({ id }) => [1, 2, 3].map((n) => `${id}-${n}`);
  const repliesTo = (person) => wordsOf(person).map((_, n, words) => `Heard ${words.slice(0, n + 1).join(" ")}`);
  await Promise.all(
    people.map(async (person) => {
      for (const word of wordsOf(person)) await person.say(word);
      await person.sees(repliesTo(person)[2]);
    }),
  );
  expect(people.map((person) => person.messages().map(({ text }) => text))).toEqual(people.map(repliesTo));

  await owner.tap("Cancel");
  await owner.tap("Cancel the rest");
  talked.resolve();
  const report = await owner.sees(withButton("Undo"));
  expect(report.text).toContain(
    `cancelled with ${shop.writes.length} done, 0 failed, ${5000 - shop.writes.length} not`,
  );
  expect(new Set(shop.writes.map(({ id }) => id)).size).toBe(shop.writes.length);
  expect([...platforms.flatMap(({ refused }) => refused), ...model.refusals]).toEqual([]);
}, 180_000);
