import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { MODES } from "../support/browser.ts";
import { serveIn, watchRestock } from "../support/modes.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

describe.each(MODES)("%s", (mode) => {
  const cleanUp = new AsyncDisposableStack();
  let shop, owner, rig;

  beforeAll(async () => {
    shop = cleanUp.adopt(startTestShop({ products: 200 }), (started) => started.stop());
    const telegram = cleanUp.adopt(new TelegramDouble(), (double) => double.stop());
    owner = telegram.person();
    rig = await serveIn(mode, cleanUp, telegram.env());
    await rig.pincer.use(shop);
  });
  afterAll(() => cleanUp.disposeAsync());

  const newest = async () => (await (await rig.pincer.client()).call("jobs.list", {}))[0].json;

  /** Runs the restock from chat, and lets `mishap` happen while writes that the shop has applied are unanswered. */
  async function restockDespite(mishap: (release: () => void) => Promise<unknown>) {
    const restock = watchRestock(shop);
    const hold = restock.holdAfter(8);
    const seen = owner.messages().length;
    await owner.say("/run restock tag=backpack");
    await owner.tap("Approve");
    await hold.reached();
    await mishap(hold.release).finally(hold.release);
    await owner.sees((message) => owner.messages().indexOf(message) >= seen && message.buttons.includes("Undo"));
    expect((await newest()).counts).toMatchObject({ total: restock.rows, done: restock.rows });
    restock.expectEachOnce();
  }

  test("the main job is previewed, made once, reported with a picture, and undone", async () => {
    const original = shop.products().map(({ stock, sale }) => structuredClone({ stock, sale }));
    await restockDespite(async () => {});
    expect((await owner.sees(({ file }) => file?.kind === "photo")).file.bytes.length).toBeGreaterThan(10_000);
    await owner.tap("Undo");
    await owner.tap("Approve");
    await owner.sees(/^Undo.*: \d+ done, 0 failed$/m);
    expect(shop.products().map(({ stock, sale }) => ({ stock, sale }))).toEqual(original);
  });

  test("a job outlives a gateway that is killed and started again", () =>
    restockDespite(async (release) => {
      await rig.pincer.kill();
      release();
      await rig.pincer.serve();
    }));

  if (mode === "lazy_local")
    test("a job goes on by itself after its Chrome is killed", () =>
      restockDespite(async () => {
        const children = Bun.spawnSync(["ps", "-A", "-o", "pid=,ppid="]).stdout.toString().trim().split("\n");
        const [chrome] = children
          .map((line) => line.trim().split(/\s+/).map(Number))
          .find(([, parent]) => parent === rig.pincer.address.pid)!;
        process.kill(chrome, "SIGKILL");
      }));

  if (mode !== "lazy_local")
    test("a job pauses while the browser's machine is away, and then goes on by itself", () =>
      restockDespite(async (release) => {
        rig.cable.pull();
        release();
        await owner.sees(({ buttons }) => buttons.includes("Resume"));
        expect(await newest()).toMatchObject({ state: "paused", counts: { failed: 0, unknown: 0 } });
        rig.cable.plugIn();
      }));

  if (mode === "direct_cdp")
    test("a job that waits for its browser still does after a restart", () =>
      restockDespite(async (release) => {
        rig.cable.pull();
        release();
        await owner.sees(({ buttons }) => buttons.includes("Resume"));
        await rig.pincer.stop();
        await rig.pincer.serve();
        rig.cable.plugIn();
      }));

  if (mode === "extension_relay")
    test("a job goes on by itself after Chrome stops the extension's worker", () =>
      restockDespite(() => rig.extension.stopWorker()));

  if (mode === "extension_relay")
    test("a job whose tab is taken back goes on in another, and leaves that one", async () => {
      const { inWorker, clickButton } = rig.extension;
      let taken: number[] = [];
      await restockDespite(async () => {
        taken = await inWorker(async () =>
          (await chrome.storage.session.get<any>("tabs")).tabs.map(({ tabId }) => tabId),
        );
        for (const id of taken) await clickButton(id);
        await until(async () => (await rig.extension.badge(taken.at(-1))) === "");
      });
      const open = await inWorker(async () => (await chrome.tabs.query({})).map(({ id }) => id));
      expect(open).toEqual(expect.arrayContaining(taken));
    });
});
