import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Environment } from "../config/home.ts";
import { allToolsServer } from "./all-tools.ts";
import { browserServer } from "./browser.ts";
import { GatewayClient } from "./gateway-client.ts";

const GOODBYE_MS = 1500;

/** Serves until the client goes, and then closes its tabs. */
export async function serveMcp(scope: "browser" | "all", env: Environment, profile?: string): Promise<void> {
  const gateway = new GatewayClient(env);
  const identity = { client: crypto.randomUUID().slice(0, 13), profile };
  const gone = new Promise<void>((resolve) => {
    for (const event of ["end", "close"]) process.stdin.once(event, resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => resolve());
  });
  const served = serveStdio(() => (scope === "all" ? allToolsServer : browserServer)(gateway, identity));
  await gone;
  await served.close();
  await (await gateway.running())?.call("mcp.leave", identity, AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
}
