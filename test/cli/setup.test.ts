import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const telegram = new TelegramDouble();
const slack = new SlackDouble();
const model = new ModelServer().always(({ images }) => (images.length ? "Green" : callTool("ping", { word: "hello" })));
const key = model.env.OPENAI_API_KEY;
const addresses = { TELEGRAM_API_ROOT: telegram.url, SLACK_API_URL: `${slack.url}/api` };
const noBrowser = () => ({ PINCER_CDP_URL: `http://127.0.0.1:${freePort()}` });
afterAll(() => Promise.all([telegram.stop(), slack.stop(), model.stop()]));

const saved = ({ home }: Pincer) => JSON.parse(readFileSync(home.settings, "utf8"));
const answering = (pincer: Pincer, ...lines: string[]) => pincer.runWith({ input: `${lines.join("\n")}\n` }, "init");

async function doctor(pincer: Pincer, env = {}) {
  const { out, code } = await pincer.runWith({ env }, "doctor", "--json");
  const { checks } = JSON.parse(out);
  const by = (field: string) => Object.fromEntries(checks.map((check) => [check.id, check[field]]));
  return { code, out, states: by("state"), texts: by("text") };
}

describe("pincer init", () => {
  test("checks each answer, saves it privately beside what was there, and pairs the first user", async () => {
    await using pincer = new Pincer({ ...addresses, PINCER_TIMEZONE: "" });
    pincer.file("pincer.json", { chat: { turnsPerMinute: 7 }, model: { maxSteps: 9 } });
    const child = Bun.spawn(pincer.command("init", "--json"), { env: pincer.env, stdio: ["pipe", "pipe", "pipe"] });
    const type = (...lines: string[]) => child.stdin.write(`${lines.join("\n")}\n`);
    type(model.url, key, "scripted", telegram.token, slack.botToken, slack.appToken, "Asia/Tokyo", "");
    const person = telegram.person();
    await person.say("hello");
    type("WRONG", /pincer pair \w+/.exec((await person.sees("pairing code")).text)![0]);
    const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);

    expect([code, JSON.parse(out).paired]).toMatchObject([0, { id: "telegram:101", role: "operator" }]);
    await person.sees("You are in");
    expect(saved(pincer)).toEqual({
      chat: { turnsPerMinute: 7 },
      model: { maxSteps: 9, baseUrl: model.url, apiKey: key, name: "scripted" },
      telegram: { botToken: telegram.token, apiRoot: telegram.url },
      slack: { botToken: slack.botToken, appToken: slack.appToken, apiUrl: addresses.SLACK_API_URL },
      timezone: "Asia/Tokyo",
    });
    expect(statSync(pincer.home.settings).mode & 0o777).toBe(0o600);
    expect(err).toMatch(/can call tools.*@pincer_bot.*Test Shop.*Asia\/Tokyo.*wrong, used or expired/s);
    for (const secret of [key, telegram.token, slack.botToken]) expect(out + err).not.toContain(secret);

    const again = await pincer.json("init");
    expect([again.ok, again.saved, again.paired]).toEqual([true, [], undefined]);
  });

  test("an answer that fails its check is named, and leaves the saved one as it was", async () => {
    await using pincer = new Pincer({ ...addresses, PINCER_TIMEZONE: "" });
    const before = { model: { baseUrl: model.url, apiKey: key }, timezone: "UTC" };
    pincer.file("pincer.json", before);
    const { code, out, err } = await answering(pincer, "", "sk-wrong", "", "1:wrong", "", "Mars/Olympus", "example");
    expect([code, saved(pincer)]).toEqual([1, before]);
    expect(out).toContain("Not working: model, telegram, timezone, address");
    expect(err).toMatch(/refused the key.*@BotFather.*Europe\/Berlin.*http\(s\)/s);
  });

  test("a key is not sent to a new server, and a dash removes a setting", async () => {
    await using pincer = new Pincer(addresses);
    const local = new ModelServer({ apiKey: null }).always(callTool("ping", { word: "hello" }));
    pincer.file("pincer.json", { model: { baseUrl: model.url, apiKey: key }, telegram: { botToken: "1:old" } });
    const { code } = await answering(pincer, local.url, "", "", "-");
    expect([code, saved(pincer).model, saved(pincer).telegram]).toEqual([0, { baseUrl: local.url }, {}]);
    await local.stop();
    expect(local.requests[0].headers.has("authorization")).toBe(false);
  });

  test("with no input it checks and saves what the environment holds, and takes no update", async () => {
    await using pincer = new Pincer({ ...addresses, TELEGRAM_BOT_TOKEN: telegram.token });
    telegram.calls.length = 0;
    const { code, err } = await pincer.run("init");
    expect([code, saved(pincer).telegram.botToken]).toEqual([0, telegram.token]);
    expect(err).toContain("pincer pair CODE");
    expect(telegram.calls.map(({ method }) => method)).toEqual(["getMe"]);
  });

  test("with nothing to save it writes nothing, and a broken file is never replaced", async () => {
    await using pincer = new Pincer({ PINCER_TIMEZONE: "" });
    expect([(await pincer.run("init")).code, existsSync(pincer.home.settings)]).toEqual([0, false]);
    pincer.file("pincer.json", "{ broken");
    expect(await pincer.run("init")).toMatchObject({ code: 2, err: expect.stringContaining("not valid JSON") });
    expect(readFileSync(pincer.home.settings, "utf8")).toBe("{ broken");
  });
});

