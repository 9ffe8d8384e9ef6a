import type { Params } from "./protocol.ts";
import type { Session } from "./switchboard.ts";

const widthOf = ({ maxWidth = Number.MAX_SAFE_INTEGER }: Params): number => Number(maxWidth);

/** Each session may film a page, but the one real session has one screencast: the largest that is asked for. */
export class Screencasts {
  readonly #wishes = new Map<Session, Params>();
  /** The sessions whose screencast is starting. They get no frame that was made with another's settings. */
  readonly #starting = new Set<Session>();

  constructor(private readonly send: (method: string, params: Params) => Promise<Params>) {}

  viewers(): Session[] {
    return [...this.#wishes.keys()].filter((session) => !this.#starting.has(session));
  }

  start(session: Session, params: Params): Promise<Params> {
    this.#wishes.set(session, params);
    this.#starting.add(session);
    return this.#restart().finally(() => this.#starting.delete(session));
  }

  async stop(session: Session): Promise<Params> {
    return this.#wishes.delete(session) ? this.#restart() : {};
  }

  forget(): void {
    this.#wishes.clear();
  }

  async #restart(): Promise<Params> {
    const [largest] = [...this.#wishes.values()].sort((a, b) => widthOf(b) - widthOf(a));
    await Promise.all([this.send("Page.stopScreencast", {}), largest && this.send("Page.startScreencast", largest)]);
    return {};
  }
}
