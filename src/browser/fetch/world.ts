import type { CDPSession } from "puppeteer-core";
import { messageOf } from "../../errors.ts";
import { type InPage, installFetch } from "./in-page.ts";
import { placeTokens } from "./in-page-placing.ts";
import { announceGlobals, installTokens } from "./in-page-tokens.ts";
import { MAX_REPLY_BYTES, type PageToken } from "./request.ts";

/** Chrome's answer to a call that it never started, because the document has been replaced. */
export function isWorldEnded(error: unknown): boolean {
  return /Cannot find context with specified id|Could not find object with given id/.test(messageOf(error));
}

export function policyOf(reach: readonly string[]): string {
  return `connect-src ${reach.join(" ")}`;
}

/**
 * An isolated world in the tab's document. The page's scripts cannot see it, and it has a Content-Security-Policy of
 * its own: the page's cannot stop a request, and Chrome itself stops a redirect that leaves `reach`.
 */
export class World {
  private constructor(
    private readonly session: CDPSession,
    private readonly objectId: string,
    private readonly channel: string,
  ) {}

  /** Opens an isolated world in the tab's document. Gives undefined if that document is not on `origin`. */
  static async open(session: CDPSession, origin: string, reach: readonly string[]): Promise<World | undefined> {
    const channel = crypto.randomUUID();
    const { frameTree } = await session.send("Page.getFrameTree");
    const world = { frameId: frameTree.frame.id, worldName: channel, contentSecurityPolicy: policyOf(reach) };
    const { executionContextId } = await session.send("Page.createIsolatedWorld", world);
    const install = `(${installFetch})((${installTokens})("${channel}"), ${placeTokens}, ${MAX_REPLY_BYTES})`;
    const expression = `self.origin === ${JSON.stringify(origin)} ? ${install} : undefined`;
    const { result, exceptionDetails } = await session.send("Runtime.evaluate", {
      expression,
      contextId: executionContextId,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.objectId ? new World(session, result.objectId, channel) : undefined;
  }

  async call<Name extends keyof InPage>(
    name: Name,
    argument: Parameters<InPage[Name]>[0],
    { tokens, timeout }: { tokens: PageToken[]; timeout: number },
  ): Promise<Awaited<ReturnType<InPage[Name]>>> {
    const globals = tokens.filter(({ place }) => place === "global");
    if (globals.length > 0) {
      const expression = `(${announceGlobals})("${this.channel}", ${JSON.stringify(globals)})`;
      // A session runs its calls in order, so there is no need to wait.
      this.session.send("Runtime.evaluate", { expression }, { timeout }).catch(() => {});
    }
    return await this.#run<Awaited<ReturnType<InPage[Name]>>>(`this.${name}`, argument, timeout);
  }

  /** `work` runs from its source text, so it can use nothing outside itself. */
  evaluate<Argument, Result>(
    work: (argument: Argument) => Result,
    argument: Argument,
    timeout: number,
  ): Promise<Result> {
    return this.#run(`(${work})`, argument, timeout);
  }

  async #run<Result>(callee: string, argument: unknown, timeout: number): Promise<Result> {
    const { result, exceptionDetails } = await this.session.send(
      "Runtime.callFunctionOn",
      {
        objectId: this.objectId,
        // As one string each way: Chrome takes longer to convert an object field by field.
        functionDeclaration: `async function (json) { return JSON.stringify(await ${callee}(JSON.parse(json))); }`,
        arguments: [{ value: JSON.stringify(argument) }],
        awaitPromise: true,
        returnByValue: true,
      },
      { timeout },
    );
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value && JSON.parse(result.value);
  }
}
