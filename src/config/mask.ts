/** What stands in a secret's place. */
export const MASK = "[secret]";

const SHORTEST_TOKEN = 8;
const MOST_RECENT_SECRETS = 200;

// Both are tested on a name in lower case, with its words joined by "_".
const SECRET_NAME =
  /(token|secret|passw(or)?d|(^|_)(pwd|jwt|[cx]srf|nonce|authorization|credential|session_?id|cookie)|(api|access|secret|private|consumer|auth|app|signing|encryption|subscription)_?key)s?(_(hash|digest))?$/;
const PAGING_NAME = /(^|_)(next|prev|previous|page|paging|pagination|continuation|cursor|sync)_?(page_?)?token$/;
/** In an address these are secrets too. In a record, a `key` or a `signature` is ordinary data. */
const QUERY_NAME = /^(key|auth|ticket|appid|sig|(x-(amz|goog)-)?signature)$/i;
/** In `{ "key": "api_key", "value": "…" }`, and in a reason about a field, one part names what the others hold. */
const NAMING_FIELDS = ["key", "name", "field"];
const VALUE_FIELDS = new Set(["value", "before", "after", "now", "was", "found", "wanted", "same"]);

const SHAPES = [
  /(?<![\w-])eyJ[\w-]{5,}\.[\w-]{2,}\.[\w.-]*[\w-]/g,
  /(?<=\bBearer )(?=[a-z]*[\dA-Z_.~+/=-]\S)[\w.~+/=-]{8,}|(?<=\bBearer )[a-z]{16,}/g,
  /(?<=:\/\/)[^/\s"@:]*:[^/\s"@]+(?=@)/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\:,]*(?:-----END [A-Z ]*PRIVATE KEY-----)?/g,
  // The keys of Telegram, Slack, Stripe, Shopify, GitHub and AWS, which each have a shape of their own.
  /(?<!\d)\d{5,}:[\w-]{30,}/g,
  /\bx(?:ox[a-z]|app)-[\w-]+/g,
  /\b(?:[sr]k_(?:live|test)_|whsec_|shp(?:at|ca|pa|ss)_|gh[opsu]_|github_pat_)[\w+/=]{12,}|\bAKIA[A-Z\d]{16}\b/g,
];
const IN_QUERY = /(?<=[?&#;])([\w.%-]{1,60})=([^&#\s"'<>\\]+)/g;
const IN_QUOTES = /(?<=["'])([\w.-]{1,60})\\?["']\s?(?::|=>)\s?\\?["']((?:[^"'\\]|\\\/)+)/g;
const IN_PROSE = /(?<![\w-])((?:api )?[\w-]{1,60})(?=(?:\s?[:=]\s?| )["']?([\w.~+/-]{7,200}[\w+/]={0,2}))/gi;

/**
 * A copy of a text or a JSON value with its secrets hidden: tokens and keys by their shape or their field's name, and
 * each of `known`. It is for showing and storing, never for a value that goes back to a site.
 */
export function mask<Value>(value: Value, known: readonly string[] = knownSecrets()): Value {
  return masked(value, false, known) as Value;
}

/** Like `mask`, for a value that is shown apart from its record, as in a table's cell. */
export function maskField<Value>(name: string, value: Value): Value {
  return masked(value, isSecretName(name), knownSecrets()) as Value;
}

/** The values of the keys in an address's query. */
export function secretsInAddress(url: URL): string[] {
  return [...url.searchParams].filter(([name, value]) => isQuerySecret(name, value)).map(([, value]) => value);
}

function masked(value: unknown, underSecretName: boolean, known: readonly string[]): unknown {
  if (typeof value === "string") return underSecretName && isTokenLike(value) ? MASK : maskedText(value, known);
  if (Array.isArray(value)) return value.map((item) => masked(item, underSecretName, known));
  if (!isPlainObject(value)) return value;
  const holdsSecret = underSecretName || NAMING_FIELDS.some((field) => isSecretName(value[field]));
  const entries = Object.entries(value).map(([name, part]) => {
    if (/passw(or)?d$/i.test(name) && typeof part === "string" && part !== "") return [name, MASK];
    return [name, masked(part, isSecretName(name) || (holdsSecret && VALUE_FIELDS.has(name)), known)];
  });
  return Object.fromEntries(entries);
}

function maskedText(text: string, known: readonly string[]): string {
  let rest = text;
  for (const secret of known) if (rest.includes(secret)) rest = rest.replaceAll(secret, MASK);
  if (rest.length < SHORTEST_TOKEN) return rest;
  for (const shape of SHAPES) rest = rest.replace(shape, MASK);
  rest = rest
    .replace(IN_QUERY, (pair, name: string, value: string) => (isQuerySecret(name, value) ? `${name}=${MASK}` : pair))
    .replace(IN_QUOTES, (pair, name: string, value: string) =>
      isSecretName(name) && isTokenLike(value) ? pair.slice(0, -value.length) + MASK : pair,
    );
  if (!/token|secret|key|passw|session|nonce|srf/i.test(rest)) return rest;
  // A sentence goes on after "token" with ordinary words, so only a mix of letters and digits counts there.
  for (const [, name, value = ""] of rest.matchAll(IN_PROSE)) {
    if (value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value) && isSecretName(name)) {
      rest = rest.replaceAll(value, MASK);
    }
  }
  return rest;
}

function isSecretName(name: unknown): boolean {
  if (typeof name !== "string" || name.length > 80) return false;
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[\s.-]+/g, "_").toLowerCase();
  return SECRET_NAME.test(words) && !PAGING_NAME.test(words);
}

function isQuerySecret(name: string, value: string): boolean {
  return isSecretName(name) || (QUERY_NAME.test(name) && value.length >= SHORTEST_TOKEN);
}

/** A product may be a "Gift token", and its `secret` a sentence. A credential is one long word, or a header's value. */
function isTokenLike(text: string): boolean {
  return text.length >= SHORTEST_TOKEN && /^((Basic|Bearer|Token) )?[\x21-\x7e]+(; [\x21-\x7e]+)*$/.test(text);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

const recent = new Set<string>();
let spellings: string[] | undefined;

/**
 * Notes values that no shape gives away, such as a page's own tokens and cookies, for `mask` to hide from now on.
 * They are kept in memory only. Each call to a site notes its own again, so the oldest can be forgotten.
 */
export function rememberSecrets(secrets: readonly string[]): void {
  for (const secret of secrets) {
    if (secret.length < SHORTEST_TOKEN) continue;
    if (!recent.delete(secret)) spellings = undefined;
    recent.add(secret);
  }
  for (const oldest of recent) {
    if (recent.size <= MOST_RECENT_SECRETS) break;
    recent.delete(oldest);
  }
}

/** The remembered secrets as a text, an address and JSON spell them. The longest is first, as it may hold another. */
export function knownSecrets(): readonly string[] {
  spellings ??= [...new Set([...recent].flatMap(spellingsOf))].sort((one, other) => other.length - one.length);
  return spellings;
}

function spellingsOf(secret: string): string[] {
  return [secret, encodeURIComponent(secret.toWellFormed()), secret.replaceAll("/", "\\/")];
}
