import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Environment } from "../config/home.ts";
import { allToolsServer } from "./all-tools.ts";
import { browserServer } from "./browser.ts";
import { Link } from "./link.ts";

const GOODBYE_MS = 1500;

/** Serves until the client goes, and then closes its tabs. */
export async function serveMcp(scope: "browser" | "all", env: Environment, profile?: string): Promise<void> {
  const link = new Link(env);
  const identity = { client: crypto.randomUUID().slice(0, 13), profile };
  const gone = new Promise<void>((resolve) => {
    for (const event of ["end", "close"]) process.stdin.once(event, resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => resolve());
  });
  const served = serveStdio(() => (scope === "all" ? allToolsServer : browserServer)(link, identity));
  await gone;
  await served.close();
  await (await link.running())?.call("mcp.leave", identity, AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
}
