import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import sharp from "sharp";
import { DAY, HOUR, systemClock } from "../../src/clock.ts";
import { typedTime } from "../../src/jobs/index.ts";
import { until } from "../support/basics.ts";
import { fileOf, linesOf, without } from "../support/exports.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 35 });
const telegram = new TelegramDouble();
const slack = new SlackDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...slack.env(), ...model.env, PINCER_TURNS_PER_MINUTE: "1000" });
let ahead = 0;
const clock = { ...systemClock, now: () => Date.now() + ahead };
let parts: any;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside(clock));
  await pincer.use(shop);
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), slack.stop(), model.stop()]);
});

/** Sets the clock forward, and makes the timers look at once. */
function pass(ms: number) {
  ahead += ms;
  parts.jobs.timed.stop();
  parts.jobs.timed.start(() => true);
  parts.schedules.stop();
  parts.schedules.start();
}

const WEEKS = [
  {
    name: "in Chinese through Telegram",
    platform: telegram,
    language: "zh",
    zone: "Asia/Shanghai",
    tag: "tent",
    words: {
      approve: "批准",
      approvedBy: "由 Owner 批准",
      endNow: "立即结束",
      products: "个商品",
      price: "价格",
      stock: "库存",
      help: "生成撤销任务的计划",
    },
    asks: {
      sale: "帐篷从明天起打七五折，持续两天",
      leaveOut: "第一个不要",
      alert: "每天早上告诉我哪些商品库存不足 5",
      chart: "按标签画一张库存图",
      texts: "把帐篷的标题翻译成中文",
    },
    translated: "帐篷",
  },
  {
    name: "in English through Slack",
    platform: slack,
    language: "en",
    zone: "America/New_York",
    tag: "lamp",
    words: {
      approve: "Approve",
      approvedBy: "approved by Owner",
      endNow: "End now",
      products: "products",
      price: "Price",
      stock: "Stock",
      help: "Plan the undo",
    },
    asks: {
      sale: "25% off lamps from tomorrow, for two days",
      leaveOut: "leave out the first one",
      alert: "tell me each morning if anything is under 5",
      chart: "chart my stock by tag",
      texts: "translate the lamps' titles into German",
    },
    translated: "Lampe",
  },
];

