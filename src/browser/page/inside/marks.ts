import { type Box, freePoint } from "./pointer.ts";
import { elementOf } from "./registry.ts";

export interface Mark extends Box {
  number: number;
}

const COLOURS = ["#d7263d", "#1b59f8", "#0a7d3b", "#8e24aa", "#b45309", "#00727c"];
const TAG_HEIGHT = 15;

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** The box of each element that a pointer could reach without scrolling. */
export function reachableBoxes(ids: number[]): (Box | null)[] {
  return ids.map((id) => {
    try {
      const element = elementOf(id);
      return freePoint(element) ? boxOf(element) : null;
    } catch {
      return null;
    }
  });
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Beside the box, clear of other marks and of the label that may stand above its start; else in its corner. */
function placeTag(mark: Box, width: number, taken: Box[]): Box {
  const corner = { x: Math.max(0, mark.x), y: Math.max(0, mark.y) };
  const places = [
    { x: mark.x - width, y: corner.y },
    { x: mark.x + mark.width - width, y: mark.y - TAG_HEIGHT },
    { x: mark.x + mark.width, y: corner.y },
  ].map((point) => ({ ...point, width, height: TAG_HEIGHT }));
  const isFree = (tag: Box): boolean =>
    tag.x >= 0 && tag.y >= 0 && tag.x + width <= innerWidth && !taken.some((box) => box !== mark && overlap(tag, box));
  return places.find(isFree) ?? { ...corner, width, height: TAG_HEIGHT };
}

/** Draws on a copy of a screenshot, off screen, so that the page never changes. Base64 PNG in and out. */
export async function drawMarks(screenshot: string, marks: Mark[]): Promise<string> {
  const bytes = Uint8Array.from(atob(screenshot), (character) => character.charCodeAt(0));
  const picture = await createImageBitmap(new Blob([bytes]));
  const canvas = Object.assign(document.createElement("canvas"), { width: innerWidth, height: innerHeight });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser gave no canvas to draw on.");
  pen.drawImage(picture, 0, 0, innerWidth, innerHeight);
  pen.font = "bold 12px sans-serif";
  pen.lineWidth = 2;
  const colourOf = ({ number }: Mark): string => COLOURS[number % COLOURS.length] ?? "red";
  for (const mark of marks) {
    pen.strokeStyle = colourOf(mark);
    pen.strokeRect(mark.x, mark.y, mark.width, mark.height);
  }
  const taken: Box[] = [...marks];
  for (const mark of marks) {
    const tag = placeTag(mark, pen.measureText(String(mark.number)).width + 6, taken);
    taken.push(tag);
    pen.fillStyle = colourOf(mark);
    pen.fillRect(tag.x, tag.y, tag.width, tag.height);
    pen.fillStyle = "white";
    pen.fillText(String(mark.number), tag.x + 3, tag.y + 12);
  }
  return canvas.toDataURL().replace(/^.*,/, "");
}

/** An animation leaves the element's attributes and styles alone, and ends by itself. */
export function highlight(id: number, ms: number): void {
  const element = elementOf(id);
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const look = { outline: `3px solid ${COLOURS[0]}`, outlineOffset: "2px" };
  element.animate([look, look], ms);
}
