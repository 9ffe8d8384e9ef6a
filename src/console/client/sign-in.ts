const notice = document.querySelector<HTMLElement>("[role=alert]");

function tell(problem?: string): void {
  if (notice) Object.assign(notice, { textContent: problem, hidden: false });
}

/**
 * Has the browser send a key of its own with every request to the console (see `../port-key.ts`), and gives the header
 * that names it. Over HTTPS the console has a host of its own, and a proxy may need HTTP authentication for itself.
 */
async function learnKey(): Promise<Record<string, string>> {
  if (location.protocol === "https:") return {};
  const key = localStorage.getItem("key") ?? crypto.randomUUID();
  localStorage.setItem("key", key);
  const headers = { "pincer-key": key };
  await new Promise((resolve) => {
    // Only XMLHttpRequest can answer a challenge without asking the person.
    const request = new XMLHttpRequest();
    request.open("POST", "/console/key", true, "pincer", key);
    request.setRequestHeader("pincer-key", key);
    request.onloadend = resolve;
    request.send();
  });
  return (await fetch("/console/key", { headers })).ok ? headers : {};
}

/** The code is in the fragment, which neither a link preview nor a proxy's log ever sees. */
async function enter(): Promise<void> {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  const headers = await learnKey().catch(() => ({}));
  const traded = code ? await fetch("/", { method: "POST", headers, body: code }) : undefined;
  // A visit that began on another site comes without the cookie, though the browser has it.
  const signedIn = (await fetch("/console/session")).ok;
  if (signedIn) location.replace(location.pathname.startsWith("/console/") ? location.href : "/console/chat");
  else if (traded) tell(traded.ok ? notice?.dataset.noCookies : (await traded.json()).error);
}

function tryToEnter(): void {
  enter().catch(() => tell(notice?.dataset.noAnswer));
}

addEventListener("hashchange", tryToEnter);
tryToEnter();

export {};
