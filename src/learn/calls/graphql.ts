import { z } from "zod";
import type { Fields } from "../values.ts";

export interface Operation {
  name: string;
  effect: "read" | "search" | "write";
  /** All of the request but its variables. */
  envelope: Fields;
  variables: Fields;
  /** The variables that the text declares, sent or not. */
  declared: { name: string; required: boolean }[];
  holdsValues: boolean;
}

const request = z.object({
  query: z
    .string()
    .regex(/^\s*(#.*\n\s*)*(\{|(query|mutation|fragment)\b[^{]*\{)/)
    .optional(),
  operationName: z.string().nullish(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  extensions: z.object({ persistedQuery: z.unknown() }).optional().catch(undefined),
});

export function operationOf(body: unknown): Operation | undefined {
  const { query, operationName, variables, extensions } = request.safeParse(body).data ?? {};
  if (query !== undefined) return written(query, operationName ?? undefined, variables ?? {});
  if (!operationName || !extensions?.persistedQuery) return undefined;
  // The site holds the text, so only the name tells what it does.
  const effect = /^(get|list|search|find|fetch)|query$/i.test(operationName) ? "search" : "write";
  const envelope = { operationName, extensions };
  return { name: operationName, effect, envelope, variables: variables ?? {}, declared: [], holdsValues: false };
}

function written(source: string, operationName: string | undefined, variables: Fields): Operation {
  const query = source.replace(/#.*/g, "").replace(/\s+/g, " ").trim();
  const isMutation = /\bmutation\b/.test(query);
  const declared = [...query.matchAll(/\$(\w+) ?: ?([\w[\]!]+)( ?=)?/g)].map(([, name = "", type = "", fallback]) => ({
    name,
    required: type.endsWith("!") && !fallback,
  }));
  const ownName = query.match(/\b(?:query|mutation) (\w+)/)?.[1] ?? query.match(/\{ ?(\w+)/)?.[1];
  return {
    name: operationName ?? ownName ?? "graphql",
    effect: isMutation ? "write" : "read",
    envelope: { ...(operationName && { operationName }), query },
    variables,
    declared,
    // A list of words, as in `names: ["available"]`, selects fields; any other text is somebody's data.
    holdsValues: source.replace(/\[(\s*"[a-z_]+",?)+\s*\]/g, "").includes('"') || (isMutation && declared.length === 0),
  };
}
