import type { CDPSession, KeyInput, Page } from "puppeteer-core";
import type { Input } from "./protocol.ts";

const TOUCH = { start: "touchStart", move: "touchMove", end: "touchEnd" } as const;
const MOUSE = { start: "mousePressed", move: "mouseMoved", end: "mouseReleased" } as const;

// A code that is pasted into a row of one-digit boxes needs a key event for each digit.
const TYPED_KEY_BY_KEY = /^\P{Cc}{1,16}$/u;

interface Target {
  page: Page;
  session: CDPSession;
  /** What the picture shows, in CSS pixels. */
  extent: { width: number; height: number };
}

/** Makes a person's input in the tab, as real events. */
export async function perform(input: Input, { page, session, extent }: Target): Promise<unknown> {
  const at = "x" in input ? { x: input.x * extent.width, y: input.y * extent.height } : { x: 0, y: 0 };
  switch (input.type) {
    case "touch":
      return session.send("Input.dispatchTouchEvent", {
        type: TOUCH[input.phase],
        touchPoints: [{ ...at, id: input.finger }],
      });
    case "mouse":
      return session.send("Input.dispatchMouseEvent", {
        type: MOUSE[input.phase],
        ...at,
        button: input.clicks > 0 ? "left" : "none",
        clickCount: input.phase === "move" ? 0 : input.clicks,
      });
    case "wheel":
      return session.send("Input.dispatchMouseEvent", {
        type: "mouseWheel",
        ...at,
        deltaX: input.dx,
        deltaY: input.dy,
      });
    case "text":
      return TYPED_KEY_BY_KEY.test(input.text)
        ? page.keyboard.type(input.text)
        : page.keyboard.sendCharacter(input.text);
    case "key":
      return input.shift
        ? holding(page, "Shift", () => page.keyboard.press(input.key))
        : page.keyboard.press(input.key);
    case "selectAll":
      return holding(page, "Control", () => page.keyboard.press("a", { commands: ["SelectAll"] }));
  }
}

async function holding(page: Page, modifier: KeyInput, press: () => Promise<void>): Promise<void> {
  await page.keyboard.down(modifier);
  await press().finally(() => page.keyboard.up(modifier));
}

/** Merges two scrolls or two moves in a row into one, so that a slow tab does not fall behind. */
export function combine(first: Input, second: Input): Input | undefined {
  if (first.type === "wheel" && second.type === "wheel") {
    return { ...second, dx: first.dx + second.dx, dy: first.dy + second.dy };
  }
  const mover = (input: Input): unknown =>
    "phase" in input && input.phase === "move" && ("finger" in input ? `finger ${input.finger}` : "mouse");
  return mover(first) && mover(first) === mover(second) ? second : undefined;
}
