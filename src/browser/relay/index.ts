export { buildExtension } from "./build-extension.ts";
export { installNativeHost } from "./install-native-host.ts";
export { SUBPROTOCOL } from "./names.ts";
export type { Relay, RelayStatus } from "./relay.ts";
