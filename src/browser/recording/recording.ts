import type { CDPSession, Page } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import { type Attachment, saveFile } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";
import { PincerError } from "../../errors.ts";
import type { Film, Gif } from "./encode.ts";
import { LONGEST_SIDE, Reel } from "./reel.ts";

export interface Recorded {
  file: Attachment;
  frames: number;
  bytes: number;
  width: number;
  height: number;
}

const TIME_TO_DRAW = 3 * SECOND;

/** A tab that has closed, or that a dialog holds, draws nothing more. What was recorded is still good. */
const noMoreFrames = (): void => {};

export async function startRecording(page: Page, home: Home, clock: Clock): Promise<Recording> {
  const recording = new Recording(home, clock);
  await recording.follow(page);
  return recording;
}

export class Recording {
  readonly #reel = new Reel();
  #source: { page: Page; session: CDPSession } | undefined;
  #viewport = { deviceWidth: 1, deviceHeight: 1 };
  #onFrame = (): void => {};

  constructor(
    private readonly home: Home,
    private readonly clock: Clock,
  ) {}

  /** Goes on in another tab. */
  async follow(page: Page): Promise<void> {
    if (this.#source?.page === page) return;
    this.discard();
    const session = await page.createCDPSession();
    this.#source = { page, session };
    session.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
      session.send("Page.screencastFrameAck", { sessionId }).catch(noMoreFrames);
      if (this.#source?.session !== session) return;
      this.#viewport = metadata;
      this.#reel.add(data, this.clock.now());
      this.#onFrame();
    });
    await this.#freshFrame(session);
  }

  /** Marks a click in the recording, in CSS pixels from the viewport's corner. */
  markClick(x: number, y: number): void {
    this.#reel.mark({ x: x / this.#viewport.deviceWidth, y: y / this.#viewport.deviceHeight }, this.clock.now());
  }

  async stop(): Promise<Recorded> {
    if (this.#source) await this.#freshFrame(this.#source.session);
    this.discard();
    const { frames } = this.#reel;
    if (frames.length === 0) {
      throw new PincerError("The tab drew nothing while it was recorded. If its window is minimised, restore it.");
    }
    const { content, width, height } = await encodeInWorker({ frames, delays: this.#reel.delays() });
    const file = saveFile(this.home, "animation", "recording.gif", content);
    return { file, frames: frames.length, bytes: content.length, width, height };
  }

  discard(): void {
    const session = this.#source?.session;
    this.#source = undefined;
    session?.send("Page.stopScreencast").catch(noMoreFrames);
    session?.detach().catch(noMoreFrames);
  }

  /** Chrome sends a frame when the page changes, and when a screencast starts. */
  async #freshFrame(session: CDPSession): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, TIME_TO_DRAW);
    const restart = async (): Promise<void> => {
      await session.send("Page.stopScreencast");
      this.#onFrame = resolve;
      await session.send("Page.startScreencast", { format: "png", maxWidth: LONGEST_SIDE, maxHeight: LONGEST_SIDE });
    };
    restart().catch(() => resolve());
    await promise;
    clearTimeout(timer);
  }
}

function encodeInWorker(film: Film): Promise<Gif> {
  const worker = new Worker(new URL("./encode.worker.ts", import.meta.url));
  return new Promise<Gif>((resolve, reject) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = (event) => reject(new PincerError(`The GIF could not be made (${event.message}). Record again.`));
    worker.postMessage(film);
  }).finally(() => worker.terminate());
}
