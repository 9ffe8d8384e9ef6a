import { expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { startChromium } from "../support/chromium.ts";
import { startGrid } from "../support/grid.ts";
import { watchRestock } from "../support/modes.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const TOKEN = "token-of-the-grid";

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("two profiles on two remote Chromes run jobs side by side, and losing one leaves the other running", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const telegram = cleanUp.adopt(new TelegramDouble(), (double) => double.stop());
  const pincer = cleanUp.use(new Pincer({ ...telegram.env(), PINCER_LOG_LEVEL: "debug" }));
  await pincer.serve();

  async function start(profile: string, scheme: string, person: ReturnType<typeof telegram.person>) {
    const shop = cleanUp.adopt(startTestShop({ products: 200 }), (started) => started.stop());
    const chromium = cleanUp.adopt(await startChromium(), (started) => started.stop());
    const grid = cleanUp.adopt(startGrid(chromium.socketUrl, TOKEN), (server) => void server.stop(true));
    await pincer.json(
      "browser",
      "profiles",
      "create",
      profile,
      "--cdp-url",
      `${scheme}://${grid.url.host}/?token=${TOKEN}`,
    );
    await pincer.json("skills", "import", pincer.file("toolkit.json", await shop.toolkit()));
    const restock = watchRestock(shop);
    const hold = restock.holdAfter(8);
    cleanUp.defer(hold.release);
    for (const command of [`/profile ${profile}`, `/open ${shop.loginUrl}`, "/run restock tag=backpack"]) {
      await person.say(command);
    }
    const card = await person.sees(({ buttons }) => buttons.includes("Approve"));
    return { shop, chromium, grid, restock, hold, person, card };
  }
  const lost = await start("east", "http", telegram.person());
  const kept = await start("west", "ws", telegram.person(telegram.users.colleague));

  for (const { person, card } of [lost, kept]) await person.tap("Approve", card);
  await Promise.all([lost.hold.reached(), kept.hold.reached()]);
  await lost.chromium.stop();
  await lost.person.sees(({ text, buttons }) => buttons.includes("Resume") && text.includes("0 failed"));
  kept.hold.release();
  await kept.person.sees(({ buttons }) => buttons.includes("Undo"));
  kept.restock.expectEachOnce();

  await lost.person.say(`/open ${lost.shop.url}`);
  await lost.person.sees(`No browser answers at ${lost.grid.url.origin} (`);
  const printed = [await pincer.run("browser", "profiles"), await pincer.run("browser", "status", "--profile", "east")];
  expect(printed[0].out).toContain(kept.grid.url.host);
  const log = await pincer.kill("SIGTERM");
  expect(log).toContain("browser connected");
  expect(JSON.stringify([log, printed, telegram.sent.map(({ versions }) => versions)])).not.toContain(TOKEN);
});

test("a Chrome that Pincer started closes when unused, and the next one is still logged in", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop(), (started) => started.stop());
  const pincer = cleanUp.use(new Pincer({ PINCER_BROWSER_IDLE_SECONDS: "1" }));
  const { browsers } = (await pincer.serveInside()).parts;
  const pids: number[] = [];
  browsers.onConnected(() => pids.push(browsers.current("default")!.process()!.pid!));
  expect(browsers.current("default")).toBeUndefined();
  await pincer.use(shop);
  await until(() => !isRunning(pids[0]));

  const restock = watchRestock(shop);
  expect((await pincer.json("run", "restock", "--input", "tag=backpack", "--yes")).state).toBe("done");
  restock.expectEachOnce();
  await until(() => !pids.some(isRunning));
});

test.each([
  ["no browser", { PINCER_CHROME_PATH: "/no/such/chrome" }, "Correct PINCER_CHROME_PATH"],
  ["a program that is no browser", { PINCER_CHROME_PATH: Bun.which("false")! }, "PINCER_CHROME_PATH"],
  ["a dead CDP address", { PINCER_CDP_URL: `ws://127.0.0.1:${freePort()}/?token=${TOKEN}` }, "--remote-debugging-port"],
])("%s gives one line that says what to do, and the gateway stays up", async (_, env, remedy) => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop(), (started) => started.stop());
  const pincer = cleanUp.use(new Pincer(env));
  const gateway = await pincer.serve();
  await pincer.json("skills", "import", pincer.file("toolkit.json", await shop.toolkit()));
  const outcomes = await Promise.all([
    pincer.run("browser", "navigate", shop.url),
    pincer.run("run", "restock", "--input", "tag=tent", "--yes"),
  ]);
  for (const { code, out, err } of outcomes) {
    expect([code, err.trim().split("\n")]).toEqual([1, [expect.stringContaining(remedy)]]);
    expect(out + err).not.toContain(TOKEN);
  }
  expect([gateway.exitCode, (await fetch(`${pincer.address.url}/healthz`)).status]).toEqual([null, 200]);
});
