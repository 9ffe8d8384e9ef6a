const PLACE = "place";

/** A button that posts loads its page afresh. This brings the person back to where they were, unless it was refused. */
export function keepPlace(): void {
  const address = location.pathname + location.search;
  const [savedFor, top] = JSON.parse(sessionStorage.getItem(PLACE) ?? "[]");
  sessionStorage.removeItem(PLACE);
  if (savedFor === address && !document.querySelector("#answer > *")) scrollTo({ top, behavior: "instant" });
  window.addEventListener("submit", ({ target, defaultPrevented }) => {
    // After Approve the news is at the top: the progress, and the buttons that stop it.
    if (!(target instanceof HTMLFormElement) || target.method !== "post" || target.id === "approve") return;
    if (!defaultPrevented) sessionStorage.setItem(PLACE, JSON.stringify([address, scrollY]));
  });
}
