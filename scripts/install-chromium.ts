import { ensureChrome } from "../src/browser/connection/install-chrome.ts";
import { loadSettings } from "../src/config/settings.ts";
import { messageOf } from "../src/errors.ts";

try {
  await ensureChrome(loadSettings(process.env).browser, console.error);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
