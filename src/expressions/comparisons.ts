import { nodesIn, type SyntaxNode } from "./syntax.ts";
import { readsAsNumber } from "./values.ts";

const ORDERS = new Set(["<", "<=", ">", ">="]);
const EQUALITIES = new Set(["=", "!=", "in"]);

/** A comparison whose answer is not the one that its author meant. */
export interface Mismatch {
  /** `mixed`: a number is never equal to a text. `textOrder`: "100" comes before "20". */
  kind: "mixed" | "textOrder";
  left: unknown;
  right: unknown;
}

type Check = (node: unknown, input: unknown, value: unknown) => Mismatch | undefined;

/** Gives a check to call with the value of each node, as the expression runs. */
export function comparisonCheck(nodes: SyntaxNode[]): Check {
  const comparisons = new Map<unknown, { node: SyntaxNode; left?: { input: unknown; value: unknown } }>();
  for (const node of nodes) {
    const operator = String(node.value);
    if (node.type !== "binary" || !(ORDERS.has(operator) || EQUALITIES.has(operator))) continue;
    const comparison = { node };
    for (const operand of nodesIn([node.lhs, node.rhs])) comparisons.set(operand, comparison);
  }
  return (operand, input, result) => {
    const comparison = comparisons.get(operand);
    if (!comparison) return undefined;
    const value = Array.isArray(result) && "sequence" in result && result.length === 1 ? result[0] : result;
    const { node, left } = comparison;
    comparison.left = operand === node.lhs ? { input, value } : undefined;
    if (operand === node.lhs || !left || left.input !== input) return undefined;
    return mismatchOf(String(node.value), left.value, value);
  };
}

function mismatchOf(operator: string, left: unknown, right: unknown): Mismatch | undefined {
  if (ORDERS.has(operator)) {
    if (areMixed(left, right)) return { kind: "mixed", left, right };
    return readsAsNumber(left) && readsAsNumber(right) ? { kind: "textOrder", left, right } : undefined;
  }
  // Sites write "no number" as "", and asking for that is no mistake.
  const others = operator === "in" && Array.isArray(right) ? right : [right];
  const neverEqual = left !== "" && others.length > 0 && others.every((other) => other !== "" && areMixed(left, other));
  return neverEqual ? { kind: "mixed", left, right: others[0] } : undefined;
}

function areMixed(a: unknown, b: unknown): boolean {
  return (typeof a === "number" && typeof b === "string") || (typeof a === "string" && typeof b === "number");
}
