function tell(problem: string): void {
  const alert = document.querySelector<HTMLElement>("[role=alert]");
  if (alert) Object.assign(alert, { textContent: problem, hidden: false });
}

/** The code is in the fragment, which neither a link preview nor a proxy's log ever sees. */
async function enter(): Promise<void> {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  const traded = code ? await fetch("/", { method: "POST", body: code }) : undefined;
  // A visit that began on another site comes without the cookie, though the browser has it.
  const signedIn = (await fetch("/console/session")).ok;
  if (signedIn) location.replace(location.pathname.startsWith("/console/") ? location.href : "/console/chat");
  else if (traded) tell(traded.ok ? "This browser refuses cookies. Allow them here." : (await traded.json()).error);
}

function tryToEnter(): void {
  enter().catch(() => tell("The gateway does not answer. Run pincer console again."));
}

addEventListener("hashchange", tryToEnter);
tryToEnter();

export {};
