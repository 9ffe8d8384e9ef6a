import { element, showCard } from "./page.ts";
import { View } from "./view.ts";

const button = element<HTMLButtonElement>("open");

/** Only this tap spends the link, so neither a preview nor a scanner that runs the page can. */
async function open(): Promise<void> {
  const request = { method: "POST", headers: { authorization: `Bearer ${location.hash.slice(1)}` } };
  const reply: { key?: string; error?: string } = await (await fetch(`${location.pathname}/open`, request)).json();
  if (!reply.key) return showCard("This link does not work", reply.error ?? "Ask for a new one in the chat.");
  // A phone may reload the page while the person fetches a code from another app.
  sessionStorage.setItem(location.pathname, reply.key);
  history.replaceState(null, "", location.pathname);
  new View(reply.key).connect();
}

button.addEventListener("click", () => {
  button.disabled = true;
  open().catch(() => {
    element("text").textContent = "Pincer did not answer. Check your connection, then try again.";
    button.disabled = false;
  });
});

const key = sessionStorage.getItem(location.pathname);
if (!isSecureContext) showCard("This page needs HTTPS", "A password would cross the network unencrypted.");
else if (key) new View(key).connect();
