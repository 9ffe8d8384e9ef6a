import jsonata, { type Environment, type Expression, type ExprNode, type JsonataOptions } from "jsonata";
import { InputError } from "../errors.ts";
import { cached } from "./cache.ts";
import { comparisonCheck } from "./comparisons.ts";
import { type Dependency, dependenciesOf } from "./dependencies.ts";
import { type FieldReader, fieldReader } from "./field-reader.ts";
import { replaceFunctions } from "./functions.ts";
import { checkLength, excerpt, LimitError, MAX_ITEMS, MAX_MILLISECONDS, tooLarge, tooSlow } from "./limits.ts";
import { observerIn } from "./observer.ts";
import { LinearRegExp } from "./patterns.ts";
import { nodesOf } from "./syntax.ts";
import { checkSize, isRecord, toPlain } from "./values.ts";

interface Compiled {
  expression: Expression;
  readField: FieldReader | undefined;
  /** The names of the variables that it mentions. */
  variables: Set<string>;
  /** The variables that the expression neither gives a value nor calls. */
  free: string[];
  dependencies: Dependency[];
}

const OPTIONS: JsonataOptions = {
  timeout: MAX_MILLISECONDS,
  sequence: MAX_ITEMS,
  stack: 100_000,
  RegexEngine: LinearRegExp as unknown as RegExpConstructor,
};

// JSONata looks its hook up under a symbol, which its types do not allow for.
const AFTER_EACH_STEP = Symbol.for("jsonata.__evaluate_exit") as unknown as string;

/** The nodes whose values this one turns into text, all in one step. */
function printedBy(node: Record<string, unknown>): unknown[] {
  if (node.type === "binary" && node.value === "&") return [node.lhs, node.rhs];
  return isRecord(node.procedure) && node.procedure.value === "string" ? [node.arguments].flat() : [];
}

/** The names that a node gives a value, as `$a := 1`, `function($a)`, `@$a` and `#$a` do, or calls. */
function boundBy(node: Record<string, unknown>): unknown[] {
  const parts = [node.type === "bind" && node.lhs, node.type === "lambda" && node.arguments, node.procedure].flat();
  return [
    node.focus,
    node.index,
    node.type === "index" && node.value,
    ...parts.filter(isRecord).map(({ value }) => value),
  ];
}

export const compile = cached((source): Compiled => {
  checkLength(source);
  const expression = jsonata(source, OPTIONS);
  replaceFunctions(expression);
  const nodes = [...nodesOf(expression.ast())];
  const printed = new Set(nodes.flatMap(printedBy));
  const checkComparison = comparisonCheck(nodes);
  expression.assign(AFTER_EACH_STEP, (node: ExprNode, input: unknown, environment: Environment, result: unknown) => {
    const mismatch = checkComparison(node, input, result);
    if (mismatch) observerIn((name) => environment.lookup(name))?.mismatch(source, mismatch);
    if (typeof result === "string" || node.type === "unary" || printed.has(node)) checkSize(result);
  });
  const variables = new Set<string>();
  for (const { type, value } of nodes) {
    if (type === "variable") variables.add(String(value));
    // Compiled now, so that a pattern that cannot run is refused with the recipe and not at some row.
    if (value instanceof RegExp) new LinearRegExp(value);
  }
  const bound = new Set(["", "$", ...nodes.flatMap(boundBy)]);
  const free = [...variables].filter((name) => !bound.has(name));
  return {
    expression,
    readField: fieldReader(source),
    variables,
    free,
    dependencies: dependenciesOf(expression.ast(), free),
  };
});

function limitIn(error: unknown): LimitError | undefined {
  if (error instanceof LimitError) return error;
  const code = isRecord(error) ? error.code : undefined;
  if (code === "D1011") return new LimitError("it nests too deeply. Does a function call itself without end?");
  if (code === "D1012") return tooSlow();
  return code === "D2014" || code === "D2015" ? tooLarge() : undefined;
}

/** JSONata throws plain objects with a code. */
export function reasonOf(error: unknown): string {
  if (!isRecord(error)) return String(error);
  if (error.code === "T1006" && error.token) return `there is no function $${error.token}`;
  return String(error.message);
}

// Evaluations that ran together would interleave, and a slow one would use up the time of all the others.
let lastInLine: Promise<unknown> = Promise.resolve();

function inTurn(run: () => Promise<unknown>): Promise<unknown> {
  const result = lastInLine.then(run);
  lastInLine = result.then(
    () => {},
    () => {},
  );
  return result;
}

/** Runs JSONata under the time and size limits. Gives plain JSON, or undefined where the expression yields nothing. */
export async function evaluate(source: string, context: unknown, variables: Record<string, unknown>): Promise<unknown> {
  try {
    const { expression, readField } = compile(source);
    observerIn((name) => variables[name])?.running(source, context, variables);
    const field = readField?.(context, variables);
    if (field !== undefined) return field;
    const result = await inTurn(() => expression.evaluate(context, variables));
    checkSize(result);
    return toPlain(result);
  } catch (error) {
    const limit = limitIn(error);
    const message = `{% ${excerpt(source)} %} failed: ${reasonOf(limit ?? error)}`;
    throw limit ? new LimitError(message) : new InputError(message);
  }
}
