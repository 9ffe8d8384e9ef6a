function hasUnsent(): boolean {
  const edited = [...document.querySelectorAll<HTMLTextAreaElement>("textarea[data-saved]")];
  return edited.some(({ value, defaultValue, dataset }) => value !== defaultValue || dataset.saved === "false");
}

/** Asks before what cannot be taken back, sends each form once, and warns before typed text is lost. */
export function guardForms(): void {
  let posting = false;
  // By the second click of a double click, another button may be in that place.
  window.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  });
  // On the window, so that it follows the chat's own listener.
  window.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || form.method !== "post" || event.defaultPrevented) return;
    // A download leaves the page as it is.
    if (event.submitter?.hasAttribute("data-downloads")) return;
    const question = form.dataset.confirm;
    if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
    form.ariaBusy = "true";
    posting = true;
  });
  window.addEventListener("beforeunload", (event) => {
    if (!posting && hasUnsent()) event.preventDefault();
  });
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
