import { capitalised, claim, idOf, singular, siteName, wordsOf } from "../../skills/names.ts";
import type { Mend } from "../adviser.ts";
import type { Call } from "../calls/call.ts";
import { splitFilters } from "./conditions.ts";
import { type Slot, slotsOf } from "./slots.ts";

/** The calls that one skill stands for. */
export interface Endpoint {
  id: string;
  title: string;
  calls: Call[];
  /** The latest call that found rows, if any did. */
  sample: Call;
  slots: Slot[];
  /** A larger page than the recorded one, once the site has been seen to take it. */
  pageSize?: number;
  /** What the model changed to make its read work. */
  mend?: Mend;
  /** The page that holds its tokens, where that is known better than from the recording. */
  page?: string;
}

const WRITE_VERBS = { GET: "do", POST: "create", PUT: "update", PATCH: "update", DELETE: "delete" } as const;

export function endpointsOf(calls: Call[], tokens: string[], name?: string): Endpoint[] {
  const taken = new Set<string>();
  const groups = Map.groupBy(calls, ({ method, route, operation, action, exchange }) => {
    const override = exchange.requestHeaders["x-http-method-override"];
    return JSON.stringify([method, override, route.origin, route.path, operation?.envelope, action]);
  });
  return [...groups.values()].flatMap((group) => {
    const sample = group.findLast(({ records }) => records?.rows.length) ?? group.at(-1);
    if (!sample) return [];
    const words = titleWords(sample);
    const id = claim(taken, idOf(name ?? siteName(new URL(sample.route.origin).hostname), ...words));
    const title = capitalised(words.join(" "));
    const slots = slotsOf(group, tokens);
    splitFilters(slots, group);
    return [{ id, title, calls: group, sample, slots }];
  });
}

export function isDeleting({ title, sample: { effect, method, route, exchange } }: Endpoint): boolean {
  const words = wordsOf(`${method} ${title} ${route.path} ${exchange.requestHeaders["x-http-method-override"]}`);
  return effect === "write" && words.some((word) => /^(delete|destroy|remove|trash)$/.test(word));
}

function titleWords({ method, route, operation, action, records, effect }: Call): string[] {
  if (action) return wordsOf(action[1]);
  if (operation) return wordsOf(operation.name.replace(/(.)(Query|Mutation)$/, "$1"));
  const segments = route.path.replace(/\.(json|php)\b/g, "").split(/[/?=&]/);
  const isNoun = (segment: string): boolean =>
    /^\w/.test(segment) && !/^(actions|records|list|show|edit|new|delete)$/.test(segment);
  const noun = segments.findLast(isNoun) ?? "root";
  if (effect === "search") return wordsOf(segments.slice(-2).reverse().join(" "));
  if (effect === "read") return records?.many ? ["list", ...wordsOf(noun)] : ["get", ...wordsOf(singular(noun))];
  const isUpdate =
    method === "POST" && Object.keys(route.values).some((name) => name === "id" || segments.at(-1) === "edit");
  const verb = segments.at(-1) === "delete" ? "delete" : isUpdate ? "update" : WRITE_VERBS[method];
  return [verb, ...wordsOf(singular(noun))];
}
