import { applyPalette, GIFEncoder, type Palette, quantize } from "gifenc";
import sharp from "sharp";
import { type Frame, LONGEST_SIDE, type Mark } from "./reel.ts";

export interface Film {
  frames: Frame[];
  delays: number[];
}

interface Size {
  width: number;
  height: number;
}

export type Gif = Size & { content: Uint8Array };

const PAGE_COLOURS = 253;
const [RED, WHITE, UNCHANGED] = [253, 254, 255];
const OWN_COLOURS = [
  [229, 36, 59],
  [255, 255, 255],
  [0, 0, 0],
];
const PALETTE_FRAMES = 12;
const KEEP_PREVIOUS_FRAME = 1;

/** One palette for all frames, and only the pixels that changed: a third of the size of whole frames. */
export async function encode({ frames, delays }: Film): Promise<Gif> {
  const size = await sizeOf(frames);
  const colours = await paletteOf(frames, size);
  const palette = [...colours, ...Array(PAGE_COLOURS - colours.length).fill([0, 0, 0]), ...OWN_COLOURS];
  const gif = GIFEncoder();
  let previous: Uint8Array | undefined;
  for (const [i, frame] of frames.entries()) {
    const pixels = applyPalette(await rgbaOf(frame, size), colours);
    if (frame.mark) drawMark(pixels, size, frame.mark);
    const changes = pixels.map((colour, at) => (colour === previous?.[at] ? UNCHANGED : colour));
    gif.writeFrame(changes, size.width, size.height, {
      ...(previous ? { transparent: true, transparentIndex: UNCHANGED } : { palette }),
      delay: delays[i],
      dispose: KEEP_PREVIOUS_FRAME,
    });
    previous = pixels;
  }
  gif.finish();
  return { ...size, content: gif.bytes() };
}

/** The size of a recording is that of its last frame, in case the window was resized. */
async function sizeOf(frames: Frame[]): Promise<Size> {
  const { width, height } = await sharp(Buffer.from(frames.at(-1)?.png ?? "", "base64")).metadata();
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

async function rgbaOf({ png }: Frame, size: Size): Promise<Uint8Array> {
  const image = sharp(Buffer.from(png, "base64")).resize({ ...size, fit: "contain", background: "white" });
  // Copied, because gifenc reads an array's whole buffer.
  return new Uint8Array(await image.ensureAlpha().raw().toBuffer());
}

async function paletteOf(frames: Frame[], size: Size): Promise<Palette> {
  const step = Math.ceil(frames.length / PALETTE_FRAMES);
  const sample = frames.toReversed().filter((_, i) => i % step === 0);
  const pixels = await Promise.all(sample.map((frame) => rgbaOf(frame, size)));
  return quantize(new Uint8Array(Bun.concatArrayBuffers(pixels)), PAGE_COLOURS);
}

/** From the centre outwards: a dot, a gap, and a ring edged in white so that it shows on any page. */
const RINGS = [
  { radius: 3, colour: RED },
  { radius: 11, colour: undefined },
  { radius: 12.5, colour: WHITE },
  { radius: 16, colour: RED },
  { radius: 17.5, colour: WHITE },
];

function drawMark(pixels: Uint8Array, { width, height }: Size, mark: Mark): void {
  const [centreX, centreY, reach] = [Math.round(mark.x * width), Math.round(mark.y * height), 18];
  for (let y = Math.max(0, centreY - reach); y < Math.min(height, centreY + reach); y++) {
    for (let x = Math.max(0, centreX - reach); x < Math.min(width, centreX + reach); x++) {
      const colour = RINGS.find(({ radius }) => Math.hypot(x - centreX, y - centreY) <= radius)?.colour;
      if (colour !== undefined) pixels[y * width + x] = colour;
    }
  }
}
