import { createHash, createHmac, randomBytes } from "node:crypto";
import { sameSecret } from "../../brute-force.ts";
import { SECOND } from "../../clock.ts";

export interface Delivery {
  headers: Headers;
  body: Uint8Array;
}

type Scheme = (delivery: Delivery, secret: string, now: number) => boolean;

const PREFIX = "whsec_";
const TOLERANCE = 300 * SECOND;
const ID_HEADERS = ["webhook-id", "x-github-delivery", "x-shopify-webhook-id", "idempotency-key"];

export function newSecret(): string {
  return PREFIX + randomBytes(24).toString("base64");
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

// The `standardwebhooks` package hashes in JavaScript, so that each unsigned megabyte would stall the gateway about 25 times as long.
const standardWebhooks: Scheme = ({ headers, body }, secret, now) => {
  const id = headers.get("webhook-id");
  const timestamp = headers.get("webhook-timestamp");
  const recent = Math.abs(Number(timestamp) * SECOND - now) <= TOLERANCE;
  const key = secret.startsWith(PREFIX) ? Buffer.from(secret.slice(PREFIX.length), "base64") : secret;
  if (!id || !recent || key.length === 0) return false;
  const expected = `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
  // A sender that is changing its secret signs with the old and the new.
  return (headers.get("webhook-signature") ?? "").split(" ").some((signature) => sameSecret(signature, expected));
};

const github: Scheme = ({ headers, body }, secret) =>
  sameSecret(headers.get("x-hub-signature-256"), `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);

const shopify: Scheme = ({ headers, body }, secret) =>
  sameSecret(headers.get("x-shopify-hmac-sha256"), createHmac("sha256", secret).update(body).digest("base64"));

const bearer: Scheme = ({ headers }, secret) =>
  sameSecret(/^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1], secret);

export function isSigned(delivery: Delivery, secret: string, now: number): boolean {
  return [standardWebhooks, github, shopify, bearer].some((scheme) => scheme(delivery, secret, now));
}

/** A key for each id that a delivery carries. A repeated delivery has at least one of them again. */
export function deliveryKeys({ headers }: Delivery): string[] {
  return ID_HEADERS.flatMap((name) => {
    const id = headers.get(name);
    return id ? digest(`${name}:${id}`).toString("base64") : [];
  });
}
