import { join } from "node:path";
import type { CDPSession, Frame, Protocol } from "puppeteer-core";
import { InputError, messageOf, PincerError } from "../../errors.ts";
import type { Methods, Reply } from "./inside/index.ts";
import { frameIdOf, sessionOf } from "./sessions.ts";

/** An element is gone, or now stands for something else. */
export class StaleError extends InputError {}

/** A document was replaced while it was being asked something. */
export class DocumentGoneError extends PincerError {
  constructor() {
    super("The page went on to another document meanwhile. Look at it again.");
  }
}

const CONTEXT_LOST = /context|navigated|No frame|frame.*not found|Session closed|Target closed|Session with given id/i;

/** The source of `inside/`, as one script. */
export async function bundleInside(): Promise<string> {
  const entrypoints = [join(import.meta.dir, "inside/index.ts")];
  const { outputs } = await Bun.build({ entrypoints, format: "iife", minify: true });
  return (await Promise.all(outputs.map((output) => output.text()))).join("");
}

export function asDocumentGone(error: unknown): never {
  throw CONTEXT_LOST.test(messageOf(error)) ? new DocumentGoneError() : error;
}

/** Pincer's isolated world in one document of one frame. */
export class World {
  #ended = false;

  private constructor(
    readonly frame: Frame,
    readonly client: CDPSession,
    private readonly contextId: number,
    /** Calls go through this handle, for context ids repeat from one renderer process to the next. */
    readonly documentId: string,
  ) {
    const end = (): void => {
      this.#ended = true;
      client.off("Runtime.executionContextsCleared", end).off("Runtime.executionContextDestroyed", endIfOurs);
    };
    const endIfOurs = (event: Protocol.Runtime.ExecutionContextDestroyedEvent): void => {
      if (event.executionContextId === contextId) end();
    };
    client.on("Runtime.executionContextsCleared", end).on("Runtime.executionContextDestroyed", endIfOurs);
  }

  static async open(frame: Frame, source: string): Promise<World> {
    const client = sessionOf(frame);
    // A name of its own: two conversations may share a tab, and a restored page brings its old worlds back.
    const worldName = `pincer-${crypto.randomUUID()}`;
    const { executionContextId: contextId } = await client
      .send("Page.createIsolatedWorld", { frameId: frameIdOf(frame), worldName })
      .catch(asDocumentGone);
    const { result, exceptionDetails } = await client
      .send("Runtime.evaluate", { expression: `${source};document`, contextId })
      .catch(asDocumentGone);
    if (exceptionDetails || !result.objectId) throw new DocumentGoneError();
    return new World(frame, client, contextId, result.objectId);
  }

  get alive(): boolean {
    return !this.#ended && !this.frame.detached && sessionOf(this.frame) === this.client;
  }

  async call<M extends keyof Methods>(
    method: M,
    ...args: Parameters<Methods[M]>
  ): Promise<Awaited<ReturnType<Methods[M]>>> {
    const { value } = await this.#invoke("call", [{ value: method }, { value: args }]);
    const reply: Reply = JSON.parse(value);
    if ("stale" in reply) throw new StaleError("The element is gone, or has changed since the snapshot.");
    if ("refusal" in reply) throw new InputError(reply.refusal);
    return reply.value as Awaited<ReturnType<Methods[M]>>;
  }

  /** What the debugger knows of an element, or of the field that it stands for. */
  async node(id: number, which: "element" | "field" = "element"): Promise<Protocol.DOM.Node> {
    const { objectId } = await this.#invoke(which, [{ value: id }]);
    return (await this.client.send("DOM.describeNode", { objectId }).catch(asDocumentGone)).node;
  }

  async idOf(backendNodeId: number): Promise<number> {
    return (await this.#invoke("idOf", [await this.#resolve(backendNodeId).catch(asDocumentGone)])).value;
  }

  /** Hands over nodes that only the debugger can find. Those of other frames cannot be resolved here. */
  async teach(backendNodeIds: number[]): Promise<void> {
    const nodes = await Promise.allSettled(backendNodeIds.map((id) => this.#resolve(id)));
    const found = nodes.flatMap((node) => (node.status === "fulfilled" && node.value.objectId ? [node.value] : []));
    await this.#invoke("learn", found);
    await this.client.send("Runtime.releaseObjectGroup", { objectGroup: "pincer" }).catch(asDocumentGone);
  }

  async #resolve(backendNodeId: number): Promise<Protocol.Runtime.CallArgument> {
    const { object } = await this.client.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: this.contextId,
      objectGroup: "pincer",
    });
    return { objectId: object.objectId };
  }

  async #invoke(name: string, args: Protocol.Runtime.CallArgument[]): Promise<Protocol.Runtime.RemoteObject> {
    if (!this.alive) throw new DocumentGoneError();
    const { result, exceptionDetails } = await this.client
      .send("Runtime.callFunctionOn", {
        objectId: this.documentId,
        functionDeclaration: `(...args) => pincer.${name}(...args)`,
        arguments: args,
        awaitPromise: true,
      })
      .catch(asDocumentGone);
    if (!exceptionDetails) return result;
    throw new PincerError(`The page could not be read: ${exceptionDetails.exception?.description?.split("\n")[0]}`);
  }
}

/** An element, by the number that its world gave it. */
export interface Handle {
  world: World;
  id: number;
}
