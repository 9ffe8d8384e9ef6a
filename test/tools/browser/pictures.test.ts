import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import sharp from "sharp";
import { adminTable, refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

async function pictureAt(path: string) {
  const { data, info } = await sharp(path).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const colourAt = (x: number, y: number) => [...data.subarray((y * info.width + x) * 3).subarray(0, 3)];
  return { width: info.width, height: info.height, colourAt };
}

const RED = [255, 0, 0];
const WHITE = [255, 255, 255];
const SQUARE = `<div id="square" style="width: 60px; height: 40px; background: red"></div>`;

inEachMode((pages) => {
  const shot = async (args = {}) => pictureAt((await pages.run("screenshot", args)).image!.path);

  test("a screenshot shows the viewport, the whole page or one element", async () => {
    await pages.open(`<body style="margin: 0"><div style="height: 3000px"></div>${SQUARE}`);
    const viewport = await shot();
    expect([viewport.width, viewport.height]).toEqual(await pages.value("[innerWidth, innerHeight]"));
    const whole = await shot({ fullPage: true });
    expect([whole.height, whole.colourAt(5, 3020)]).toEqual([3040, RED]);
    const element = await shot({ ref: "#square" });
    expect([element.width, element.height, element.colourAt(0, 0), element.colourAt(59, 39)]).toEqual([
      60,
      40,
      RED,
      RED,
    ]);
    const jpeg = await pages.run("screenshot", { format: "jpeg" });
    expect((await sharp(jpeg.image!.path).metadata()).format).toBe("jpeg");
  });

  test("an element of a centred page, and one in a cross-origin frame, are cut out exactly", async () => {
    const frame = `<iframe src="${pages.otherSite}${pages.serve(SQUARE.replace("square", "inner"))}"></iframe>`;
    await pages.open(
      `<main style="width: 400px; margin: auto; height: 4000px">${SQUARE}<p style="height: 2000px"></p>${frame}`,
    );
    for (const ref of ["#square", "#inner"]) {
      const { colourAt } = await shot({ ref });
      expect([colourAt(1, 1), colourAt(58, 38)]).toEqual([RED, RED]);
    }
  });

  test("for a caller that wants pictures, an action comes with one of the page after it", async () => {
    const me = pages.caller("test:1", { screenshot: true });
    await me.open(
      `<button onclick="document.body.style.background = 'red'">Paint</button><a href="#" onclick="alert(1)">Ask</a>`,
    );
    const { image } = await me.run("click", { selector: "button" });
    expect((await pictureAt(image!.path)).colourAt(400, 400)).toEqual(RED);
    expect((await me.run("observe")).image).toBeDefined();
    expect((await me.run("get_url")).image).toBeUndefined();
    expect(await me.run("click", { selector: "a" })).toMatchObject({
      text: expect.stringContaining("dialog"),
      image: undefined,
    });
    await me.text("handle_dialog", { accept: true });
  });

  test("marks box each control that can be seen, frames' too, and leave the page as it was", async () => {
    const frame =
      pages.otherSite + pages.serve(`<body style="margin: 0"><button style="width: 50px; height: 30px">Pay</button>`);
    const at = (x: number, y: number) =>
      `style="position: absolute; left: ${x}px; top: ${y}px; width: 100px; height: 60px; border: 0; background: white"`;
    await pages.open(
      () =>
        new Response(
          `<button ${at(100, 100)} onclick="this.textContent = 'Saved'">Save</button><iframe src="${frame}" ${at(300, 200)}></iframe>
      <button ${at(100, 300)}>Covered</button><div ${at(100, 300)}></div><button ${at(100, 3000)}>Far</button>`,
          { headers: { "content-type": "text/html", "content-security-policy": "img-src 'none'; connect-src 'none'" } },
        ),
    );
    await pages.text("wait_for", { text: "Pay" });
    await pages.value(
      `changes = 0; void new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true })`,
    );
    const { data, image, text } = await pages.run("annotate_som");
    expect(data).toMatchObject([
      { name: "Save", x: 100, y: 100, width: 100, height: 60 },
      { name: "Pay", x: 300, y: 200, width: 50, height: 30 },
    ]);
    expect((await pictureAt(image!.path)).colourAt(150, 160)).not.toEqual(WHITE);
    expect((await shot()).colourAt(150, 160)).toEqual(WHITE);
    expect(await pages.value("[changes, scrollY]")).toEqual([0, 0]);
    expect(await pages.text("click_ref", { ref: refIn(text, "Save").slice(1) })).toContain("Saved");
  });

  test("marks on a scrolled table are those of the rows on screen", async () => {
    await pages.open(adminTable(200));
    await pages.text("scroll", { direction: "bottom" });
    const { text } = await pages.run("annotate_som");
    expect(text).toContain('"Product 200"');
    expect(text).not.toContain('"Product 100"');
  });

  test("highlight outlines an element and changes no markup", async () => {
    await pages.open(`<body style="margin: 50px">${SQUARE}`);
    const before = await pages.value("document.body.outerHTML");
    await pages.text("highlight", { ref: "#square" });
    expect(await pages.value("[document.body.outerHTML, getComputedStyle(square).outlineStyle]")).toEqual([
      before,
      "solid",
    ]);
  });

  test("pdf prints the page", async () => {
    await pages.open("<h1>Invoice</h1>");
    expect(readFileSync((await pages.run("pdf")).files![0]!.path, "latin1")).toStartWith("%PDF-");
  });

  test("a recording gives a GIF that decodes, with the frame count and size that it states", async () => {
    expect(await pages.error("stop_gif_recording")).toContain("No recording is running");
    await pages.open(`<button onclick="document.body.style.background = 'red'">Paint</button>`);
    await pages.text("start_gif_recording");
    expect(await pages.error("start_gif_recording")).toContain("running already");
    await pages.text("click", { selector: "button" });
    const { files, text } = await pages.run("stop_gif_recording");
    const { format, width, height, pages: frames = 0 } = await sharp(files![0]!.path).metadata();
    expect([files![0]!.kind, format, width]).toEqual(["animation", "gif", 800]);
    expect(frames).toBeGreaterThan(1);
    expect(text).toContain(`${frames} frames, ${width}x${height}`);
    const last = await sharp(files![0]!.path, { page: frames - 1 }).stats();
    expect(last.dominant).toMatchObject({ r: 248, g: 8, b: 8 });
  });
});
