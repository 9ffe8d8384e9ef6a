import { JSONPathEnvironment, JSONPathNode, type JSONPathQuery, type JSONValue, jsonpath, TokenKind } from "json-p3";
import { InputError, messageOf } from "../errors.ts";
import { cached } from "./cache.ts";
import { checkLength, excerpt, MAX_ITEMS, MAX_MILLISECONDS, tooLarge, tooSlow } from "./limits.ts";
import { matchesPattern } from "./patterns.ts";

const { expressions, selectors, FunctionExpressionType } = jsonpath;

/** `match` and `search`, on the engine that cannot stall. RFC 9535 makes a bad pattern match nothing. */
function patternFunction(anchor: (pattern: string) => string): jsonpath.FilterFunction {
  return {
    argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
    returnType: FunctionExpressionType.LogicalType,
    call(text, pattern) {
      if (typeof text !== "string" || typeof pattern !== "string") return false;
      const translated = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\./gs, (part) =>
        part === "." ? "[^\\r\\n]" : part,
      );
      return isRegExp(pattern) && matchesPattern(anchor(translated), text);
    },
  };
}

function isRegExp(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

const environment = new JSONPathEnvironment();
environment.functionRegister
  .set(
    "match",
    patternFunction((pattern) => `^(?:${pattern})$`),
  )
  .set(
    "search",
    patternFunction((pattern) => pattern),
  );

function selectorsOf(query: JSONPathQuery): jsonpath.JSONPathSelector[] {
  return query.segments
    .flatMap((segment) => segment.selectors)
    .flatMap((one) => (one instanceof selectors.FilterSelector ? [one, ...selectorsIn(one.expression)] : [one]));
}

function selectorsIn(filter: jsonpath.expressions.FilterExpression): jsonpath.JSONPathSelector[] {
  if (filter instanceof expressions.FilterQuery) return selectorsOf(filter.path);
  if (filter instanceof expressions.LogicalExpression) return selectorsIn(filter.expression);
  if (filter instanceof expressions.PrefixExpression) return selectorsIn(filter.right);
  if (filter instanceof expressions.InfixExpression) return [filter.left, filter.right].flatMap(selectorsIn);
  return filter instanceof expressions.FunctionExtension ? filter.args.flatMap(selectorsIn) : [];
}

class Path {
  readonly #query: JSONPathQuery;
  #deadline = 0;

  constructor(source: string) {
    checkLength(source);
    this.#query = environment.compile(source);
    // The library has no time limit, so each selector, in filters too, checks ours.
    for (const selector of selectorsOf(this.#query)) {
      const resolve = selector.resolve.bind(selector);
      selector.resolve = (node) => {
        if (performance.now() > this.#deadline) throw tooSlow();
        return resolve(node);
      };
    }
  }

  /** `singular` holds where the path, on this value, can name one node at most. */
  find(value: unknown): { values: unknown[]; singular: boolean } {
    this.#deadline = performance.now() + MAX_MILLISECONDS;
    let singular = this.#query.singularQuery();
    let nodes = [new JSONPathNode(value as JSONValue, [], value as JSONValue)];
    for (const segment of this.#query.segments) {
      if (isChildName(segment) && nodes.some((node) => Array.isArray(node.value))) {
        nodes = nodes.flatMap(elementsOf);
        singular = false;
      }
      nodes = segment.resolve(nodes);
      if (nodes.length > MAX_ITEMS) throw tooLarge();
    }
    return { values: nodes.map((node) => node.value), singular };
  }
}

function isChildName(segment: jsonpath.JSONPathSegment): boolean {
  return (
    segment.token.kind !== TokenKind.DDOT && segment.selectors.every((one) => one instanceof selectors.NameSelector)
  );
}

function elementsOf(node: JSONPathNode): JSONPathNode[] {
  return Array.isArray(node.value) ? node.value.map((item) => new JSONPathNode(item, [], node.root)) : [node];
}

const compile = cached((source) => new Path(source));

function find(value: unknown, path: string): ReturnType<Path["find"]> {
  try {
    return compile(path).find(value);
  } catch (error) {
    throw new InputError(`The JSONPath ${excerpt(path)} failed: ${messageOf(error)}`);
  }
}

/** Whether a name needs no quotes in a path. */
export function isPlainName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** The path that these field names lead along. */
export function jsonPath(names: string[]): string {
  return `$${names.map((name) => (isPlainName(name) ? `.${name}` : `[${JSON.stringify(name)}]`)).join("")}`;
}

export function checkPath(path: string, where: string): void {
  try {
    compile(path);
  } catch (error) {
    throw new InputError(`${where}: "${excerpt(path)}" is not a JSONPath such as $.items[*].id: ${messageOf(error)}`);
  }
}

/** Every match of an RFC 9535 path, with one difference: a name applied to an array maps over its elements. */
export function queryPath(value: unknown, path: string): unknown[] {
  return find(value, path).values;
}

/** The value (or undefined) where the path names one place, and otherwise the list of matches. */
export function selectPath(value: unknown, path: string): unknown {
  const { values, singular } = find(value, path);
  return singular ? values[0] : values;
}
