import { gatewayAddress } from "./address.ts";
import { readSaved, readShown, STATUS_TEXT } from "./state.ts";

function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The options page has no #${id}.`);
  return found;
}

const address = element("address", HTMLInputElement);
const code = element("code", HTMLInputElement);
const problem = element("problem", HTMLElement);
const statusLine = element("status", HTMLElement);
const unpair = element("unpair", HTMLButtonElement);

async function show(): Promise<void> {
  const [{ pairing }, { status = "unpaired", found }] = await Promise.all([readSaved(), readShown()]);
  statusLine.textContent = STATUS_TEXT[status];
  statusLine.dataset.status = status;
  unpair.hidden = !pairing;
  // Only the default, so that what the person has typed stays.
  address.defaultValue = pairing?.address ?? found ?? address.defaultValue;
}

async function pair(): Promise<void> {
  const gateway = gatewayAddress(address.value);
  const response = await fetch(`${gateway}/relay/pair`, {
    method: "POST",
    body: JSON.stringify({ code: code.value }),
    signal: AbortSignal.timeout(10_000),
  }).catch(() => undefined);
  const { token, error } = (await response?.json().catch(() => undefined)) ?? {};
  if (typeof token !== "string") {
    throw new Error(
      error ?? `No Pincer gateway answers at ${gateway}. Start it with pincer serve, or correct the address.`,
    );
  }
  await chrome.storage.local.set({ pairing: { address: gateway, token }, paused: false });
  code.value = "";
}

element("pair", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  problem.textContent = "";
  pair().catch((error: Error) => {
    problem.textContent = error.message;
  });
});
unpair.addEventListener("click", () => void chrome.storage.local.remove("pairing"));
chrome.storage.onChanged.addListener(show);
void show();
