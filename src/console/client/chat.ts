import { Attachments } from "./attachments.ts";
import { showOffline, update } from "./live.ts";

const NEAR_END_PX = 120;

/** Keeps the newest message in sight, unless the person has scrolled up. Returns a function that scrolls back to it. */
function stickToEnd(): () => void {
  const page = document.documentElement;
  let stuck = true;
  let last = 0;
  const toEnd = (): void => {
    stuck = true;
    scrollTo(0, page.scrollHeight);
  };
  addEventListener("scroll", () => {
    stuck = page.scrollHeight - scrollY - innerHeight < NEAR_END_PX || (stuck && scrollY >= last);
    last = scrollY;
  });
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("summary")) stuck = false;
  });
  new ResizeObserver(() => stuck && toEnd()).observe(document.body);
  return toEnd;
}

/** Sends a form without leaving the page, so that a draft and the place in the transcript are kept. */
async function send(form: HTMLFormElement): Promise<boolean> {
  const data = new FormData(form);
  const pairs = [...data].map(([name, value]) => [name, String(value)]);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(pairs);
  form.ariaBusy = "true";
  try {
    const response = await fetch(location.pathname, { method: "POST", body });
    const fresh = await update(response);
    const said = fresh.getElementById(fresh.body.dataset.live ? "answer" : "content");
    document.querySelector("dialog")?.close();
    document.getElementById("answer")?.replaceChildren(...(said?.childNodes ?? []));
    const dialog = document.querySelector("dialog");
    dialog?.removeAttribute("open");
    dialog?.addEventListener("close", () => dialog.remove());
    dialog?.showModal();
    return response.ok;
  } catch {
    showOffline(true);
    return false;
  } finally {
    form.ariaBusy = null;
  }
}

export function startChat(composer: HTMLFormElement): void {
  const text = composer.querySelector("textarea");
  const files = composer.querySelector<HTMLInputElement>("[type=file]");
  const draft = composer.querySelector<HTMLInputElement>("[name=draft]");
  const attached = composer.querySelector("output");
  if (!text || !files || !draft || !attached) return;
  const toEnd = stickToEnd();
  const hasKeyboard = !matchMedia("(pointer: coarse)").matches;
  const attachments = new Attachments(files, attached);

  text.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData?.files.length || clipboardData.getData("text")) return;
    attachments.add([...clipboardData.files]);
  });
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasKeyboard) return;
    event.preventDefault();
    composer.requestSubmit();
  });
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || form.method !== "post" || !form.closest("main")) return;
    event.preventDefault();
    const [sent, sentFiles] = [text.value, attachments.files];
    if (form.ariaBusy || !(await send(form)) || form !== composer) return;
    // What was typed or attached while it travelled stays.
    text.value = text.value.startsWith(sent) ? text.value.slice(sent.length) : text.value;
    attachments.remove(sentFiles);
    draft.value = crypto.randomUUID();
    toEnd();
  });
  if (hasKeyboard) text.focus();
}
