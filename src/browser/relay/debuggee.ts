import type { Protocol } from "puppeteer-core";
import type { Params } from "./protocol.ts";
import { Screencasts } from "./screencasts.ts";
import { type Endpoint, passes, type Session, type Switchboard } from "./switchboard.ts";
import { setFiles } from "./upload.ts";

/** Sends a command to a tab, or to a frame or worker in it. */
export type Send = (method: string, params: Params, child?: string) => Promise<Params>;

const HOLD_NEW_TARGETS = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

const domainOf = (method: string): string => method.slice(0, method.indexOf("."));

/** A target can close at any moment, and a command to it then has no purpose. */
const gone = (): void => {};

/** A page, frame or worker that the extension debugs. Its one real session is shared out among puppeteer's. */
export class Debuggee implements Endpoint {
  readonly sessions = new Set<Session>();
  /** The targets inside this one, by the ids of their real sessions. */
  readonly #children = new Map<string, Debuggee>();
  /** For each command that turns something off, the sessions that still want it on. */
  readonly #wanted = new Map<string, Set<Session>>();
  /** The domains that each session has used: it hears no others. */
  readonly #hears = new WeakMap<Session, Set<string>>();
  /** A new target runs once all of these have let it. */
  readonly #holders = new Set<Session>();
  readonly #screencasts = new Screencasts((method, params) => this.#send(method, params));

  constructor(
    public info: Protocol.Target.TargetInfo,
    private readonly board: Switchboard,
    private readonly send: Send,
    private readonly id?: string,
  ) {}

  async run(session: Session, method: string, params: Params): Promise<Params> {
    this.#hears.set(session, (this.#hears.get(session) ?? new Set(["Inspector"])).add(domainOf(method)));
    switch (method) {
      case "Target.setAutoAttach":
        this.board.autoAttach(session, params, this.#children.values());
        return this.#send(method, HOLD_NEW_TARGETS);
      case "Runtime.runIfWaitingForDebugger":
        this.#release(session);
        return {};
      case "Page.startScreencast":
        return this.#screencasts.start(session, params);
      case "Page.stopScreencast":
        return this.#screencasts.stop(session);
      case "DOM.setFileInputFiles":
        return setFiles(params, (method, params) => this.#send(method, params));
    }
    const undo = method.replace(/\.enable$/, ".disable");
    if (undo !== method) this.#wanted.set(undo, (this.#wanted.get(undo) ?? new Set()).add(session));
    const wanting = this.#wanted.get(method);
    wanting?.delete(session);
    return wanting?.size ? {} : this.#send(method, params);
  }

  onDetached(session: Session): void {
    for (const [undo, wanting] of this.#wanted) {
      if (wanting.delete(session) && wanting.size === 0) this.#send(undo, {}).catch(gone);
    }
    this.#screencasts.stop(session).catch(gone);
    this.#release(session);
  }

  /** Handles an event that Chrome sent for this target. */
  onEvent(method: string, params: object): void {
    switch (method) {
      case "Target.attachedToTarget":
        this.#addChild(params as Protocol.Target.AttachedToTargetEvent);
        break;
      case "Target.detachedFromTarget":
        this.#dropChild((params as Protocol.Target.DetachedFromTargetEvent).sessionId);
        break;
      default:
        for (const session of this.#hearersOf(method)) this.board.emit(session, method, params);
    }
  }

  /** This target and all the targets inside it. */
  family(): Debuggee[] {
    return [this, ...[...this.#children.values()].flatMap((child) => child.family())];
  }

  find(id: string | undefined): Debuggee | undefined {
    return id === undefined ? this : this.family().find((member) => member.id === id);
  }

  dropChildren(): void {
    for (const id of this.#children.keys()) this.#dropChild(id);
  }

  end(): void {
    this.#wanted.clear();
    this.#holders.clear();
    this.#screencasts.forget();
    this.dropChildren();
    for (const session of this.sessions) this.board.detach(session);
  }

  #hearersOf(event: string): Session[] {
    if (event === "Page.screencastFrame") return this.#screencasts.viewers();
    return [...this.sessions].filter((session) => this.#hears.get(session)?.has(domainOf(event)));
  }

  #addChild({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const child = new Debuggee(targetInfo, this.board, this.send, sessionId);
    this.#children.set(sessionId, child);
    for (const session of this.sessions) {
      if (passes(session.attaches, child)) child.#holders.add(this.board.attach(session, child, waitingForDebugger));
    }
    if (child.#holders.size === 0) child.#send("Runtime.runIfWaitingForDebugger", {}).catch(gone);
  }

  #dropChild(id: string): void {
    this.#children.get(id)?.end();
    this.#children.delete(id);
  }

  #release(session: Session): void {
    if (this.#holders.delete(session) && this.#holders.size === 0) {
      this.#send("Runtime.runIfWaitingForDebugger", {}).catch(gone);
    }
  }

  #send(method: string, params: Params): Promise<Params> {
    return this.send(method, params, this.id);
  }
}
