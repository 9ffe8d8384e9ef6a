import { element, showCard } from "./page.ts";
import { View } from "./view.ts";
import { words } from "./words.ts";

const button = element<HTMLButtonElement>("open");

/** Only this tap spends the link, so neither a preview nor a scanner that runs the page can. */
async function open(): Promise<void> {
  const request = { method: "POST", headers: { authorization: `Bearer ${location.hash.slice(1)}` } };
  const reply: { key?: string; error?: string } = await (await fetch(`${location.pathname}/open`, request)).json();
  if (!reply.key) return showCard(words.badLink, reply.error ?? words.askAgain);
  // A phone may reload the page while the person fetches a code from another app.
  sessionStorage.setItem(location.pathname, reply.key);
  history.replaceState(null, "", location.pathname);
  new View(reply.key).connect();
}

button.addEventListener("click", () => {
  button.disabled = true;
  open().catch(() => {
    element("text").textContent = words.noAnswer;
    button.disabled = false;
  });
});

const key = sessionStorage.getItem(location.pathname);
if (!isSecureContext) showCard(words.needsHttps, words.unencrypted);
else if (key) new View(key).connect();
