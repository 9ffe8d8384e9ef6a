export type { Exchange, TokenSource } from "./exchange.ts";
export { recordTraffic, type TrafficRecording } from "./recorder.ts";
export { findToken, isScriptHeader } from "./tokens.ts";
