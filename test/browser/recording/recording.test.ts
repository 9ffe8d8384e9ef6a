import { afterAll, expect, test } from "bun:test";
import sharp from "sharp";
import { startRecording } from "../../../src/browser/recording/index.ts";
import { testBrowsers } from "../../support/browser.ts";

const { browsers, home, clock, close } = await testBrowsers();
afterAll(close);

async function pageIn(colour: string) {
  const page = await browsers.newPage("default");
  await page.setContent(`<body style="background:${colour};height:100vh" onclick="this.style.background='#00f'">`);
  await page.screenshot();
  return page;
}

async function colourAt(path: string, frame: number, x: number, y: number) {
  const pixel = sharp(path, { page: frame }).extract({ left: x, top: y, width: 1, height: 1 });
  return [...(await pixel.removeAlpha().raw().toBuffer())];
}

test("a GIF shows the page before, a marker where it was clicked, and the page after", async () => {
  const page = await pageIn("#0f0");
  const recording = await startRecording(page, home, clock);
  recording.markClick(320, 160);
  await page.mouse.click(320, 160);
  await page.screenshot();
  const { file, frames, bytes, width, height } = await recording.stop();

  expect(await sharp(file.path).metadata()).toMatchObject({ format: "gif", pages: frames, width: 800, height });
  expect([file.kind, bytes, width]).toEqual(["animation", Bun.file(file.path).size, 800]);
  expect(await colourAt(file.path, 0, 200, 100)).toEqual([0, 255, 0]);
  expect(await colourAt(file.path, 1, 200, 100)).toEqual([229, 36, 59]);
  expect(await colourAt(file.path, frames - 1, 200, 100)).toEqual([0, 0, 255]);
});

test("a tab behind another is still drawn, before and after it is recorded", async () => {
  const page = await browsers.newPage("default", { background: true });
  await page.setContent(`<body style="background:#f00">`);
  await browsers.newPage("default");
  const { file } = await (await startRecording(page, home, clock)).stop();
  expect(await colourAt(file.path, 0, 10, 10)).toEqual([255, 0, 0]);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  expect((await sharp(await page.screenshot()).stats()).dominant.r).toBeGreaterThan(240);
});

test("a page that never changes gives one frame", async () => {
  const recording = await startRecording(await pageIn("#0f0"), home, clock);
  expect((await recording.stop()).frames).toBe(1);
});

test("a recording follows to another tab, and outlives it", async () => {
  const recording = await startRecording(await pageIn("#0f0"), home, clock);
  const other = await pageIn("#f00");
  await recording.follow(other);
  await other.close();
  const { file, frames } = await recording.stop();
  expect(await colourAt(file.path, frames - 1, 10, 10)).toEqual([255, 0, 0]);
});
