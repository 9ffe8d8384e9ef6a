import type { CDPSession, Frame, Page } from "puppeteer-core";

// Puppeteer already follows each frame into the process that draws it, but leaves both facts out of its public types.

export function sessionOf(frame: Frame): CDPSession {
  return Reflect.get(frame, "client");
}

export function frameIdOf(frame: Frame): string {
  return Reflect.get(frame, "_id");
}

export function mainSession(page: Page): CDPSession {
  return sessionOf(page.mainFrame());
}

/** The main frame's first. A frame of another site has a session of its own. */
export function allSessions(page: Page): CDPSession[] {
  return [...new Set([page.mainFrame(), ...page.frames()].map(sessionOf))];
}
