import { morph } from "./morph.ts";

const BETWEEN_UPDATES_MS = 250;
const AFTER_FAILURE_MS = 2000;
const KEEP_ALIVE_MS = 30_000;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function showOffline(offline: boolean): void {
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}

/** Brings the page up to date with the gateway's latest drawing of it. */
export async function update(response: Response): Promise<Document> {
  if (response.status === 401) location.assign(location.pathname + location.search);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById("content")) throw new Error(`The gateway answered ${response.status}`);
  showOffline(false);
  if (!fresh.body.dataset.live) return fresh;
  for (const id of ["nav", "content"]) {
    const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (shown && next) morph(shown, next);
  }
  document.body.dataset.stamp = fresh.body.dataset.stamp;
  return fresh;
}

/** Keeps the page up to date, but only while it is in sight: a browser has few connections to one host. */
export async function pollForUpdates(address: string): Promise<never> {
  let asking = new AbortController();
  document.addEventListener("visibilitychange", () => asking.abort());
  for (;;) {
    await pause(BETWEEN_UPDATES_MS);
    if (document.hidden) continue;
    asking = new AbortController();
    try {
      const headers = { "pincer-stamp": document.body.dataset.stamp ?? "" };
      // A request that may be cached holds up every other for its address, a reload too, until it is answered.
      await update(await fetch(address, { headers, cache: "no-store", signal: asking.signal }));
    } catch {
      if (asking.signal.aborted) continue;
      // Leaving the page fails its request too, so it takes a second failure to tell.
      await pause(AFTER_FAILURE_MS);
      showOffline(!(await gatewayAnswers()));
    }
  }
}

function gatewayAnswers(): Promise<boolean> {
  return fetch("/console/session").then(
    ({ status }) => status < 500,
    () => false,
  );
}

/** Tells a gateway that would leave when idle that a page is still open. */
export function keepAlive(): void {
  setInterval(async () => showOffline(!(await gatewayAnswers())), KEEP_ALIVE_MS);
}
