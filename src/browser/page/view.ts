import { InputError } from "../../errors.ts";
import { changesText } from "./changes.ts";
import { Discovery } from "./discovery.ts";
import { PageElement } from "./element.ts";
import { type Frames, siteOf } from "./frames.ts";
import type { Point } from "./inside/pointer.ts";
import { quote } from "./lines.ts";
import { type Line, type Reading, read, type Scope } from "./reading.ts";
import { pointIn, Refs, refNumber } from "./refs.ts";
import { heading, type Selection, snapshotText } from "./snapshot.ts";
import { acrossDocuments } from "./waits.ts";
import { type Handle, StaleError, type World } from "./world.ts";

const MOST_MATCHES_NAMED = 5;
/** Changes in frames and shadow roots wake no observer of the document. */
const RECHECK_MS = 200;

type Match = Handle & { visible: boolean };

/** What a tab shows, as text, and the way from a ref or selector back to an element. */
export class View {
  readonly #refs: Refs;
  readonly #discovery = new Discovery();
  /** The page as it was last shown: what an action's changes are told against. */
  #last?: Reading;

  constructor(
    readonly frames: Frames,
    nextRef: () => number,
    /** How long an element may take to appear and become ready. */
    private readonly patienceMs: number,
  ) {
    this.#refs = new Refs(nextRef);
  }

  read(scope?: Scope, afresh = false): Promise<Reading> {
    return acrossDocuments(() => read({ frames: this.frames, discovery: this.#discovery, afresh }, scope));
  }

  refOf(handle: Handle): number {
    return this.#refs.numberOf(handle);
  }

  /** The scope in which to look or scroll within an element. For a frame, that is the frame's document. */
  async scopeOf({ handle, facts }: PageElement): Promise<Scope> {
    return facts.frame ? { world: await this.frames.inside(handle) } : handle;
  }

  /** Waits for a document that began to load unseen, as a pop-up's does. */
  async parsed(signal: AbortSignal): Promise<void> {
    const probe = async (): Promise<true | undefined> =>
      (await (await this.frames.main()).call("isParsed")) || undefined;
    await this.until(() => acrossDocuments(probe), this.patienceMs, signal);
  }

  async snapshot(selection: Selection = {}, scope?: Scope): Promise<string> {
    const reading = await this.read(scope, selection.search !== undefined || selection.page !== undefined);
    if (!scope) this.#last = reading;
    return this.#show(reading, selection);
  }

  /** Makes the next account of changes a whole snapshot. */
  forget(): void {
    this.#last = undefined;
  }

  /** What has changed since the page was last shown; of a new page, a snapshot. */
  async changes(): Promise<string> {
    const [before, after] = [this.#last, await this.read()];
    this.#last = after;
    if (before?.world !== after.world || pathOf(before.url) !== pathOf(after.url)) return this.#show(after, {});
    const changes = changesText(before.lines, after.lines, after.height, {
      refOf: this.#refOfLine,
      identityOf: ({ world, id }) => (id === undefined ? "" : `${world.documentId} ${id}`),
    });
    return before.url === after.url && before.title === after.title ? changes : `${heading(after)}\n${changes}`;
  }

  /** The one element that a ref, a CSS selector or a point names. */
  async element(named: string, signal: AbortSignal): Promise<PageElement> {
    const spot = pointIn(named);
    if (spot && !spot.element) return this.#atPoint(await this.frames.main(), spot.point, signal);
    const target = spot?.element ?? named;
    const number = refNumber(target);
    const handle = number === undefined ? await this.#only(target, signal) : this.#refs.find(number);
    if (!handle) throw new StaleError(`There is no e${number} on this page: a ref ends with its element.`);
    return this.at(handle, signal, spot?.point);
  }

  async at(handle: Handle, signal: AbortSignal, offset?: Point): Promise<PageElement> {
    const facts = await handle.world.call("facts", handle.id);
    const site = siteOf(handle.world.frame);
    return new PageElement(
      handle,
      { ...facts, site },
      { frames: this.frames, patienceMs: this.patienceMs, signal },
      offset,
    );
  }

  /** The elements that a selector matches now, in every frame and shadow root. */
  matches(selector: string): Promise<Match[]> {
    const ask = async (world: World): Promise<Match[]> =>
      (await world.call("query", selector)).map((match) => ({ ...match, world }));
    return acrossDocuments(async () => {
      const found = await this.frames.each(ask);
      if (found.length > 0) return found;
      return (await this.discover()) ? this.frames.each(ask) : [];
    });
  }

  /** Lets every frame see into its closed shadow roots. Returns whether any learned something. */
  async discover(): Promise<boolean> {
    const learned = await acrossDocuments(() => this.frames.each(async (world) => [await this.#discovery.run(world)]));
    return learned.includes(true);
  }

  /** Tries `probe` after each change of the page, until it gives something or the time is up. */
  async until<T>(probe: () => Promise<T | undefined>, ms: number, signal: AbortSignal): Promise<T | undefined> {
    const end = this.frames.clock.now() + ms;
    for (;;) {
      signal.throwIfAborted();
      const found = await probe();
      if (found !== undefined || this.frames.clock.now() >= end) return found;
      await acrossDocuments(async () => (await this.frames.main()).call("nextChange", RECHECK_MS));
    }
  }

  async #atPoint(world: World, point: Point, signal: AbortSignal): Promise<PageElement> {
    const { id, offset, frame } = await world.call("spotAt", point);
    return frame
      ? this.#atPoint(await this.frames.inside({ world, id }), offset, signal)
      : this.at({ world, id }, signal, offset);
  }

  async #only(selector: string, signal: AbortSignal): Promise<Handle> {
    const probe = (): Promise<Match[] | undefined> => this.matches(selector).then((all) => (all[0] ? all : undefined));
    const all = (await this.until(probe, this.patienceMs, signal)) ?? [];
    // The page's own match wins over look-alikes in the frames that it embeds.
    const own = all.filter(({ world }) => !world.frame.parentFrame());
    const found = own.length > 0 ? own : all;
    const [first, second] = found;
    if (!first) throw new InputError(`Nothing matches the selector ${quote(selector)}. Take a snapshot and use a ref.`);
    if (!second) return first;
    const named = await Promise.all(found.slice(0, MOST_MATCHES_NAMED).map((match) => this.at(match, signal)));
    const list = named.map((element) => `- ${element.description} [ref=e${this.refOf(element.handle)}]`).join("\n");
    throw new InputError(
      `The selector ${quote(selector)} matches ${found.length} elements. Narrow it, or use a ref:\n${list}`,
    );
  }

  #show(reading: Reading, selection: Selection): string {
    return `${heading(reading)}\n${snapshotText(reading.lines, reading.height, selection, this.#refOfLine)}`;
  }

  readonly #refOfLine = ({ world, id }: Line): number | undefined =>
    id === undefined ? undefined : this.refOf({ world, id });
}

function pathOf(url: string): string {
  return url.replace(/\?[^#]*/, "");
}
