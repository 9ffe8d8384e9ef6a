import type { Mode } from "../../test/support/browser.ts";
import { startExtension } from "../../test/support/extension.ts";
import { freePort, Pincer } from "../../test/support/pincer.ts";
import { type Call, overMcp, ownChromium } from "./contender.ts";

/** `pincer browser mcp`, through a gateway of its own with a browser of that mode. */
export async function pincerIn(cleanUp: AsyncDisposableStack, mode: Mode): Promise<Call> {
  const port = freePort();
  const place: Record<string, string> =
    mode === "direct_cdp" ? { PINCER_CDP_URL: (await ownChromium(cleanUp)).url } : { PINCER_BROWSER_MODE: mode };
  const pincer = cleanUp.use(new Pincer({ PINCER_PORT: String(port), ...place }));
  await pincer.serve();
  if (mode === "extension_relay") {
    const { path, code } = await pincer.json("extension");
    const extension = cleanUp.adopt(await startExtension(pincer.home, { built: path }), (one) => one.stop());
    await extension.pair(`127.0.0.1:${port}`, code);
  }
  return overMcp(cleanUp, pincer.command("browser", "mcp"), { cwd: pincer.home.root, env: pincer.env });
}
