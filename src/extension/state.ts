export interface Pairing {
  /** The gateway's origin, with any path that a proxy adds. */
  address: string;
  token: string;
}

/** What outlives a restart of the browser. */
export interface Saved {
  pairing?: Pairing;
  /** The person pressed Cancel on Chrome's debugging bar. */
  paused?: boolean;
}

export type Status = "unpaired" | "paused" | "away" | "refused" | "connected";

/** What the worker tells the options page. */
export interface Shown {
  status?: Status;
  /** The local gateway's address, from the Native Messaging host. */
  found?: string;
}

export const STATUS_TEXT: Record<Status, string> = {
  unpaired: "Not paired yet.",
  paused: "Paused. Click the toolbar button to go on.",
  away: "The gateway does not answer. Trying again.",
  refused: "The gateway no longer knows this browser. Pair it again.",
  connected: "Connected.",
};

export const readSaved = (): Promise<Saved> => chrome.storage.local.get<Saved>(["pairing", "paused"]);
export const readShown = (): Promise<Shown> => chrome.storage.session.get<Shown>(["status", "found"]);
