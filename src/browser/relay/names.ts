// Shared with the extension, whose bundle takes nothing else from the gateway.

export const NATIVE_HOST = "pincer.relay";

/** A browser cannot set a WebSocket's headers, so the token follows this name in its list of subprotocols. */
export const SUBPROTOCOL = "pincer-relay-1";
