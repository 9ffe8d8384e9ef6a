import { join } from "node:path";
import { cached, run } from "../../test/support/real/install.ts";

export const VERSIONS = { "@playwright/mcp": "0.0.86", "chrome-devtools-mcp": "1.13.0", "agent-browser": "0.41.2" };

/** The peers live in a cache folder, outside the project's dependencies. Gives the folder of their packages. */
export async function installPeers(): Promise<string> {
  if (!Bun.which("node")) throw new Error("The peers of this benchmark run on Node.js. Install it, and run it again.");
  const folder = await cached(`browser-peers-${Object.values(VERSIONS).join("-")}`, async (into) => {
    await Bun.write(join(into, "package.json"), JSON.stringify({ private: true, dependencies: VERSIONS }));
    // Their install scripts would download browsers.
    await run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], into);
  });
  return join(folder, "node_modules");
}
