// Chrome starts this program, under Bun, for as long as the extension's worker holds a port to it.
import { readFileSync, watchFile } from "node:fs";

const addressFile = process.argv[2] ?? "";

/** Tells the extension the gateway's address and nothing else: the same file holds the gateway's token. */
function tellAddress(): void {
  try {
    const { url, relayUrl = url } = JSON.parse(readFileSync(addressFile, "utf8"));
    const message = Buffer.from(JSON.stringify({ address: relayUrl }));
    process.stdout.write(Buffer.concat([new Uint8Array(Uint32Array.of(message.length).buffer), message]));
  } catch {
    // No gateway runs yet.
  }
}

tellAddress();
watchFile(addressFile, { interval: 1000 }, tellAddress);
process.stdin.on("end", () => process.exit()).resume();
