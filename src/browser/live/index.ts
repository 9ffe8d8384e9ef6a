export { Logins } from "./logins.ts";
export { isTrustworthy } from "./origin.ts";
export type { Choices, Field, FromViewer, Key, ToViewer } from "./protocol.ts";
export type { LoginRequest } from "./visit.ts";
