import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { FormValues } from "../form.ts";

export interface KeptUpload {
  id: string;
  file: File;
}

const MOST_KEPT = 3;

/**
 * The files last uploaded to the editor. A page cannot fill a file field in again, so Save names the one that Check got.
 * They stay in memory, as a recording may hold secrets.
 */
export class Uploads {
  #kept: KeptUpload[] = [];

  /** The form's new file, or else the one that it names. */
  of(form: FormValues): KeptUpload | undefined {
    const [file] = form.files("file");
    if (file) {
      this.#kept = [{ id: crypto.randomUUID(), file }, ...this.#kept].slice(0, MOST_KEPT);
      return this.#kept[0];
    }
    if (!form.has("kept")) return undefined;
    const kept = this.#kept.find(({ id }) => id === form.text("kept"));
    if (!kept) throw new InputError(message("file.notKept"));
    return kept;
  }
}