describe.each(WEEKS)("a shop operator's week", ({ name, platform, language, zone, tag, words, asks, translated }) => {
  const owner = platform.person();
  const snapshot = () => structuredClone(without(shop.snapshot(), "updatedAt"));
  const latest = () => parts.jobs.list({ limit: 1 })[0];
  const inHours = (hours: number) => typedTime(Math.ceil(clock.now() / HOUR + hours) * HOUR, zone);
  /** What the whole shop should hold by now. */
  let expected: any[];
  let ids: number[];
  const due = (id: number) => expected.find((product) => product.id === id);

  /** A sale on the site, which Pincer knows nothing of. */
  function sell(id: number, left: number) {
    shop.product(id).stock = due(id).stock = left;
  }

  /** The answer to what the person does next, and never an earlier message. */
  async function answerTo(doing: () => Promise<unknown>, what: (message: any) => boolean) {
    const seen = owner.messages().length;
    await doing();
    return owner.sees(
      (message) =>
        owner
          .messages()
          .slice(seen)
          .some((one) => Bun.deepEquals(one, message)) && what(message),
    );
  }

  const cardFor = (doing: () => Promise<unknown>) => answerTo(doing, withButton(words.approve));

  async function approve(card: any) {
    expect(snapshot()).toEqual(expected);
    const { id } = latest();
    await answerTo(
      () => owner.tap(words.approve, card),
      ({ text }) => text.includes(`${id} · ${words.approvedBy}`),
    );
    return id;
  }

  async function editAnExport() {
    const { file }: any = await answerTo(
      () => owner.say("/export products sku title price stock"),
      (message) => message.file,
    );
    const lines = await linesOf(file.bytes);
    expect(lines).toHaveLength(35);
    sell(ids[1], 31);
    Object.assign(lines.find(({ key }) => key === `${ids[1]}`)!, { price: 80, title: `${tag} for two` });
    const bytes = await fileOf("xlsx", lines.toReversed());
    const card = await cardFor(() => owner.sendFile(file.name, bytes));
    expect(card.text).toContain(words.price);
    const job = await approve(card);
    Object.assign(due(ids[1]), { price: 80, title: `${tag} for two` });
    expect(snapshot()).toEqual(expected);
    expect(model.requests).toEqual([]);
    return job;
  }

  async function undoOneField(job: string, title: string) {
    const history = await answerTo(
      () => owner.say(`/history ${due(ids[1]).sku}`),
      ({ text }) => text.includes(job) && text.includes(due(ids[1]).sku),
    );
    expect(history.text).toMatch(new RegExp(`${words.price}.*→.*80`));
    await approve(await cardFor(() => owner.say(`/undo ${job} key=${ids[1]} field=title`)));
    due(ids[1]).title = title;
    expect(snapshot()).toEqual(expected);
  }

  async function holdASale() {
    const [left, repriced, ...others] = ids;
    const before = new Map(ids.map((id) => [id, due(id).price]));
    const recipe = { resource: "products", filter: { tag }, set: { price: "{% price * 0.75 %}" } };
    model.script(callTool("plan_batch", { recipe, at: inHours(24), until: inHours(72) }));
    const card = await cardFor(() => owner.say(asks.sale));
    expect(card.text).toContain(due(left).sku);
    const { id } = latest();

    model.script(callTool("manage_jobs", { action: "leave_out", where: `{% sku = '${due(left).sku}' %}` }), "OK");
    await owner.say(asks.leaveOut);
    await owner.sees(/^OK$/m);
    const narrowed = await owner.sees(
      (shown) => withButton(words.approve)(shown) && shown.text.includes(`${ids.length - 1} ${words.products}`),
    );
    await owner.tap(words.approve, narrowed);
    await until(() => parts.jobs.get(id).state === "scheduled");
    expect(snapshot()).toEqual(expected);

    pass(DAY + 2 * HOUR);
    await owner.sees(withButton(words.endNow));
    for (const key of [repriced, ...others])
      due(key).price = Math.round(Math.round(before.get(key) * 100) * 0.75) / 100;
    expect(snapshot()).toEqual(expected);

    shop.product(repriced).price = due(repriced).price = 55;
    await answerTo(
      async () => pass(2 * DAY),
      ({ text }) => text.includes(due(repriced).sku) && latest().state === "done",
    );
    for (const key of others) due(key).price = before.get(key);
    expect(snapshot()).toEqual(expected);
  }

  async function getAnAlert() {
    for (const { id, stock } of expected) if (stock < 5) sell(id, 20);
    const recipe = { id: "low_stock", resource: "products", where: "{% stock < 5 %}" };
    model.script(callTool("automate", { action: "schedule", cron: "0 8 * * *", recipe }), "Scheduled.");
    await owner.tap(words.approve, await cardFor(() => owner.say(asks.alert)));
    await owner.sees("Scheduled.");
    const schedule = parts.schedules.list().at(-1);
    expect(schedule.timezone).toBe(zone);
    const [seen, asked] = [owner.messages().length, model.requests.length];
    pass(DAY);
    await until(() => parts.schedules.list().at(-1).last?.state === "done");

    sell(ids[2], 3);
    const alert = await answerTo(
      async () => pass(DAY),
      ({ text }) => text.includes(due(ids[2]).sku),
    );
    expect(alert.text).toContain(`${due(ids[2]).title} (${due(ids[2]).sku}) · ${words.stock} 3`);
    expect([owner.messages().length, model.requests.length]).toEqual([seen + 1, asked]);
    expect(snapshot()).toEqual(expected);
    parts.schedules.remove(schedule.id);
  }

  async function getAChart() {
    model.script(
      callTool("query_resource", { resource: "products", groupBy: "tags", sum: ["stock"], show: "bar" }),
      "📊",
    );
    const { file }: any = await answerTo(
      () => owner.say(asks.chart),
      (message) => message.file,
    );
    expect((await sharp(file.bytes).metadata()).format).toBe("png");
    await owner.sees("📊");
    expect(snapshot()).toEqual(expected);
  }

  async function translateTitles() {
    const texts = { translation: { instruction: asks.texts, from: "{% title %}" } };
    const recipe = { resource: "products", filter: { tag }, texts, set: { title: "{% $translation %}" } };
    const write = ({ last }) =>
      JSON.stringify(
        JSON.parse(last).map(({ id, source }) => ({ id, text: `${translated} ${source.title ?? source}` })),
      );
    model.script(callTool("plan_batch", { recipe }), write).always("Done.");
    const card = await cardFor(() => owner.say(asks.texts));
    expect(card.text).toContain(`${translated} ${due(ids[0]).title}`);
    await approve(card);
    for (const id of ids) due(id).title = `${translated} ${due(id).title}`;
    expect(snapshot()).toEqual(expected);
  }

  test(name, async () => {
    await until(() => !parts.chat.busy);
    model.reset();
    expected = snapshot();
    ids = shop.products({ tag }).map(({ id }) => id);
    await answerTo(() => owner.say(`/language ${language}`), Boolean);
    await answerTo(() => owner.say(`/timezone ${zone}`), Boolean);
    expect((await answerTo(() => owner.say("/help"), Boolean)).text).toContain(words.help);

    const { title } = due(ids[1]);
    await undoOneField(await editAnExport(), title);
    await holdASale();
    await getAnAlert();
    await getAChart();
    await translateTitles();
    expect(platform.refused).toEqual([]);
  });
});
