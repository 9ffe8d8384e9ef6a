import type { Point } from "./pointer.ts";

const MOST_SHAPES = 5;
const ALONG = [0.5, 0.125, 0.375, 0.625, 0.875];

/** Points on the outlines of an SVG shape or group: with no fill, only the outline takes the pointer. */
export function* strokePoints(element: Element): Generator<Point> {
  if (!(element instanceof SVGElement)) return;
  const shapes = [element, ...element.querySelectorAll("*")].filter((shape) => shape instanceof SVGGeometryElement);
  for (const shape of shapes.filter((shape) => shape.checkVisibility()).slice(0, MOST_SHAPES)) {
    const toViewport = shape.getScreenCTM();
    if (!toViewport) continue;
    for (const share of ALONG) {
      const { x, y } = shape.getPointAtLength(shape.getTotalLength() * share).matrixTransform(toViewport);
      yield { x, y };
    }
  }
}
