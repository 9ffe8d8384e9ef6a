import type { CDPSession } from "puppeteer-core";
import { InputError } from "../../errors.ts";
import { takesRelease } from "./discovery.ts";
import type { Frames } from "./frames.ts";
import type { Facts } from "./inside/index.ts";
import type { Aim, Needs, Point } from "./inside/pointer.ts";
import { typeText } from "./keyboard.ts";
import { quote } from "./lines.ts";
import { clickAt, dragMouse, moveMouse, type Press } from "./mouse.ts";
import { mainSession } from "./sessions.ts";
import { DocumentGoneError, type Handle, StaleError } from "./world.ts";

const RECHECK_MS = 50;
const PRESS_WATCH_MS = 5000;
const LONGEST_QUOTED = 300;
const TRUE = /^(true|yes|on|checked|1)$/i;
const FALSE = /^(false|no|off|unchecked|0)$/i;

interface Surroundings {
  frames: Frames;
  patienceMs: number;
  signal: AbortSignal;
}

type Blocked = { obstacle: string };
const isBlocked = (outcome: object): outcome is Blocked => "obstacle" in outcome;

/** One element for the length of one action, and the input that it can be given. */
export class PageElement {
  /** The value that `fill` or `select` gave it. */
  #given?: string;

  constructor(
    readonly handle: Handle,
    readonly facts: Facts & { site?: string },
    private readonly surroundings: Surroundings,
    /** The point that the pointer goes to, from its top left corner. */
    private readonly offset?: Point,
  ) {}

  get description(): string {
    const { label, row } = this.facts;
    const at = this.offset ? ` at ${Math.round(this.offset.x)},${Math.round(this.offset.y)}` : "";
    return (row ? `${label} in ${quote(row)}` : label) + at;
  }

