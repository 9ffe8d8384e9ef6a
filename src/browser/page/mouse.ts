import type { CDPSession, Protocol } from "puppeteer-core";
import type { Point } from "./inside/pointer.ts";
import { type Modifier, modifierBits } from "./keyboard.ts";

export interface Press {
  button?: "left" | "right" | "middle";
  double?: boolean;
  modifiers?: Modifier[];
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const DRAG_STEPS = 5;

function send(client: CDPSession, event: Protocol.Input.DispatchMouseEventRequest): Promise<void> {
  return client.send("Input.dispatchMouseEvent", event);
}

export function moveMouse(client: CDPSession, point: Point): Promise<void> {
  return send(client, { type: "mouseMoved", ...point });
}

/**
 * Clicks, with all the events sent in one go: Chrome keeps the order, and a dialog that opens midway leaves no button
 * held.
 */
export async function clickAt(client: CDPSession, point: Point, press: Press): Promise<void> {
  const { button = "left", double, modifiers = [] } = press;
  const event = { ...point, button, modifiers: modifierBits(modifiers) };
  await Promise.all([
    moveMouse(client, point),
    ...(double ? [1, 2] : [1]).flatMap((clickCount) => [
      send(client, { ...event, type: "mousePressed", clickCount, buttons: BUTTON_BITS[button] }),
      send(client, { ...event, type: "mouseReleased", clickCount }),
    ]),
  ]);
}

/** Drags, both by native drag and drop, which Chrome hands to the debugger, and for pages that follow the mouse. */
export async function dragMouse(
  client: CDPSession,
  from: Point,
  destination: () => Promise<Point>,
  { straight = false } = {},
): Promise<void> {
  let data: Protocol.Input.DragData | undefined;
  const intercept = (event: Protocol.Input.DragInterceptedEvent): void => {
    data = event.data;
  };
  const held = { button: "left", buttons: 1 } as const;
  let at = from;
  const glide = async (to: Point): Promise<void> => {
    const start = at;
    for (let step = 1; step <= DRAG_STEPS; step++) {
      at = { x: start.x + ((to.x - start.x) * step) / DRAG_STEPS, y: start.y + ((to.y - start.y) * step) / DRAG_STEPS };
      if (!data) await send(client, { type: "mouseMoved", ...at, ...held });
    }
  };
  client.on("Input.dragIntercepted", intercept);
  await client.send("Input.setInterceptDrags", { enabled: true });
  try {
    await moveMouse(client, from);
    await send(client, { type: "mousePressed", ...from, ...held, clickCount: 1 });
    // The drag has to begin before the page scrolls to its destination.
    if (!straight) await glide({ x: from.x + 10, y: from.y + 5 });
    await glide(await destination());
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      if (data) await client.send("Input.dispatchDragEvent", { type, ...at, data });
    }
  } finally {
    client.off("Input.dragIntercepted", intercept);
    await send(client, { type: "mouseReleased", ...at, button: "left", clickCount: 1 });
    await client.send("Input.setInterceptDrags", { enabled: false });
  }
}
