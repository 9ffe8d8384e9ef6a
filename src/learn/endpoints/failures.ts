import { isRecord } from "../../expressions/index.ts";
import type { Call } from "../calls/call.ts";

type Failures = Partial<Record<"error" | "loggedOut" | "throttled", string>>;

const GRAPHQL: Failures = {
  error: "$.errors[0].message",
  loggedOut: "$.errors[?@.extensions.code=='UNAUTHENTICATED' || @.extensions.code=='FORBIDDEN']",
  throttled: "$.errors[?@.extensions.code=='THROTTLED']",
};
const ANY_GRAPHQL_ERROR =
  "$..[?@.message && (@.errorCode || @.field || @.extensions || @.locations || @.path)].message";

/** How the site would report a failure inside a 200, judged by how it reported this success. */
export function failuresOf({ operation, reply, records, effect }: Call): Failures {
  if (operation) {
    const asksForErrors = effect === "write" && /\b(errorCode|userErrors)\b/.test(String(operation.envelope.query));
    return asksForErrors ? { ...GRAPHQL, error: ANY_GRAPHQL_ERROR } : GRAPHQL;
  }
  if (!isRecord(reply) || records?.at.length === 0) return {};
  const flag = ["ok", "success", "code", "errcode", "status"].find((name) =>
    [true, 0, 200, "ok", "success"].some((good) => good === reply[name]),
  );
  if (flag) return { error: `$[?$.${flag} && $.${flag}!=${JSON.stringify(reply[flag])}]` };
  if (Array.isArray(reply.errors)) return { error: "$.errors[0]" };
  return reply.error === null ? { error: "$.error" } : {};
}
