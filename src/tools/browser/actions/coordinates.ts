import { z } from "zod";
import { type Action, defineMcp } from "../action.ts";
import { clickRef, drag, hover } from "./pointer.ts";

const x = z.number().min(0).describe("CSS pixels from the viewport's left");
const y = z.number().min(0).describe("CSS pixels from the viewport's top");

/** An action under the name and arguments that Playwright MCP has for points of the viewport. */
function atPoints(action: Action, name: string, mcp: Action["mcp"]): Action {
  return { ...action, name, description: mcp?.description ?? action.description, offered: false, cli: undefined, mcp };
}

export const clickAt = atPoints(
  clickRef,
  "click_at",
  defineMcp({
    name: "browser_mouse_click_xy",
    description: "Click at a point of the viewport.",
    input: z.object({
      x,
      y,
      button: z.enum(["left", "right", "middle"]).optional(),
      clickCount: z.int().min(1).max(2).optional(),
    }),
    toArgs: ({ x, y, button, clickCount }) => ({ ref: `${x},${y}`, button, doubleClick: clickCount === 2 }),
  }),
);

export const hoverAt = atPoints(
  hover,
  "hover_at",
  defineMcp({
    name: "browser_mouse_move_xy",
    description: "Move the pointer to a point of the viewport.",
    input: z.object({ x, y }),
    toArgs: ({ x, y }) => ({ ref: `${x},${y}` }),
  }),
);

export const dragAt = atPoints(
  drag,
  "drag_at",
  defineMcp({
    name: "browser_mouse_drag_xy",
    description: "Drag from one point of the viewport to another.",
    input: z.object({ startX: x, startY: y, endX: x, endY: y }),
    toArgs: ({ startX, startY, endX, endY }) => ({ ref: `${startX},${startY}`, to: `${endX},${endY}` }),
  }),
);
