import { calledBy, nodesIn, type SyntaxNode } from "./syntax.ts";
import { isRecord } from "./values.ts";

/** A value that an expression reads: `sale.startsAt` of the row, or `Quantity` of the variable `line`. */
export interface Dependency {
  /** The variable that is read. Absent where it is the row. */
  variable?: string;
  names: string[];
  /** The expression asks `$exists` of it, or tests the variable itself, and so allows for its absence. */
  optional: boolean;
  /** The constants that the expression compares the value with. */
  comparisons: Comparison[];
}

/** One side of `status = 'draft'`. The operator `holds` stands for `'sale' in tags`. */
export interface Comparison {
  operator: string;
  value: unknown;
}

/** Where a value comes from. Undefined where only running the expression would tell. */
type Origin = Pick<Dependency, "variable" | "names"> | undefined;

const COMPARING = ["=", "!=", "<", "<=", ">", ">=", "in"];

/** Every value that an expression reads from its row, and from the variables that it does not bind itself. */
export function dependenciesOf(tree: unknown, free: readonly string[]): Dependency[] {
  const found: NonNullable<Origin>[] = [];
  const guarded: NonNullable<Origin>[] = [];
  const compared: { text: string; comparison: Comparison }[] = [];

  /** Gives the origin of the node's value. The caller notes it, unless it is only a step towards another. */
  const follow = (node: SyntaxNode, context: Origin): Origin => {
    let origin = originOf(node, context);
    for (const { expr } of nodesIn([node.predicate, node.stages])) read(expr, origin);
    if (isRecord(node.group)) {
      read(node.group.lhs, origin);
      if (origin) found.push(origin);
      origin = undefined;
    }
    return origin;
  };

  const read = (part: unknown, context: Origin): NonNullable<Origin>[] => {
    const origins = nodesIn(part).flatMap((node) => follow(node, context) ?? []);
    found.push(...origins);
    return origins;
  };

  /** Reads a part that is used as a condition, which allows for a variable's absence. */
  const test = (part: unknown, context: Origin): void => {
    guarded.push(...read(part, context).filter(({ variable, names }) => variable && names.length === 0));
  };

  const compare = (operator: string, side: unknown, other: unknown, context: Origin): void => {
    const origin = isRecord(side) && isPlainPath(side) && follow(side, context);
    if (!origin || !isRecord(other)) return;
    const constants = nodesIn(operator === "in" ? (other.expressions ?? other) : other).filter(isConstant);
    for (const { value } of constants) compared.push({ text: dependencyText(origin), comparison: { operator, value } });
  };

  const originOf = (node: SyntaxNode, context: Origin): Origin => {
    const name = String(node.value);
    if (node.type === "name") return context && { ...context, names: [...context.names, name] };
    if (node.type === "variable") {
      if (name === "") return context;
      return name === "$" ? { names: [] } : free.includes(name) ? { variable: name, names: [] } : undefined;
    }
    if (node.type === "path") return nodesIn(node.steps).reduce(step, context);
    if (node.type === "block") {
      const parts = nodesIn(node.expressions);
      read(parts.slice(0, -1), context);
      const last = parts.at(-1);
      return last && follow(last, context);
    }
    if (node.type === "sort") {
      for (const { expression } of nodesIn(node.terms)) read(expression, context);
      return context;
    }
    if (node.type === "binary" && COMPARING.includes(name)) {
      compare(name, node.lhs, node.rhs, context);
      compare(name === "in" ? "holds" : name, node.rhs, node.lhs, context);
    }
    if (calledBy(node) === "exists") guarded.push(...read(node.arguments, context));
    else if (node.type === "apply" && calledBy(node.rhs) === "exists") guarded.push(...read(node.lhs, context));
    else if (calledBy(node) === "not" || calledBy(node) === "boolean") test(node.arguments, context);
    else if (node.type === "binary" && (name === "and" || name === "or")) test([node.lhs, node.rhs], context);
    else if (node.type !== "transform") {
      test(node.condition, context);
      const operands = node.type === "lambda" ? node.body : [node.lhs, node.rhs, node.arguments].flat(2);
      read([operands, node.then, node.else, node.expression, node.expressions], context);
    }
    return undefined;
  };

  const step = (context: Origin, node: SyntaxNode): Origin => {
    const origin = follow(node, context);
    if (origin && !node.focus) return origin;
    const lastKnown = origin ?? context;
    if (lastKnown) found.push(lastKnown);
    return undefined;
  };

  read(tree, { names: [] });
  const isUnder = (inner: NonNullable<Origin>, outer: NonNullable<Origin>): boolean =>
    inner.variable === outer.variable &&
    (outer.names.length > 0 || inner.names.length === 0) &&
    outer.names.every((name, at) => inner.names[at] === name);
  const distinct = new Map(found.map((origin) => [dependencyText(origin), origin]));
  return [...distinct]
    .filter(([, { variable, names }]) => variable !== undefined || names.length > 0)
    .map(([text, origin]) => ({
      ...origin,
      optional: guarded.some((guard) => isUnder(origin, guard)),
      comparisons: compared.filter((one) => one.text === text).map(({ comparison }) => comparison),
    }));
}

/** Whether a node is a path that ends in a name and filters nothing, as `$old.price` does. */
function isPlainPath(node: SyntaxNode): boolean {
  const steps = node.type === "path" ? nodesIn(node.steps) : [];
  return steps.at(-1)?.type === "name" && steps.every((step) => !step.stages);
}

function isConstant(node: SyntaxNode): boolean {
  return ["string", "number", "value"].includes(String(node.type));
}

/** Spells a dependency as an expression would: `$line.Quantity`. */
export function dependencyText({ variable, names }: Pick<Dependency, "variable" | "names">): string {
  const quoted = names.map((name) => (/^[\p{L}_][\p{L}\d_]*$/u.test(name) ? name : `\`${name}\``));
  return [...(variable === undefined ? [] : [`$${variable}`]), ...quoted].join(".");
}
