import { redact } from "../config/log.ts";
import { MAX_FILE_BYTES } from "../datastore/index.ts";
import { InputError, PincerError } from "../errors.ts";
import { message, type Text, worded } from "../messages/index.ts";
import type { Visit } from "./parts.ts";

/** What a person sent in a form. Empty, it stands for a form that was not sent yet. */
export class FormValues {
  constructor(private readonly data = new FormData()) {}

  has(name: string): boolean {
    return this.data.has(name);
  }

  text(name: string): string {
    return this.texts(name)[0] ?? "";
  }

  /** Every text under this name. A browser sends each line break as CRLF, which becomes LF again here. */
  texts(name: string): string[] {
    return this.data.getAll(name).flatMap((value) => (typeof value === "string" ? value.replaceAll("\r\n", "\n") : []));
  }

  /** The text fields whose names have this prefix, by the rest of their name. */
  under(prefix: string): Record<string, string> {
    const fields = [...this.data].filter(([name, value]) => name.startsWith(prefix) && typeof value === "string");
    return Object.fromEntries(fields.map(([name]) => [name.slice(prefix.length), this.text(name)]));
  }

  files(name: string): File[] {
    const files = this.data.getAll(name).flatMap((value) => (typeof value !== "string" && value.name ? value : []));
    const large = files.find(({ size }) => size > MAX_FILE_BYTES);
    if (large) throw new InputError(message("chat.fileTooLarge", { file: large.name }));
    return files;
  }
}

type Reply = Response | Promise<Response>;

/** What a button does, by its `verb`. With no reply of its own, the page is loaded afresh. */
type Verbs = Record<string, (form: FormValues) => unknown>;

/** Acts on a form. If that is refused, its page is drawn `again`, with the reason and all that was typed. */
export async function handleForm(
  c: Visit,
  verbs: Verbs,
  again: (problem: string, form: FormValues) => Reply,
): Promise<Response> {
  const form = new FormValues(await c.req.formData().catch(() => undefined));
  try {
    const verb = form.text("verb");
    if (!Object.hasOwn(verbs, verb)) throw new InputError(message("console.staleForm"));
    const reply = await verbs[verb]?.(form);
    return reply instanceof Response ? reply : c.redirect(addressOf(c), 303);
  } catch (error) {
    if (!(error instanceof PincerError)) throw error;
    c.status(error instanceof InputError ? 400 : 409);
    return again(problemText(c, error.text), form);
  }
}

/** An error's words in the person's language, without secrets. */
export function problemText(c: Visit, text: Text): string {
  return redact(worded(text, c.var.locale.language));
}

export function addressOf(c: Visit): string {
  const { pathname, search } = new URL(c.req.url);
  return pathname + search;
}
