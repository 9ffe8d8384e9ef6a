import type { Discovery } from "./discovery.ts";
import type { Frames } from "./frames.ts";
import type { Line as FrameLine, Outline } from "./inside/walk.ts";
import type { World } from "./world.ts";

export interface Line extends FrameLine {
  world: World;
}

/** All the lines of a page at one moment, those of its frames among them. */
export interface Reading {
  world: World;
  url: string;
  title: string;
  height: number;
  lines: Line[];
}

/** One element, or one frame's whole document. */
export interface Scope {
  world: World;
  id?: number;
}

interface Sources {
  frames: Frames;
  discovery: Discovery;
  /** Whether what is far off screen and seems unchanged is read again. */
  afresh: boolean;
}

async function outlineOf({ discovery, afresh }: Sources, world: World, scope: number | null): Promise<Outline> {
  const isFirst = !discovery.knows(world);
  if (isFirst) await discovery.run(world);
  const outline = await world.call("outline", scope, afresh);
  const learned = !isFirst && outline.grown && (await discovery.run(world));
  return learned ? world.call("outline", scope, afresh) : outline;
}

async function linesInFrame(sources: Sources, owner: Line, id: number): Promise<Line[]> {
  const { frames } = sources;
  const inner = await frames.optional(
    frames.inside({ world: owner.world, id }).then((world) => readFrom(sources, world)),
  );
  if (!inner) return [{ ...owner, states: ["not answering"] }];
  const nested = inner.lines.map((line) => ({
    ...line,
    depth: line.depth + owner.depth + 1,
    top: line.top + owner.top,
    bottom: line.bottom + owner.top,
    raised: owner.raised,
  }));
  return [owner, ...nested];
}

async function readFrom(sources: Sources, world: World, scope: number | null = null): Promise<Reading> {
  const { title, height, lines: own } = await outlineOf(sources, world, scope);
  const lines = own.map((line) => Object.assign(line, { world }));
  const owners = lines.filter(({ role }) => role === "iframe");
  const framed = new Map(
    await Promise.all(owners.map(async (line) => [line, await linesInFrame(sources, line, line.id ?? 0)] as const)),
  );
  return { world, url: world.frame.url(), title, height, lines: lines.flatMap((line) => framed.get(line) ?? line) };
}

export async function read(sources: Sources, scope?: Scope): Promise<Reading> {
  return readFrom(sources, scope?.world ?? (await sources.frames.main()), scope?.id);
}
