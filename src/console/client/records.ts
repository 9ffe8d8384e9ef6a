/** Shows the ways to change the field that is chosen. A disabled fieldset is hidden, and is not sent. */
export function showChosenField(form: HTMLFormElement): void {
  const chooser = form.querySelector<HTMLSelectElement>('select[name="field"]');
  const show = (): void => {
    for (const part of form.querySelectorAll("fieldset")) part.disabled = part.dataset.field !== chooser?.value;
  };
  chooser?.addEventListener("change", show);
  // The form's fields are reset after its event.
  form.addEventListener("reset", () => setTimeout(show));
  show();
}
