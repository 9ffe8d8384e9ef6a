import type { Environment } from "./home.ts";

/** Whether a window that is opened here has a screen to show on. */
export function hasDisplay(env: Environment): boolean {
  return process.platform !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
