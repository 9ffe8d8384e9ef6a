export { type Hook, type HookSpec, Hooks, type Receipt } from "./hooks.ts";
