const STORAGE_KEY = "scroll";

/** A button that posts loads its page afresh. This brings the person back to where they were, unless it was refused. */
export function restoreScroll(): void {
  const address = location.pathname + location.search;
  const [savedFor, top] = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  sessionStorage.removeItem(STORAGE_KEY);
  if (savedFor === address && !document.querySelector("#answer > *")) scrollTo({ top, behavior: "instant" });
  window.addEventListener("submit", ({ target, defaultPrevented }) => {
    // After Approve the news is at the top: the progress, and the buttons that stop it.
    if (!(target instanceof HTMLFormElement) || target.method !== "post" || target.id === "approve") return;
    if (!defaultPrevented) sessionStorage.setItem(STORAGE_KEY, JSON.stringify([address, scrollY]));
  });
}
