import type { Protocol } from "puppeteer-core";
import type { Frames } from "./frames.ts";
import type { Mark } from "./inside/marks.ts";
import type { Box } from "./inside/pointer.ts";
import { lineText } from "./lines.ts";
import type { Line } from "./reading.ts";
import { mainSession } from "./sessions.ts";
import type { View } from "./view.ts";
import type { Handle, World } from "./world.ts";

export interface Shot {
  fullPage?: boolean;
  element?: Handle;
  format?: "png" | "jpeg" | "webp";
}

/** Chrome cannot draw a larger picture. */
const LONGEST_SIDE = 16_384;
const MOST_MARKS = 120;

/** Moves boxes of a frame's document into the page's viewport. */
async function projection(frames: Frames, world: World): Promise<(box: Box) => Box> {
  const owners = await frames.owners(world);
  const origins = await Promise.all(owners.map((owner) => owner.world.call("frameOrigin", owner.id)));
  return (box) =>
    origins.reduce<Box>(
      ({ x, y, width, height }, { scale, ...origin }) => ({
        x: origin.x + x * scale,
        y: origin.y + y * scale,
        width: width * scale,
        height: height * scale,
      }),
      box,
    );
}

async function areaOf(frames: Frames, { fullPage, element }: Shot): Promise<Protocol.Page.CaptureScreenshotRequest> {
  if (!fullPage && !element) return {};
  await element?.world.call("reveal", element.id);
  const { cssContentSize, cssVisualViewport } = await mainSession(frames.page).send("Page.getLayoutMetrics");
  let area: Box = cssContentSize;
  if (element) {
    const box = (await projection(frames, element.world))(await element.world.call("box", element.id));
    area = { ...box, x: box.x + cssVisualViewport.pageX, y: box.y + cssVisualViewport.pageY };
  }
  const [width, height] = [Math.max(1, area.width), Math.max(1, area.height)];
  const { pageX, pageY, clientWidth, clientHeight } = cssVisualViewport;
  const fits = (start: number, length: number, room: number): boolean => start >= 0 && start + length <= room;
  return {
    clip: { ...area, width, height, scale: Math.min(1, LONGEST_SIDE / Math.max(width, height)) },
    // Only where it must be: Chrome then lays the page out again, without its scroll bars.
    captureBeyondViewport: !fits(area.x - pageX, width, clientWidth) || !fits(area.y - pageY, height, clientHeight),
  };
}

export async function capture(frames: Frames, shot: Shot = {}): Promise<Buffer> {
  const { data } = await mainSession(frames.page).send("Page.captureScreenshot", {
    format: shot.format ?? "png",
    ...(await areaOf(frames, shot)),
  });
  return Buffer.from(data, "base64");
}

type NamedMark = Mark & Pick<Line, "role" | "name">;

const UNMARKED =
  /^(main|navigation|form|search|(alert)?dialog|table|(tree)?grid|menu(bar)?|tablist|tree|(radio)?group|iframe|scrollable)$/;

/** A screenshot with a numbered box on each control that can be seen. A mark's number is its ref's. */
export async function annotate(view: View): Promise<{ picture: Buffer; marks: NamedMark[]; unmarked: number }> {
  const { world: main, lines, height } = await view.read();
  const controls = lines.flatMap(({ id, ...line }) =>
    id !== undefined && line.bottom >= 0 && line.top < height && !UNMARKED.test(line.role) ? [{ ...line, id }] : [],
  );
  const found: (Line & Handle & { box: Box })[] = [];
  for (const [world, group] of Map.groupBy(controls, (line) => line.world)) {
    const project = await projection(view.frames, world);
    const boxes = await world.call(
      "reachableBoxes",
      group.map(({ id }) => id),
    );
    for (const [index, line] of group.entries()) {
      const box = boxes[index];
      if (box) found.push({ ...line, box: project(box) });
    }
  }
  const marks = found.slice(0, MOST_MARKS).map(({ box, role, name, ...handle }) => ({
    number: view.refOf(handle),
    role,
    name,
    x: Math.round(box.x),
    y: Math.round(box.y),
    width: Math.round(box.width),
    height: Math.round(box.height),
  }));
  const drawn = await main.call("drawMarks", (await capture(view.frames)).toString("base64"), marks);
  return { picture: Buffer.from(drawn, "base64"), marks, unmarked: found.length - marks.length };
}

export function markText({ number, role, name, x, y, width, height }: NamedMark): string {
  return `${lineText({ role, name, depth: 0, top: y, bottom: y + height }, number)} at ${x},${y} ${width}x${height}`;
}
