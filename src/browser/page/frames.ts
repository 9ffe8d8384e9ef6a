import type { Frame, Page } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import { frameIdOf } from "./sessions.ts";
import { within } from "./waits.ts";
import { asDocumentGone, DocumentGoneError, type Handle, World } from "./world.ts";

const FRAME_TIMEOUT = 2 * SECOND;

/** The worlds of a page's frames, and how they nest. */
export class Frames {
  readonly #worlds = new WeakMap<Frame, Promise<World>>();

  constructor(
    readonly page: Page,
    private readonly source: () => Promise<string>,
    readonly clock: Clock,
  ) {}

  main(): Promise<World> {
    return this.of(this.page.mainFrame());
  }

  async of(frame: Frame): Promise<World> {
    const known = this.#worlds.get(frame);
    const world = await known?.catch(() => undefined);
    if (world?.alive) return world;
    if (this.#worlds.get(frame) !== known) return this.of(frame);
    const opening = this.source().then((source) => World.open(frame, source));
    this.#worlds.set(frame, opening);
    return opening;
  }

  /** The document that an `<iframe>` shows. */
  async inside({ world, id }: Handle): Promise<World> {
    const { frameId } = await world.node(id);
    const frame = world.frame.childFrames().find((child) => frameIdOf(child) === frameId);
    if (!frame) throw new DocumentGoneError();
    return this.of(frame);
  }

  /** The `<iframe>` elements that a document lies in, innermost first. */
  async owners({ frame }: World): Promise<Handle[]> {
    const parent = frame.parentFrame();
    if (!parent) return [];
    const world = await this.of(parent);
    const { backendNodeId } = await world.client
      .send("DOM.getFrameOwner", { frameId: frameIdOf(frame) })
      .catch(asDocumentGone);
    return [{ world, id: await world.idOf(backendNodeId) }, ...(await this.owners(world))];
  }

  /** Gives undefined for work in a frame that fails or hangs, so that one frame does not cost the whole page. */
  optional<T>(work: Promise<T>): Promise<T | undefined> {
    return within(this.clock, FRAME_TIMEOUT, work).catch(() => undefined);
  }

  /** Asks every frame, the main one first. */
  async each<T>(ask: (world: World) => Promise<T[]>): Promise<T[]> {
    const children = this.page.frames().filter((frame) => frame.parentFrame());
    const answers = await Promise.all([
      this.main().then(ask),
      ...children.map((frame) => this.optional(this.of(frame).then(ask))),
    ]);
    return answers.flatMap((answer) => answer ?? []);
  }

  /** The element that keystrokes go to. */
  async focused(from?: World): Promise<Handle | undefined> {
    const world = from ?? (await this.main());
    const focus = await world.call("focused");
    if (!focus) return undefined;
    const handle = { world, id: focus.id };
    return focus.frame ? this.focused(await this.inside(handle)) : handle;
  }
}

/** The origin that a frame acts for. A blank or `srcdoc` frame acts for its parent. */
export function siteOf(frame: Frame): string | undefined {
  const origin = URL.parse(frame.url())?.origin;
  if (origin && origin !== "null") return origin;
  const parent = frame.parentFrame();
  return parent ? siteOf(parent) : undefined;
}