describe("pincer doctor", () => {
  test("what is not set up is no failure, and what is set up is tried", async () => {
    await using pincer = new Pincer();
    const unset = { model: "unset", telegram: "unset", slack: "unset", address: "unset" };
    const bare = await doctor(pincer);
    expect([bare.code, bare.states]).toEqual([0, { browser: "ok", database: "ok", ...unset }]);
    const full = await doctor(pincer, { ...telegram.env(), ...slack.env(), ...model.env });
    expect(full).toMatchObject({
      code: 0,
      states: { model: "ok", tools: "ok", vision: "ok", telegram: "ok", slack: "ok" },
    });
  });

  test("each fault names the setting to mend, and no secret", async () => {
    const wrong = { OPENAI_API_KEY: "sk-mistyped", TELEGRAM_BOT_TOKEN: "1:mistyped", SLACK_APP_TOKEN: "xapp-mistyped" };
    await using pincer = new Pincer({ ...telegram.env(), ...slack.env(), ...model.env, ...wrong, ...noBrowser() });
    const { code, out } = await pincer.run("doctor");
    expect(code).toBe(1);
    const remedies = {
      browser: "PINCER_CDP_URL",
      model: "OPENAI_API_KEY",
      telegram: "TELEGRAM_BOT_TOKEN",
      slack: "SLACK_APP_TOKEN",
    };
    for (const [id, variable] of Object.entries(remedies))
      expect(out).toMatch(new RegExp(`^✗ ${id} .*${variable}`, "m"));
    expect(out).not.toContain("mistyped");
  });

  test("a running gateway is checked as it runs: its second poller, its public address, its older settings", async () => {
    const port = freePort();
    const own = { PINCER_PORT: String(port), PINCER_PUBLIC_URL: `http://127.0.0.1:${port}` };
    await using pincer = new Pincer({ ...telegram.env(), ...own, ...noBrowser() });
    const mend = telegram.fail("getUpdates", 409, Infinity);
    await pincer.serve();
    const { states } = await until(async () => {
      const found = await doctor(pincer, { PINCER_TIMEZONE: "Asia/Tokyo" });
      return found.texts.telegram.includes("Another program") ? found : undefined!;
    });
    mend();
    expect(states).toMatchObject({ telegram: "failed", address: "ok", settings: "warning" });
  });

  test("a damaged database or settings file is a finding, and the rest is still checked", async () => {
    await using pincer = new Pincer(telegram.env());
    pincer.file(
      "pincer.db",
      "This is not a database, but it is long enough to be read as the header of one.".repeat(9),
    );
    const damaged = await doctor(pincer);
    expect(damaged).toMatchObject({ code: 1, states: { gateway: "failed", telegram: "ok" } });
    expect(damaged.texts.gateway).toContain("restore a backup");
    pincer.file("pincer.json", { timezone: "Mars/Olympus" });
    expect(await doctor(pincer)).toMatchObject({ code: 1, texts: { settings: expect.stringContaining("timezone") } });
  });
});
