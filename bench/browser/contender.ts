import { Client } from "@modelcontextprotocol/client";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startChromium } from "../../test/support/chromium.ts";

/** Each call gives the text that a model would be sent. */
export interface Contender {
  open(url: string): Promise<string>;
  snapshot(): Promise<string>;
  type(ref: string, text: string): Promise<string>;
  click(ref: string): Promise<string>;
  evaluate(expression: string): Promise<string>;
}

export type Call = (tool: string, args?: Record<string, unknown>) => Promise<string>;

/** Every contender that can connect to a browser gets its own, started with the same flags. */
export async function ownChromium(cleanUp: AsyncDisposableStack) {
  return cleanUp.adopt(await startChromium(), (chromium) => chromium.stop());
}

/** The official client, on a server that it starts. */
export async function overMcp(
  cleanUp: AsyncDisposableStack,
  [command = "", ...args]: string[],
  { cwd, env }: { cwd: string; env?: Record<string, string | undefined> },
): Promise<Call> {
  const client = cleanUp.adopt(new Client({ name: "bench", version: "1" }), (one) => one.close());
  const whole = { ...getDefaultEnvironment(), ...env } as Record<string, string>;
  await client.connect(new StdioClientTransport({ command, args, cwd, env: whole, stderr: "ignore" }));
  return async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  };
}

/** Pincer and Playwright MCP take the very same calls. */
export function withPlaywrightTools(call: Call): Contender {
  return {
    open: (url) => call("browser_navigate", { url }),
    snapshot: () => call("browser_snapshot"),
    type: (target, text) => call("browser_type", { target, text }),
    click: (target) => call("browser_click", { target }),
    evaluate: (expression) => call("browser_evaluate", { function: `() => ${expression}` }),
  };
}