  async click(press: Press = {}, onAimed?: (point: Point) => void): Promise<void> {
    const { world, id } = this.handle;
    await this.#whenReady(async (inTime) => {
      const needs = { enabled: true, still: inTime, offset: this.offset };
      const isFramed = world.frame.parentFrame() !== null;
      const aim = await (isFramed ? this.#aim(needs) : world.call("aimAndWatch", id, needs, PRESS_WATCH_MS));
      if (isBlocked(aim)) return aim;
      if (isFramed) await world.call("watchPress", id, PRESS_WATCH_MS);
      this.surroundings.signal.throwIfAborted();
      onAimed?.(aim.point);
      const missed = await clickAt(this.#input, aim.point, press)
        .then(() => world.call("endWatch"))
        .catch((error) => this.#ignoreIfGone(error));
      return missed ? { obstacle: "moves away or gets covered as the pointer comes near" } : aim;
    });
  }

  async hover(): Promise<void> {
    await moveMouse(this.#input, await this.#point());
  }

  async dragTo(destination: PageElement): Promise<void> {
    const { world, id } = destination.handle;
    const hollow = !(await takesRelease(destination.handle));
    await world.call("pin", id);
    try {
      // A drop zone may show only during a drag.
      if (destination.facts.visible) await destination.#point(hollow);
      const straight = this.offset !== undefined && destination.offset !== undefined;
      await dragMouse(this.#input, await this.#point(), () => destination.#point(hollow), { straight });
    } finally {
      await world.call("pin", null).catch((error) => this.#ignoreIfGone(error));
    }
  }

  async focus(): Promise<void> {
    const { world, id } = this.handle;
    await this.#whenReady(async () => ((await world.call("focus", id)) ? {} : { obstacle: "does not take the focus" }));
  }

  /** Gives any kind of field a value: text, an option's label, or true or false. `mismatch` tells whether it stayed. */
  async fill(text: string, { slowly = false } = {}): Promise<void> {
    const { world, id } = this.handle;
    const { frames, signal } = this.surroundings;
    const { kind } = this.facts;
    if (kind === "select") return void (await this.select([text]));
    if (kind === "toggle" || kind === "radio") return this.#toggle(text, kind === "radio");
    const { typed } = await this.#whenReady(() => world.call("prepareTyping", id, text));
    this.#given = text;
    signal.throwIfAborted();
    if (!typed) await typeText(frames.page, text, slowly, signal);
  }

  async select(values: string[]): Promise<string[]> {
    const { world, id } = this.handle;
    const { labels } = await this.#whenReady(() => world.call("select", id, values));
    this.#given = labels.join(", ");
    return labels;
  }

  /** Says what the field holds, if a limit, mask or script has changed what it was given. */
  async mismatch(): Promise<string | undefined> {
    const { world, id } = this.handle;
    const given = this.#given;
    if (given === undefined) return undefined;
    const held = await world.call("heldInstead", id, given).catch((error) => this.#ignoreIfGone(error));
    if (typeof held !== "string") return undefined;
    const lengths = `${held.length} characters, where ${given.length} were given`;
    if (this.facts.secret) return `${this.description} holds something else: ${lengths}.`;
    if (Math.max(held.length, given.length) <= LONGEST_QUOTED)
      return `${this.description} holds ${quote(held)}, not ${quote(given)}.`;
    return `${this.description} holds something else: ${lengths}. It ends in ${quote(held.slice(-LONGEST_QUOTED / 2))}.`;
  }

  async #toggle(text: string, isRadio: boolean): Promise<void> {
    const { world, id } = this.handle;
    const { label } = this.facts;
    if (!TRUE.test(text) && !FALSE.test(text))
      throw new InputError(`${label} takes true or false, not ${quote(text)}.`);
    const wanted = TRUE.test(text);
    const isSet = async (): Promise<boolean> => (await world.call("isChecked", id)) === wanted;
    if (await isSet()) return;
    if (isRadio && !wanted) throw new InputError(`${label} cannot be unchecked. Pick another of its group.`);
    await this.click();
    const obstacle = `was clicked, and is still ${wanted ? "unchecked" : "checked"}`;
    // A toggle that the page has replaced can no longer be asked; what has changed will show it.
    await this.#whenReady(async () => ((await isSet()) ? {} : { obstacle })).catch(
      (error) => error instanceof StaleError || this.#ignoreIfGone(error),
    );
  }

  get #input(): CDPSession {
    return mainSession(this.surroundings.frames.page);
  }

  /** Ignores the error of a document that has gone, since a click may well navigate or close its tab. */
  #ignoreIfGone(error: unknown): false {
    if (error instanceof DocumentGoneError || this.#input.detached) return false;
    throw error;
  }

  async #point(hollow = false): Promise<Point> {
    const { offset } = this;
    return (await this.#whenReady((inTime) => this.#aim({ enabled: false, still: inTime, offset, hollow }))).point;
  }

  async #aim(needs: Needs): Promise<Aim> {
    const { world, id } = this.handle;
    let aim = await world.call("aim", id, needs);
    const owners = await this.surroundings.frames.owners(world);
    for (const owner of owners) if (!isBlocked(aim)) aim = await owner.world.call("aimThrough", owner.id, aim.point);
    if (isBlocked(aim) || owners.length === 0) return aim;
    // Chrome routes the mouse between frames by what it last drew, which lags behind a scroll.
    await moveMouse(this.#input, aim.point);
    return (await world.call("isHovered", id, needs.hollow === true))
      ? aim
      : { obstacle: "cannot be reached by the pointer" };
  }

  /**
   * Repeats `attempt` until nothing blocks it. `inTime` turns false halfway, so that an element that never rests is
   * used.
   */
  async #whenReady<T extends object>(attempt: (inTime: boolean) => Promise<T | Blocked>): Promise<T> {
    const { frames, patienceMs, signal } = this.surroundings;
    const start = frames.clock.now();
    for (;;) {
      signal.throwIfAborted();
      const waited = frames.clock.now() - start;
      const outcome = await attempt(waited < patienceMs / 2);
      if (!isBlocked(outcome)) return outcome;
      if (waited >= patienceMs) throw new InputError(`${this.facts.label} ${outcome.obstacle}, so it was left alone.`);
      await this.handle.world.call("nextChange", RECHECK_MS);
    }
  }
}
