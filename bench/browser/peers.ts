import { chmodSync } from "node:fs";
import { join } from "node:path";
import { tempHome } from "../../test/support/basics.ts";
import { type Contender, overMcp, ownChromium, withPlaywrightTools } from "./contender.ts";

function scratch(cleanUp: AsyncDisposableStack): string {
  return cleanUp.adopt(tempHome(), (home) => home.remove()).root;
}

export async function playwright(cleanUp: AsyncDisposableStack, peers: string, flags: string[]): Promise<Contender> {
  const { url } = await ownChromium(cleanUp);
  const command = ["node", join(peers, "@playwright/mcp/cli.js"), "--cdp-endpoint", url, ...flags];
  return withPlaywrightTools(await overMcp(cleanUp, command, { cwd: scratch(cleanUp) }));
}

export async function devtools(cleanUp: AsyncDisposableStack, peers: string): Promise<Contender> {
  const { url } = await ownChromium(cleanUp);
  const folder = join(peers, "chrome-devtools-mcp");
  const { bin } = await Bun.file(join(folder, "package.json")).json();
  const flags = ["--browserUrl", url, "--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing"];
  const call = await overMcp(cleanUp, ["node", join(folder, bin["chrome-devtools-mcp"]), ...flags], {
    cwd: scratch(cleanUp),
    env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1" },
  });
  return {
    open: (address) => call("navigate_page", { type: "url", url: address }),
    snapshot: () => call("take_snapshot"),
    type: (uid, value) => call("fill", { uid, value }),
    click: (uid) => call("click", { uid }),
    evaluate: (expression) => call("evaluate_script", { function: `() => ${expression}` }),
  };
}

/** By its native command, which is its quickest way in: its MCP server starts that command for each call. */
export async function agentBrowser(cleanUp: AsyncDisposableStack, peers: string): Promise<Contender> {
  const { port } = await ownChromium(cleanUp);
  const program = join(peers, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const cwd = scratch(cleanUp);
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    AGENT_BROWSER_CDP: String(port),
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
    AGENT_BROWSER_IDLE_TIMEOUT_MS: "120000",
  };
  async function run(...args: string[]): Promise<string> {
    const child = Bun.spawn([program, ...args], { cwd, env, stderr: "pipe" });
    const [out, error, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    if (code !== 0) throw new Error(`agent-browser ${args[0]} failed: ${out}${error}`);
    return out;
  }
  cleanUp.defer(async () => void (await run("close")));
  return {
    open: (url) => run("open", url),
    snapshot: () => run("snapshot"),
    type: (ref, text) => run("fill", `@${ref}`, text),
    click: (ref) => run("click", `@${ref}`),
    evaluate: (expression) => run("eval", expression),
  };
}
