export type { Exchange, TokenSource } from "./exchange.ts";
export { recordTraffic, type TrafficRecording } from "./recorder.ts";
export type { Screen, ShownControl } from "./screen.ts";
export { findToken, isScriptHeader, looksLikeToken } from "./tokens.ts";
