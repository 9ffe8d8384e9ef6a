import type { CDPSession, Protocol } from "puppeteer-core";
import { asDocumentGone, type Handle, type World } from "./world.ts";

const POINTER_EVENTS = new Set(["click", "dblclick", "mousedown", "pointerdown", "mouseenter", "mouseover", "drop"]);
const RELEASE_EVENTS = new Set(["mouseup", "pointerup", "drop"]);
const MOST_LISTENERS_AT_ONCE = 500;

function* closedRootsIn(node: Protocol.DOM.Node): Generator<number> {
  if (node.shadowRootType === "closed") yield node.backendNodeId;
  for (const child of [...(node.shadowRoots ?? []), ...(node.children ?? [])]) yield* closedRootsIn(child);
}

async function closedRoots({ client, documentId: objectId }: World): Promise<number[]> {
  // The markup comes many times faster than the tree, and few pages have a closed root.
  const { outerHTML } = await client.send("DOM.getOuterHTML", { objectId, includeShadowDOM: true });
  if (!outerHTML.includes('shadowrootmode="closed"')) return [];
  const { node } = await client.send("DOM.describeNode", { objectId, depth: -1, pierce: true });
  return [...closedRootsIn(node)];
}

async function listenersOf(
  client: CDPSession,
  { backendNodeId }: Protocol.DOM.Node,
  depth: number,
): Promise<Protocol.DOMDebugger.EventListener[]> {
  // Asked through an isolated world's handle, Chrome answers, and the tab crashes later.
  const { objectId = "" } = (await client.send("DOM.resolveNode", { backendNodeId })).object;
  const { listeners } = await client.send("DOMDebugger.getEventListeners", { objectId, depth, pierce: true });
  client.send("Runtime.releaseObject", { objectId }).catch(() => undefined);
  return listeners;
}

/** Whether an element itself listens for the end of a drag. */
export async function takesRelease({ world, id }: Handle): Promise<boolean> {
  const listeners = await listenersOf(world.client, await world.node(id), 1).catch(asDocumentGone);
  return listeners.some(({ type }) => RELEASE_EVENTS.has(type));
}

async function pointerListeners({ client, documentId }: World): Promise<number[]> {
  const { node } = await client.send("DOM.describeNode", { objectId: documentId });
  const listeners = await listenersOf(client, node, -1);
  return listeners.flatMap(({ type, backendNodeId }) =>
    backendNodeId && POINTER_EVENTS.has(type) ? [backendNodeId] : [],
  );
}

/** Finds what no script can see from inside a page: closed shadow roots, and who listens to the pointer. */
export class Discovery {
  readonly #taught = new WeakMap<World, Set<number>>();

  knows(world: World): boolean {
    return this.#taught.has(world);
  }

  /** Returns whether the world learned anything. */
  async run(world: World): Promise<boolean> {
    const taught = this.#taught.get(world) ?? new Set();
    this.#taught.set(world, taught);
    const [roots, listeners] = await Promise.all([closedRoots(world), pointerListeners(world)]).catch(asDocumentGone);
    const isNew = (id: number): boolean => !taught.has(id);
    const found = [...roots.filter(isNew), ...[...new Set(listeners)].filter(isNew).slice(0, MOST_LISTENERS_AT_ONCE)];
    if (found.length === 0) return false;
    for (const id of found) taught.add(id);
    await world.teach(found);
    return true;
  }
}
