import { z } from "zod";

/** A point in the picture, as fractions of its width and height. */
const point = { x: z.number().min(0).max(1), y: z.number().min(0).max(1) };
const side = z.int().min(50).max(4000);

const key = z.enum([
  "Enter",
  "Tab",
  "Backspace",
  "Delete",
  "Escape",
  "ArrowLeft",
  "ArrowRight",
  "ArrowUp",
  "ArrowDown",
  "Home",
  "End",
  "PageUp",
  "PageDown",
]);

const input = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("touch"),
    finger: z.int().min(0).max(1),
    phase: z.enum(["start", "move", "end"]),
    ...point,
  }),
  z.object({
    type: z.literal("mouse"),
    phase: z.enum(["start", "move", "end"]),
    clicks: z.int().min(0).max(3),
    ...point,
  }),
  z.object({ type: z.literal("wheel"), dx: z.number(), dy: z.number(), ...point }),
  z.object({ type: z.literal("text"), text: z.string().max(10_000) }),
  z.object({ type: z.literal("key"), key, shift: z.boolean().optional() }),
  z.object({ type: z.literal("selectAll") }),
]);

const size = z.object({
  type: z.literal("size"),
  width: side,
  height: side,
  touch: z.boolean(),
});

const fromViewer = z.discriminatedUnion("type", [
  input,
  size,
  z.object({ type: z.literal("answer"), accept: z.boolean(), text: z.string().max(10_000) }),
  z.object({ type: z.enum(["seen", "back", "reload"]) }),
  z.object({ type: z.literal("choose"), indexes: z.array(z.int()) }),
  z.object({ type: z.literal("done") }),
  z.object({ type: z.literal("leave") }),
]);

export type Key = z.output<typeof key>;
export type Input = z.output<typeof input>;
export type Size = z.output<typeof size>;
export type FromViewer = z.output<typeof fromViewer>;

/** Where a tap should bring up the phone's keyboard, and which one. Never what the field holds. */
export interface Field {
  x: number;
  y: number;
  width: number;
  height: number;
  secret: boolean;
  inputMode: string;
}

/** What a `<select>` offers. */
export interface Choices {
  title: string;
  multiple: boolean;
  options: { index: number; label: string; group?: string; selected: boolean; disabled: boolean }[];
}

export type ToViewer =
  | ({ type: "choices" } & Choices)
  | { type: "frame"; jpeg: string }
  | { type: "page"; host: string; secure: boolean; popup: boolean; fields: Field[] }
  | { type: "dialog"; kind: string; message: string }
  | { type: "notice"; text: string }
  | { type: "end"; done: boolean; text: string };

/** Parses a viewer's message. A wrong one is dropped in silence, as an error about it could quote a password. */
export function parseMessage(text: string): FromViewer | undefined {
  try {
    return fromViewer.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
