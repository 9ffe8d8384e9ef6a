const TICKS = '#rows input[name="key"]';

/** Keeps ticked rows through paging, searching and reloading, until they are left out or unticked. */
export function keepTicks(form: HTMLFormElement): void {
  const name = `ticks ${form.dataset.ticksOf}`;
  const ticked = new Set<string>(JSON.parse(sessionStorage.getItem(name) ?? "[]"));
  // Rows on other pages are sent from here, outside the part of the page that is drawn afresh.
  const elsewhere = document.createElement("div");
  elsewhere.id = "ticked-elsewhere";
  elsewhere.hidden = true;
  document.body.append(elsewhere);

  const show = (): void => {
    const others = new Set(ticked);
    for (const box of document.querySelectorAll<HTMLInputElement>(TICKS)) box.checked = others.delete(box.value);
    const fields = [...others].map((value) => {
      const field = Object.assign(document.createElement("input"), { type: "hidden", name: "key", value });
      field.setAttribute("form", form.id);
      return field;
    });
    elsewhere.replaceChildren(...fields);
    document.body.style.setProperty("--ticked", `" (${ticked.size})"`);
    sessionStorage.setItem(name, JSON.stringify([...ticked]));
  };

  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.matches(TICKS))) return;
    if (target.checked) ticked.add(target.value);
    else ticked.delete(target.value);
    show();
  });
  form.addEventListener("reset", () => {
    ticked.clear();
    show();
  });
  if (!("keepsTicks" in form.dataset)) form.addEventListener("submit", () => sessionStorage.removeItem(name));
  show();
}
