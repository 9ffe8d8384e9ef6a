import { afterAll, beforeAll, expect, spyOn, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "puppeteer-core";
import sharp from "sharp";
import { SHOP_LOGIN } from "../../src/demo/shop/index.ts";
import { until } from "../support/basics.ts";
import { startChromium } from "../support/chromium.ts";
import { PHONE, Viewer } from "../support/live-view.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { watchRestock } from "../support/modes.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const LINK = /http\S+\/login\/\S+/;

const shop = startTestShop({ products: 200 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env, PINCER_LOG_LEVEL: "debug" });
const [owner, group] = [telegram.person(), telegram.member()];
let gateway, chromium, phones, log;

beforeAll(async () => {
  log = spyOn(process.stderr, "write").mockImplementation(() => true);
  [gateway, chromium] = await Promise.all([pincer.serveInside(), startChromium()]);
  phones = await connect({ browserWSEndpoint: chromium.socketUrl });
  // The toolkit's own id is spelt like the password, which the tests search for.
  await pincer.use({ ...shop, toolkit: async () => ({ ...(await shop.toolkit()), id: "shop" }) });
});
afterAll(async () => {
  await phones.disconnect();
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop(), chromium.stop()]);
  log.mockRestore();
});

async function signInByPhone(link: string) {
  const viewer = new Viewer(await phones.newPage());
  await viewer.page.setViewport(PHONE);
  const pages = async () => (await gateway.parts.browsers.current("default")?.pages()) ?? [];
  const others = await pages();
  await viewer.open(link);
  const tab = await until(async () =>
    (await pages()).find((page) => !others.includes(page) && page.url().endsWith(SHOP_LOGIN.path)),
  );
  for (const field of ["email", "password"] as const) {
    await viewer.focus(tab, SHOP_LOGIN.selectors[field]);
    await viewer.page.keyboard.type(SHOP_LOGIN[field]);
  }
  await viewer.page.tap("#enter");
  await until(() => tab.url().endsWith(SHOP_LOGIN.landing));
  await viewer.page.tap("#done");
  await until(() => tab.isClosed());
  await viewer.page.close();
}

test("a job that is logged out sends its operator alone a link, and ends right after a sign-in by phone", async () => {
  const restock = watchRestock(shop);
  const earlier = telegram.sent.length;
  shop.hook = (_, next) => {
    if (restock.written().length === 10) {
      shop.hook = undefined;
      shop.logOutEveryone();
    }
    return next();
  };
  await group.say(`/open ${shop.url}/assets/shop.css`);
  await group.say("/record");
  await group.sees("Recording.");
  model.script(callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } }), "All restocked.");
  await group.say("restock the backpacks");
  await group.tap("Approve");

  const paused = await group.sees(({ buttons }) => buttons.includes("Sign in"));
  expect(paused.text).toContain("0 failed");
  const link = LINK.exec((await owner.sees(LINK)).text)![0];
  await group.sees("The link is in a direct message.");
  const links = telegram.sent.slice(earlier).filter(({ text }) => LINK.test(text));
  expect(links.map(({ address }) => address)).toEqual([owner.address]);
  for (const method of ["HEAD", "GET"]) {
    expect((await fetch(link, { method, headers: { "user-agent": "TelegramBot (like TwitterBot)" } })).ok).toBe(true);
  }
  expect(restock.written().length).toBeLessThan(restock.rows);

  await signInByPhone(link);
  await group.sees(`${restock.rows} done, 0 failed`);
  await group.sees("All restocked.");
  restock.expectEachOnce();
  expect((await fetch(link)).status).toBe(401);

  await group.say("/record");
  const { file } = await group.sees(({ file }) => file?.kind === "animation");
  expect((await sharp(file!.bytes).metadata()).pages).toBe(1);
  expect(JSON.stringify(model.requests)).not.toContain(link);
});

/** The password is in no message, model request, log or file of the home. */
function expectNoPassword() {
  const logged = log.mock.calls.map(([line]) => String(line)).join("");
  expect(logged).toContain("A live view was opened");
  const said = JSON.stringify([telegram.sent.map(({ versions }) => versions), model.requests]);
  expect(logged + said).not.toContain(SHOP_LOGIN.password);
  const files = readdirSync(pincer.home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(files).toContain(pincer.home.database);
  const holds = (file: string) =>
    (["utf8", "utf16le"] as const).some((encoding) => readFileSync(file).includes(SHOP_LOGIN.password, 0, encoding));
  expect(files.filter(holds)).toEqual([]);
}

test("/login signs in with no job waiting, keeps no password, and outlives a restart", async () => {
  shop.logOutEveryone();
  const colleague = telegram.person(telegram.users.colleague);
  await colleague.say(`/login ${shop.url}/admin`);
  await signInByPhone(LINK.exec((await colleague.sees(LINK)).text)![0]);
  await gateway.stop();
  expectNoPassword();
  gateway = await pincer.serveInside();
  await colleague.say("/run restock tag=tent");
  expect((await colleague.sees(({ buttons }) => buttons.includes("Approve"))).text).toContain("rows will change");
});

test("/login gives no link for a private address, or to a viewer", async () => {
  await owner.say(`/login http://localhost:${new URL(gateway.url).port}/`);
  await owner.sees("Pincer's own gateway");
  const viewer = telegram.person("7001");
  await viewer.say("hello");
  const code = /pincer pair (\w+)/.exec((await viewer.sees("pairing code")).text)![1];
  await (await pincer.client()).call("people.pair", { code, role: "viewer" });
  await viewer.say(`/login ${shop.url}`);
  await viewer.sees(/only an operator/i);
  expect(viewer.messages().filter(({ text }) => LINK.test(text))).toEqual([]);
});
