import type { Params } from "./protocol.ts";
import type { Session } from "./switchboard.ts";

/** Each session may film a page, but the one real session has one screencast: that of the latest to ask. */
export class Screencasts {
  readonly #wishes = new Map<Session, Params>();
  /** They get no frame that was made to another's wishes. */
  readonly #starting = new Set<Session>();

  constructor(private readonly send: (method: string, params: Params) => Promise<Params>) {}

  viewers(): Session[] {
    return [...this.#wishes.keys()].filter((session) => !this.#starting.has(session));
  }

  start(session: Session, params: Params): Promise<Params> {
    this.#wishes.delete(session);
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
    const latest = [...this.#wishes.values()].at(-1);
    await Promise.all([this.send("Page.stopScreencast", {}), latest && this.send("Page.startScreencast", latest)]);
    return {};
  }
}
