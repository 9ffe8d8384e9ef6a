import type { Params } from "../browser/relay/protocol.ts";
import { TabBlockedError } from "../browser/relay/shared.ts";
import { isAboutCookies, refusalOf } from "./rules.ts";

export async function attach(tabId: number): Promise<void> {
  await chrome.debugger.attach({ tabId }, "1.3").catch((error: Error) => {
    // Chrome says this only of our own debugger.
    if (!error.message.includes("already attached")) throw explained(error);
  });
}

export async function detach(tabId: number): Promise<void> {
  await chrome.debugger.detach({ tabId }).catch(() => {});
}

export async function send(target: chrome.debugger.DebuggerSession, method: string, params: Params): Promise<Params> {
  // Any other command leaves at once, so that commands keep their order.
  const tabUrl = isAboutCookies(method) && target.tabId ? (await chrome.tabs.get(target.tabId)).url : "";
  const refusal = refusalOf(method, params, tabUrl ?? "");
  if (refusal) throw new Error(refusal);
  try {
    return { ...(await chrome.debugger.sendCommand(target, method, params)) };
  } catch (error) {
    throw error instanceof Error ? explained(error) : error;
  }
}

function explained({ message }: Error): Error {
  if (message.includes("different extension")) {
    return new TabBlockedError(
      "Another extension, such as a password manager, has a frame in this page, and Chrome keeps Pincer out while it is there. Close its menu, or turn it off for this site.",
    );
  }
  if (/Cannot (access|attach)|cannot be scripted/.test(message)) {
    return new TabBlockedError(
      `Chrome keeps extensions out of what this tab shows (${message}). Open a web page in it.`,
    );
  }
  // An error of CDP itself comes as JSON.
  return message.startsWith("{") ? new Error(JSON.parse(message).message) : new TabBlockedError(message);
}
