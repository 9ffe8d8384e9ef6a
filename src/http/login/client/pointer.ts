import { element, type Send, showNotice } from "./page.ts";

export interface Point {
  x: number;
  y: number;
}

const PIXELS_A_LINE = 16;

/** Passes on two fingers, or the mouse. The tab itself makes taps, scrolling and zooming of them. */
export function followPointer(send: Send, onTap: (point: Point, byTouch: boolean) => void): void {
  const picture = element("picture");
  let byTouch = false;
  const fingers: (number | undefined)[] = [undefined, undefined];
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const box = picture.getBoundingClientRect();
    const clamp = (fraction: number): number => Math.min(1, Math.max(0, fraction));
    return { x: clamp((clientX - box.x) / box.width), y: clamp((clientY - box.y) / box.height) };
  };
  const touch = (phase: "start" | "move" | "end") => (event: PointerEvent) => {
    if (phase === "start") {
      byTouch = event.pointerType === "touch";
      showNotice("");
    }
    const finger = fingers.indexOf(phase === "start" ? undefined : event.pointerId);
    if (event.pointerType !== "touch" || finger < 0) return;
    fingers[finger] = phase === "end" ? undefined : event.pointerId;
    send({ type: "touch", finger, phase, ...pointOf(event) });
  };
  picture.addEventListener("pointerdown", touch("start"));
  picture.addEventListener("pointermove", touch("move"));
  picture.addEventListener("pointerup", touch("end"));
  picture.addEventListener("pointercancel", touch("end"));

  // Only mouse events count the clicks of a double click, but a browser also makes them up after a tap.
  const mouse = (phase: "start" | "move" | "end") => (event: MouseEvent) => {
    event.preventDefault();
    if (byTouch || event.button !== 0) return;
    const clicks = phase === "move" ? event.buttons & 1 : Math.min(3, event.detail || 1);
    send({ type: "mouse", phase, clicks, ...pointOf(event) });
  };
  picture.addEventListener("mousedown", mouse("start"));
  picture.addEventListener("mousemove", mouse("move"));
  picture.addEventListener("mouseup", mouse("end"));
  picture.addEventListener("click", (event) => onTap(pointOf(event), byTouch));
  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
    send({ type: "wheel", dx: event.deltaX * unit, dy: event.deltaY * unit, ...pointOf(event) });
  });
}
