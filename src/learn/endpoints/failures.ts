import { isRecord, jsonPath } from "../../expressions/index.ts";
import type { Call } from "../calls/call.ts";
import { valueAt } from "../values.ts";

type Failures = Partial<Record<"error" | "loggedOut" | "throttled", string>>;

const GRAPHQL: Failures = {
  error: "$.errors[0].message",
  loggedOut: "$.errors[?@.extensions.code=='UNAUTHENTICATED' || @.extensions.code=='FORBIDDEN']",
  throttled: "$.errors[?@.extensions.code=='THROTTLED']",
};
const PIECE = /^\s*<(?!html)[a-z]/i;
const ANY_GRAPHQL_ERROR =
  "$..[?@.message && (@.errorCode || @.field || @.extensions || @.locations || @.path)].message";

/** How the site would report a failure inside a 200, judged by how it reported this success. */
export function failuresOf({ operation, reply, records, effect, exchange }: Call): Failures {
  if (operation) {
    const asksForErrors = effect === "write" && /\b(errorCode|userErrors)\b/.test(String(operation.envelope.query));
    return asksForErrors ? { ...GRAPHQL, error: ANY_GRAPHQL_ERROR } : GRAPHQL;
  }
  // A write that succeeds with a piece of a page, such as its row, is refused with a bare sentence.
  const isPiece = exchange.responseHeaders["content-type"]?.includes("html") && PIECE.test(exchange.responseBody ?? "");
  if (effect === "write" && isPiece && !exchange.landedAt) return { error: "$.bareText" };
  if (!isRecord(reply) || records?.at.length === 0) return {};
  // A site may answer with the refused values, and put its complaints beside them.
  const holder = records?.many === false ? valueAt(reply, records.at) : undefined;
  const isNone = (value: unknown): boolean =>
    value === null ||
    (isRecord(value) && Object.keys(value).length === 0) ||
    (Array.isArray(value) && value.length === 0);
  const complaints = isRecord(holder)
    ? Object.keys(holder).filter((name) => /^[a-z_]*errors?$/i.test(name) && isNone(holder[name]))
    : [];
  if (records && complaints.length > 0 && effect === "write")
    return { error: `${jsonPath(records.at)}${JSON.stringify(complaints)}` };
  const flag = ["ok", "success", "code", "errcode", "status"].find((name) =>
    [true, 0, 200, "ok", "success"].some((good) => good === reply[name]),
  );
  if (flag) return { error: `$[?$.${flag} && $.${flag}!=${JSON.stringify(reply[flag])}]` };
  if (Array.isArray(reply.errors)) return { error: "$.errors[0]" };
  return reply.error === null ? { error: "$.error" } : {};
}
