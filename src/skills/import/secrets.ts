import type { Auth } from "../format/api.ts";
import { isSecretName } from "../names.ts";
import type { Note } from "./conversion.ts";

/** Whether a value is a secret: by its name, or because it is long and mixes letters and digits. */
export function isSecret(name: string, value: unknown): boolean {
  if (
    isSecretName(name) ||
    /authori[sz]ation|cookie|credential|^(x-)?auth(?!or)|(^|[-_])key$|cvc|cvv|card_?number/i.test(name)
  ) {
    return true;
  }
  return typeof value === "string" && /(?=[\w+=]*\d)(?=[\w+=]*[a-z])[\w+=]{24,}/i.test(value.slice(0, 2000));
}

/** Names a secret for a key that a file holds or asks for. Until the operator sets it, the browser's login is used. */
export function namedSecret(owner: string, header: string, note: Note, more: Partial<Auth> = {}): Auth {
  const words = owner.toUpperCase().match(/[A-Z][A-Z\d]*/g) ?? ["API"];
  const secret = words.join("_").replace(/_HOST$/, "");
  const variable = `PINCER_SECRET_${secret}`;
  const key = more.oauth ? "CLIENT_ID:CLIENT_SECRET" : more.prefix === "Basic " ? "USER:PASSWORD in base64" : "the key";
  note(`to send ${header}, set ${variable} to ${key} and ${variable}_HOST to its host`);
  return { secret, optional: true, ...more };
}
