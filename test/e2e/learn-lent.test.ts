import { expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { serveIn } from "../support/modes.ts";
import { startTestShop } from "../support/shop.ts";
import { unstamped, withMoreTents } from "../support/shop-admin.ts";

test("a lent tab is watched where it is, with no link, and stays open", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const shop = cleanUp.adopt(startTestShop({ products: 140 }), (started) => started.stop());
  const { pincer, extension } = await serveIn("extension_relay", cleanUp);
  expect(await pincer.run("skills", "learn", "start")).toMatchObject({
    code: 2,
    err: expect.stringContaining("No tab is open"),
  });
  const tab = await extension!.openTab(shop.loginUrl);
  await extension!.clickButton(tab);
  await until(async () => (await pincer.run("browser", "tabs")).out.includes("/admin"));

  expect(await pincer.json("skills", "learn", "start")).toEqual({ url: `${shop.url}/admin` });
  await pincer.json("browser", "select", "[name=tag]", "backpack");
  await pincer.json("browser", "click", "[aria-label='Edit BAC-00001']");
  await pincer.json("browser", "fill", "#editor [name=stock]", "15");
  await pincer.json("browser", "click", "#save");
  const { recipes } = await pincer.json("skills", "learn", "finish", "--yes");

  const before = shop.snapshot();
  await pincer.json("run", recipes[0].id, "--input", "tag=tent", "--input", "amount=10", "--yes");
  expect(unstamped(shop.snapshot())).toEqual(withMoreTents(before));
  expect(await extension!.inWorker(async (id) => (await chrome.tabs.get(id)).url, tab)).toBe(`${shop.url}/admin`);
});
