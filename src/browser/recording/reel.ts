export const MOST_FRAMES = 200;
export const LONGEST_SIDE = 800;

/** A place in the viewport, as shares of its width and height. */
export interface Mark {
  x: number;
  y: number;
}

export interface Frame {
  /** The frame's picture in base64, as Chrome sends it. */
  png: string;
  at: number;
  mark?: Mark;
}

const SHORTEST_FRAME_MS = 100;
const MARK_MS = 500;
const LONGEST_PAUSE_MS = 1500;
const LAST_FRAME_MS = 2000;

/** The frames of a recording: only changes, and never more than fit. */
export class Reel {
  readonly frames: Frame[] = [];

  add(png: string, at: number): void {
    const [before, last] = [this.frames.at(-2), this.frames.at(-1)];
    if (last?.png === png) return;
    if (before && last && !last.mark && last.at - before.at < SHORTEST_FRAME_MS) this.frames.pop();
    this.#push({ png, at });
  }

  /** Shows the mark on the page as it was when it was clicked. */
  mark(mark: Mark, at: number): void {
    const last = this.frames.at(-1);
    if (last) this.#push({ png: last.png, at, mark });
  }

  /** How long each frame is shown. Waits are cut short, and clicks are drawn out so that they can be seen. */
  delays(): number[] {
    return this.frames.map(({ at, mark }, i) => {
      const next = this.frames[i + 1];
      if (!next) return LAST_FRAME_MS;
      return mark ? MARK_MS : Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_FRAME_MS, next.at - at));
    });
  }

  #push(frame: Frame): void {
    this.frames.push(frame);
    if (this.frames.length > MOST_FRAMES) this.frames.splice(leastMissed(this.frames), 1);
  }
}

/** The frame whose loss leaves the smallest gap. Clicks go last, and the two ends never. */
function leastMissed(frames: readonly Frame[]): number {
  const inner = frames.slice(1, -1).map(({ mark }, i) => ({
    index: i + 1,
    marked: mark ? 1 : 0,
    gap: (frames[i + 2]?.at ?? 0) - (frames[i]?.at ?? 0),
  }));
  return inner.sort((a, b) => a.marked - b.marked || a.gap - b.gap)[0]?.index ?? 1;
}
