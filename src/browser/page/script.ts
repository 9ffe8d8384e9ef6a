import type { CDPSession, Page, Protocol } from "puppeteer-core";
import { PincerError } from "../../errors.ts";
import { mainSession } from "./sessions.ts";
import { asDocumentGone, type Handle } from "./world.ts";

type Outcome = Protocol.Runtime.EvaluateResponse;

/** Runs in the page: calls a function, awaits a promise, and makes JSON of what `JSON.stringify` would lose. */
async function finish(result: unknown, element?: unknown): Promise<string | undefined> {
  const value = await (typeof result === "function" ? result(element) : result);
  const plain = (part: unknown): unknown => {
    if (part instanceof Element) return part.outerHTML;
    if (part instanceof Window) return "[Window]";
    if (part instanceof Error || part instanceof RegExp || typeof part === "bigint") return String(part);
    if (part instanceof Map) return Object.fromEntries(part);
    return part instanceof Set || part instanceof NodeList || part instanceof HTMLCollection ? [...part] : part;
  };
  // The objects that are being written, outermost first.
  const open: { source: unknown; written: unknown }[] = [];
  return JSON.stringify(value, function (this: unknown, _key, source) {
    while (open.length > 0 && open.at(-1)?.written !== this) open.pop();
    if (open.some((outer) => outer.source === source)) return "[Circular]";
    const written = plain(source);
    if (typeof written === "object" && written !== null) open.push({ source, written });
    return written;
  });
}

function checked({ result, exceptionDetails }: Outcome): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const { exception, text } = exceptionDetails;
  throw new PincerError(
    `The script threw ${String(exception?.description ?? exception?.value ?? text).split("\n    at ")[0]}`,
  );
}

async function compiles(client: CDPSession, expression: string): Promise<boolean> {
  const compiled = await client.send("Runtime.compileScript", { expression, sourceURL: "", persistScript: false });
  return !compiled.exceptionDetails;
}

/** A script is an expression, a function to call, statements with `return`, or statements whose last is the result. */
async function expressionOf(client: CDPSession, script: string): Promise<string | undefined> {
  const expression = `(${script.replace(/[;\s]+$/, "")}\n)`;
  if (await compiles(client, `async () => ${expression}`)) return expression;
  const returns = /\breturn\b/.test(script) && !(await compiles(client, script));
  return returns ? `async (element) => {${script}\n}` : undefined;
}

async function run(client: CDPSession, script: string, element?: Handle): Promise<unknown> {
  const expression = (await expressionOf(client, script)) ?? (element && `async (element) => {${script}\n}`);
  const options = { awaitPromise: true, userGesture: true };
  const callOn = (objectId: string | undefined, body: string): Promise<Outcome> =>
    client.send("Runtime.callFunctionOn", {
      ...options,
      objectId,
      functionDeclaration: `async function () { ${body} }`,
    });
  let outcome: Outcome;
  if (element) {
    const { backendNodeId } = await element.world.node(element.id);
    const { object } = await client.send("DOM.resolveNode", { backendNodeId });
    outcome = await callOn(object.objectId, `const element = this; return (${finish})(${expression}, element)`);
  } else if (expression) {
    outcome = await client.send("Runtime.evaluate", {
      ...options,
      expression: `(async () => (${finish})(${expression}))()`,
    });
  } else {
    const last = checked(await client.send("Runtime.evaluate", { ...options, expression: script, replMode: true }));
    if (!last.objectId) return last.value ?? last.unserializableValue;
    outcome = await callOn(last.objectId, `return (${finish})(this)`);
  }
  const json = checked(outcome).value;
  return json === undefined ? undefined : JSON.parse(json);
}

/** Runs a script among the page's own, and never on this machine. */
export function evaluate(page: Page, script: string, element?: Handle): Promise<unknown> {
  return run(element?.world.client ?? mainSession(page), script, element).catch((error) => {
    if (error instanceof PincerError) throw error;
    return asDocumentGone(error);
  });
}
