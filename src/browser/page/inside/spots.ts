import { frameOrigin, type Point } from "./pointer.ts";
import { idOf, Refusal } from "./registry.ts";
import { CONTROLS, roleOf } from "./roles.ts";
import { closest, elementAt } from "./tree.ts";

/** The element at a point of the viewport, and the point's offset in it; of a frame, in the frame's document. */
export function spotAt({ x, y }: Point): { id: number; offset: Point; frame: boolean } {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal(`That point is outside the viewport, which is ${innerWidth}x${innerHeight}.`);
  if (hit.matches("iframe, frame")) {
    const origin = frameOrigin(hit);
    return {
      id: idOf(hit),
      offset: { x: (x - origin.x) / origin.scale, y: (y - origin.y) / origin.scale },
      frame: true,
    };
  }
  const element = closest(hit, (other) => CONTROLS.has(roleOf(other) ?? "")) ?? hit;
  const box = element.getBoundingClientRect();
  return { id: idOf(element), offset: { x: x - box.x, y: y - box.y }, frame: false };
}
