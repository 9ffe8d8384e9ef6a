export function wordsOf(name: string): string[] {
  return name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
}

/** Reduces names to one spelling, so that `starts_at`, `startsAt` and `StartsAt` are equal. */
export function plain(...names: string[]): string {
  return names.flatMap(wordsOf).join("");
}

/** A name that can be a `$variable`. */
export function variableName(...names: string[]): string {
  const [only = "", another] = names;
  if (another === undefined && /^[A-Za-z_]\w*$/.test(only)) return only;
  const [first = "", ...rest] = names.flatMap(wordsOf);
  const joined = first + rest.map(capitalised).join("");
  return /^\p{L}/u.test(joined) ? joined : `value${joined}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** An id for a skill or recipe, with room left for a number. */
export function idOf(...names: string[]): string {
  return names.flatMap(wordsOf).join("_").replace(/\W/g, "").slice(0, 60);
}

export function singular(word: string): string {
  return word
    .replace(/ies$/, "y")
    .replace(/(ss|x|ch|sh)es$/, "$1")
    .replace(/([^su])s$/, "$1");
}

export function plural(word: string): string {
  if (!/[a-z]$/.test(word)) return word;
  return /(s|x|ch|sh)$/.test(word) ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, "ie")}s`;
}

/** Picks a name that is not in `taken`, and adds it there: the first free candidate, or else the last with a number. */
export function claim(taken: Set<string>, ...candidates: string[]): string {
  let name = candidates.find((candidate) => !taken.has(candidate));
  for (let number = 2; name === undefined || taken.has(name); number++) name = `${candidates.at(-1)}${number}`;
  taken.add(name);
  return name;
}

/** `shop` for admin.shop.example.com; `local` where the host has no name. */
export function siteName(hostname: string): string {
  const labels = /^[\d.]+$|:/.test(hostname) ? [] : hostname.split(".").slice(0, -1);
  return idOf(labels.find((label) => !/^(www|admin|api|app|my)$/.test(label)) ?? "local");
}

const SECRET = /pass(word|wd|phrase)|^(pwd|pass|otp|sig|auth|sid)$|secret|token|nonce|[cx]srf|apikey|session|signature/;

export function isSecretName(name: string): boolean {
  return SECRET.test(plain(name));
}

/** Whether an object's key names a field. Some objects have ids or addresses as keys, and those are data. */
export function isFieldName(name: string): boolean {
  return /^[\p{L}_$][\p{L}\d_$.[\]-]{0,60}$/u.test(name) && !/\d{4}|^__/.test(name);
}
