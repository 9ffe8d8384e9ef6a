import type { ToExtension } from "../browser/relay/protocol.ts";
import { NATIVE_HOST, TabBlockedError } from "../browser/relay/shared.ts";
import { showStatus } from "./badge.ts";
import { Lender } from "./lender.ts";
import { GatewaySocket } from "./socket.ts";
import { readSaved, readShown } from "./state.ts";

const lender = new Lender((message) => gateway.send(message));

const gateway = new GatewaySocket({
  status(status) {
    showStatus(status);
    void chrome.storage.session.set({ status });
  },
  open: () => lender.greet(),
  message: answer,
  closed: () => lender.detachAll(),
});

function answer(message: ToExtension): void {
  if (message.type === "pong") return;
  const reply = gateway.replyTo(message.id);
  lender.obey(message).then(
    (result) => reply({ result }),
    (error: Error) => reply({ error: error.message, keptOut: error instanceof TabBlockedError }),
  );
}

async function onToolbarButton(tab: chrome.tabs.Tab): Promise<void> {
  const { pairing, paused } = await readSaved();
  if (paused) await chrome.storage.local.remove("paused");
  else if (!pairing || (await readShown()).status === "refused") await chrome.runtime.openOptionsPage();
  else await lender.toggle(tab);
}

/** Cancel on Chrome's debugging bar stops everything, until the person says otherwise. */
async function pause(): Promise<void> {
  await chrome.storage.local.set({ paused: true });
  await lender.takeAllBack();
}

/** The open port keeps this worker alive. Where the host is not installed, heartbeats and the alarm do. */
function connectNativeHost(): void {
  const port = chrome.runtime.connectNative(NATIVE_HOST);
  port.onMessage.addListener(({ address }: { address: string }) => void chrome.storage.session.set({ found: address }));
  port.onDisconnect.addListener(() => void chrome.runtime.lastError);
}

// A worker that Chrome stopped may have left its debugger attached.
const loaded = lender.tabs.load().then(() => lender.detachAll());
const whenLoaded = (act: () => Promise<void>): void => void loaded.then(act);

// Chrome wakes a stopped worker only for listeners that were added at its start.
chrome.action.onClicked.addListener((tab) => whenLoaded(() => onToolbarButton(tab)));
chrome.debugger.onEvent.addListener((source, method, params) => lender.onEvent(source, method, params));
chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  if (reason === "canceled_by_user") whenLoaded(pause);
  else lender.onDetached(tabId);
});
chrome.tabs.onUpdated.addListener((tabId) => whenLoaded(() => lender.onChanged(tabId)));
chrome.tabs.onRemoved.addListener((tabId) => whenLoaded(() => lender.takeBack(tabId)));
chrome.tabs.onReplaced.addListener((_, tabId) => whenLoaded(() => lender.takeBack(tabId)));
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) =>
  whenLoaded(() => lender.onPopup(sourceTabId, tabId)),
);
chrome.storage.local.onChanged.addListener((changes) => {
  gateway.reconnect();
  // What was lent to one gateway is not lent to the next.
  if (changes.pairing) whenLoaded(() => lender.takeAllBack());
});
chrome.runtime.onInstalled.addListener(async () => {
  if (!(await readSaved()).pairing) await chrome.runtime.openOptionsPage();
});
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});

// An unpacked extension's alarms may ring more often than every 30 seconds.
void chrome.alarms.create("wake", { periodInMinutes: 0.1 });
connectNativeHost();
whenLoaded(() => gateway.run());
