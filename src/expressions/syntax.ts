import { isRecord } from "./values.ts";

/** A node of the tree that JSONata parses an expression into. */
export type SyntaxNode = Record<string, unknown>;

export function nodesOf(tree: unknown, found = new Set<SyntaxNode>()): Set<SyntaxNode> {
  if (Array.isArray(tree)) for (const branch of tree) nodesOf(branch, found);
  else if (isRecord(tree) && !found.has(tree)) nodesOf(Object.values(tree), found.add(tree));
  return found;
}

/** The nodes directly in a part of a node, which may be one node or lists of them. */
export function nodesIn(part: unknown): SyntaxNode[] {
  return [part].flat(2).filter(isRecord);
}

/** The name of the function that a node calls. */
export function calledBy(node: unknown): unknown {
  return isRecord(node) && isRecord(node.procedure) ? node.procedure.value : undefined;
}
