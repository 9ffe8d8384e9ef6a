import type { Command } from "commander";
import { createHome, homeOf } from "../../config/home.ts";
import { handler, type Session } from "../session.ts";

async function extension(
  session: Session,
  { nativeHost, revoke }: { nativeHost?: boolean; revoke?: boolean },
): Promise<void> {
  if (revoke) {
    await session.call("relay.revoke", {});
    return session.output.result({ revoked: true }, "The extension's pairing is revoked.");
  }
  const { buildExtension, installNativeHost } = await import("../../browser/relay/index.ts");
  const home = homeOf(session.env);
  createHome(home);
  const path = await buildExtension(home);
  const hosts = nativeHost ? await installNativeHost(home) : [];
  const { code, address } = await session.call("relay.code", {});
  const steps = [
    `The extension is in ${path}`,
    "1. Set PINCER_BROWSER_MODE=extension_relay, and start pincer serve.",
    "2. Open chrome://extensions, turn on Developer mode, choose Load unpacked, and pick that folder.",
    `3. In its options, enter the address ${address} and the code ${code} (good once, for 10 minutes).`,
    "4. On a tab that Pincer may use, click the toolbar button.",
    ...hosts.map((file) => `Installed the Native Messaging host: ${file}`),
  ];
  session.output.result({ path, code, address }, steps.join("\n"));
}

export function addExtensionCommand(program: Command): void {
  program
    .command("extension")
    .description("build the extension that lends Pincer a tab of your own browser")
    .option("--native-host", "also install the helper that keeps it connected")
    .option("--revoke", "unpair the extension")
    .action(handler(extension));
}
