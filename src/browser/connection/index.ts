export { type BrowserStatus, Browsers } from "./browsers.ts";
export { findChrome } from "./find-chrome.ts";
export { ensureChrome } from "./install-chrome.ts";
export { BrowserLostError } from "./link.ts";
export { DEFAULT_PROFILE, type Profile } from "./profiles.ts";
