import type { FromViewer } from "../../../browser/live/index.ts";

export type Send = (message: FromViewer) => void;

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function showCard(title: string, text: string): void {
  element("title").textContent = title;
  element("text").textContent = text;
  for (const id of ["view", "open", "once"]) element(id).hidden = true;
  element("card").hidden = false;
  element("picture").removeAttribute("src");
  element<HTMLInputElement>("keys").value = "";
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Shows a notice, which stays until the next touch of the picture. */
export function showNotice(text: string): void {
  element("notice").textContent = text;
}
