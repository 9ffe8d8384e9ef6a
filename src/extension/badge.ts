import type { LentTab } from "./lent-tabs.ts";
import { STATUS_TEXT, type Status } from "./state.ts";

const [GREEN, GREY, RED] = ["#15803d", "#6b7280", "#b91c1c"];

const BADGES: Record<Status, { text: string; color: string }> = {
  unpaired: { text: "?", color: GREY },
  paused: { text: "off", color: GREY },
  away: { text: "…", color: GREY },
  refused: { text: "!", color: RED },
  connected: { text: "", color: GREEN },
};

/** The badge of every tab that has none of its own. */
export function showStatus(status: Status): void {
  const hint = status === "connected" ? " Click to share this tab." : "";
  void chrome.action.setBadgeText({ text: BADGES[status].text });
  void chrome.action.setBadgeBackgroundColor({ color: BADGES[status].color });
  void chrome.action.setTitle({ title: `Pincer: ${STATUS_TEXT[status]}${hint}` });
}

/** A lent tab says ON: in green while the gateway is there. Chrome clears this at each navigation. */
export function showLent({ tabId, shared }: LentTab): void {
  show(tabId, "ON", `${shared ? "Shared with" : "Opened by"} Pincer. Click to take it back.`);
}

export function showProblem(tabId: number, problem: string): void {
  show(tabId, "!", problem);
}

export function showNothing(tabId: number): void {
  show(tabId, undefined, "");
}

function show(tabId: number, text: string | undefined, title: string): void {
  // The tab may have closed.
  void Promise.allSettled([chrome.action.setBadgeText({ tabId, text }), chrome.action.setTitle({ tabId, title })]);
}
