// Shared with the extension, whose bundle takes no other code from the gateway.

export const NATIVE_HOST = "pincer.relay";

/** A browser cannot set a WebSocket's headers, so the token follows this name in its list of subprotocols. */
export const SUBPROTOCOL = "pincer-relay-1";

/** Chrome did not let a command reach its tab. The same command may work later. */
export class TabBlockedError extends Error {}
