import type { ConnectionTransport, Protocol } from "puppeteer-core";
import { messageOf } from "../../errors.ts";
import type { Params } from "./protocol.ts";

export type Filter = Protocol.Target.TargetFilter;

/** A CDP target, real or stood in for. */
export interface Endpoint {
  info: Protocol.Target.TargetInfo;
  readonly sessions: Set<Session>;
  run(session: Session, method: string, params: Params): Params | Promise<Params>;
  onDetached?(session: Session): void;
}

/** A CDP session as puppeteer sees it. Chrome gives an extension one for a tab, so several of these share it. */
export interface Session {
  /** The connection itself has none. */
  id?: string;
  endpoint: Endpoint;
  parent?: Session;
  /** Which targets it wants to be attached to, and which to be told about. */
  attaches?: Filter;
  discovers?: Filter;
}

export function filterOf(params: Params): Filter {
  return Array.isArray(params.filter) ? params.filter : [{ type: "tab", exclude: true }, {}];
}

export function passes(filter: Filter | undefined, { info }: Endpoint): boolean {
  const entry = filter?.find(({ type }) => type === undefined || type === info.type);
  return entry !== undefined && !entry.exclude;
}

/** The transport under puppeteer: it keeps the sessions, and hands each command to its session's target. */
export class Switchboard implements ConnectionTransport {
  onmessage?: (message: string) => void;
  onclose?: () => void;
  readonly #sessions = new Map<string | undefined, Session>();
  #lastId = 0;

  constructor(
    browser: Endpoint,
    readonly close: () => void,
  ) {
    const root = { endpoint: browser };
    this.#sessions.set(undefined, root);
    browser.sessions.add(root);
  }

  send(text: string): void {
    const { id, sessionId, method, params = {} } = JSON.parse(text);
    this.#run(sessionId, method, params).then(
      (result) => this.#deliver({ id, sessionId, result }),
      (error) => this.#deliver({ id, sessionId, error: { code: -32000, message: messageOf(error) } }),
    );
  }

  emit(session: Session, method: string, params: object): void {
    this.#deliver({ sessionId: session.id, method, params });
  }

  attach(parent: Session, endpoint: Endpoint, waitingForDebugger = false): Session {
    const session = { id: `relay-${++this.#lastId}`, endpoint, parent };
    this.#sessions.set(session.id, session);
    endpoint.sessions.add(session);
    this.emit(parent, "Target.attachedToTarget", {
      sessionId: session.id,
      targetInfo: endpoint.info,
      waitingForDebugger,
    });
    return session;
  }

  /** Follows a `Target.setAutoAttach`: the session gets those of the targets that it wants and does not have. */
  autoAttach(session: Session, params: Params, targets: Iterable<Endpoint>): void {
    session.attaches = params.autoAttach ? filterOf(params) : undefined;
    for (const target of targets) {
      const has = [...target.sessions].some(({ parent }) => parent === session);
      if (!has && passes(session.attaches, target)) this.attach(session, target);
    }
  }

  detach(session: Session): void {
    const { id, parent, endpoint } = session;
    if (!parent || !this.#sessions.delete(id)) return;
    for (const child of this.#sessions.values()) if (child.parent === session) this.detach(child);
    endpoint.sessions.delete(session);
    endpoint.onDetached?.(session);
    this.emit(parent, "Target.detachedFromTarget", { sessionId: id, targetId: endpoint.info.targetId });
  }

  async #run(sessionId: string | undefined, method: string, params: Params): Promise<Params> {
    const session = this.#sessions.get(sessionId);
    if (!session) throw new Error("Session with given id not found.");
    if (method === "Target.getTargetInfo" && !params.targetId) return { targetInfo: session.endpoint.info };
    if (method !== "Target.detachFromTarget") return session.endpoint.run(session, method, params);
    const leaving = this.#sessions.get(String(params.sessionId));
    if (leaving) this.detach(leaving);
    return {};
  }

  /** In a task of its own, as a socket would: puppeteer counts on that between two messages. */
  #deliver(message: object): void {
    const text = JSON.stringify(message);
    setImmediate(() => this.onmessage?.(text));
  }
}
