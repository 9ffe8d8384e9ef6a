export { buildExtension } from "./build-extension.ts";
export { installNativeHost } from "./install-native-host.ts";
export type { Relay, RelayStatus } from "./relay.ts";
export { SUBPROTOCOL } from "./shared.ts";
