import { compile } from "./evaluate.ts";
import { sourceOf } from "./templates.ts";
import { isRecord } from "./values.ts";

type Node = Record<string, unknown>;

/** A place where an expression reads a field of its row (`price`), or of a variable (`$old.price`). */
export interface Reference {
  variable?: string;
  name: string;
  /** The name after it, as in `sale.startsAt`. */
  part?: string;
  /** The constant that it is compared with. `holds` stands for `'a' in field`. */
  comparison?: { operator: string; value: unknown };
}

const COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "in"];
/** The parts of a node that are evaluated on each of its items, and not on the row. */
const ON_ITEMS = ["stages", "predicate", "group", "terms", "update", "delete", "pattern"];

/** The references of every expression in a template, which must have been checked. */
export function referencesIn(template: unknown): Reference[] {
  const source = sourceOf(template);
  if (source !== undefined) return [...walk(compile(source).expression.ast(), true)];
  return typeof template === "object" && template !== null ? Object.values(template).flatMap(referencesIn) : [];
}

function* walk(node: unknown, onRow: boolean): Generator<Reference> {
  if (Array.isArray(node)) for (const branch of node) yield* walk(branch, onRow);
  if (!isRecord(node)) return;
  if (node.type === "binary" && COMPARISONS.includes(String(node.value))) yield* compared(node, onRow);
  const reference = referenceAt(node, onRow);
  if (reference) yield reference;
  for (const [key, branch] of Object.entries(node)) {
    if (key === "steps" && Array.isArray(branch)) {
      for (const [at, step] of branch.entries()) yield* walk(step, onRow && at === 0);
    } else yield* walk(branch, onRow && !ON_ITEMS.includes(key));
  }
}

function stepsOf(node: unknown): Node[] {
  return isRecord(node) && node.type === "path" && Array.isArray(node.steps) ? node.steps.filter(isRecord) : [];
}

function referenceAt(node: unknown, onRow: boolean): Reference | undefined {
  const steps = stepsOf(node);
  const variable = steps[0]?.type === "variable" ? String(steps[0].value) : undefined;
  const [field, next] = variable === undefined ? steps : steps.slice(1);
  if (field?.type !== "name" || (!variable && !onRow)) return undefined;
  return {
    // `$` is the context, and `$$` the row from anywhere.
    variable: variable === "" || variable === "$" ? undefined : variable,
    name: String(field.value),
    part: next?.type === "name" ? String(next.value) : undefined,
  };
}

function* compared({ value, lhs, rhs }: Node, onRow: boolean): Generator<Reference> {
  for (const [side, other] of [
    [lhs, rhs],
    [rhs, lhs],
  ]) {
    const reference = referenceAt(side, onRow);
    const isWhole = stepsOf(side).every(
      (step, at, all) => !step.stages && (at < all.length - 1 || step.type === "name"),
    );
    if (!reference || reference.part || !isWhole || !isRecord(other)) continue;
    const operator = value === "in" && side === rhs ? "holds" : String(value);
    const constants = operator === "in" && Array.isArray(other.expressions) ? other.expressions : [other];
    for (const constant of constants.filter(isConstant)) {
      yield { ...reference, comparison: { operator, value: constant.value } };
    }
  }
}

function isConstant(node: unknown): node is Node {
  return isRecord(node) && ["string", "number", "value"].includes(String(node.type));
}
