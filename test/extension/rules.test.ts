import { expect, test } from "bun:test";
import { refusalOf } from "../../src/extension/rules.ts";

const TAB = "https://admin.shop.test/products";

test.each<[string, object]>([
  ["Runtime.evaluate", { expression: "1" }],
  ["Page.navigate", { url: "https://other.test" }],
  ["Input.dispatchDragEvent", { data: { items: [] } }],
  ["Network.getCookies", {}],
  ["Network.getCookies", { urls: ["https://admin.shop.test/api"] }],
  ["Network.deleteCookies", { name: "a", domain: ".shop.test" }],
  ["Network.setCookies", { cookies: [{ name: "a", url: TAB }] }],
])("%s %j stays within the tab", (method, params) => {
  expect(refusalOf(method, { ...params }, TAB)).toBeUndefined();
});

test.each<[string, object]>([
  ["Network.getAllCookies", {}],
  ["Network.clearBrowserCookies", {}],
  ["Network.getCookies", { urls: [TAB, "https://bank.test"] }],
  ["Network.setCookie", { name: "a", url: TAB, domain: "bank.test" }],
  ["Network.setCookies", { cookies: [{ name: "a", domain: "hop.test" }] }],
  ["Network.deleteCookies", { name: "a" }],
  ["Page.deleteCookie", {}],
  ["Page.navigate", { url: "file:///home/ann/notes.txt" }],
  ["DOM.setFileInputFiles", { files: ["/home/ann/notes.txt"] }],
  ["Input.dispatchDragEvent", { data: { files: ["/home/ann/notes.txt"] } }],
  ["DOMStorage.getDOMStorageItems", {}],
  ["Storage.getCookies", {}],
  ["Target.attachToTarget", {}],
  ["Browser.close", {}],
])("%s %j is refused", (method, params) => {
  expect(refusalOf(method, { ...params }, TAB)).toContain("extension");
});
