import type { Exchange } from "../browser/traffic/index.ts";
import type { Skill } from "../skills/format/skill.ts";
import { type Call, callsIn } from "./calls/call.ts";
import { generalPath } from "./calls/route.ts";
import { type Endpoint, endpointsOf } from "./endpoints/endpoint.ts";
import { tokensIn } from "./endpoints/headers.ts";
import { draftSkill } from "./endpoints/skill.ts";
import { type Edit, editOf } from "./recipe/pairing.ts";
import { type DraftRecipe, draftRecipe } from "./recipe/recipe.ts";

interface Ignored {
  request: string;
  reason: string;
}

/** Holds no cookie, token or recorded value. */
export interface Drafts {
  skills: Skill[];
  recipes: DraftRecipe[];
  notes: string[];
  ignored: Ignored[];
}

/** What a recording shows of a site's API. It holds recorded values, so it stays in memory. */
export interface Survey {
  recording: Exchange[];
  endpoints: Endpoint[];
  edits: Edit[];
  ignored: Ignored[];
}

/** Turns what a page sent and received into skills, and each edit into a recipe. `name` begins every id. */
export function draftFromTraffic(recording: Exchange[], name?: string): Drafts {
  return draftsOf(survey(recording, name));
}

export function survey(recording: Exchange[], name?: string): Survey {
  const calls: Call[] = [];
  const ignored: Ignored[] = [];
  for (const exchange of recording) {
    for (const call of callsIn(exchange)) {
      if (typeof call === "string") ignored.push({ request: requestOf(exchange), reason: call });
      else calls.push(call);
    }
  }
  const tokens = tokensIn(recording);
  const all = endpointsOf(calls, tokens, name);
  const edits = all.flatMap((endpoint) => {
    const writes = endpoint.calls.filter(({ effect, method }) => effect === "write" && method !== "DELETE");
    return writes.flatMap((call) => editOf({ endpoint, call }, all, calls) ?? []);
  });
  const endpoints = all.filter((endpoint) => {
    const reason = uselessness(endpoint, edits, tokens);
    if (reason)
      ignored.push({ request: endpoint.sample.operation?.name ?? requestOf(endpoint.sample.exchange), reason });
    return !reason;
  });
  return { recording, endpoints, edits, ignored };
}

export function draftsOf({ recording, endpoints, edits, ignored }: Survey): Drafts {
  const skills = endpoints.map((endpoint) => draftSkill(endpoint, recording));
  const recipes = edits.map(draftRecipe);
  const unpaired = endpoints.filter(
    (endpoint) => endpoint.sample.effect === "write" && !edits.some(({ write }) => write.endpoint === endpoint),
  );
  const notes = [
    ...[...skills, ...recipes].flatMap((draft) => draft.notes),
    ...unpaired.map(({ id }) => `No recipe uses ${id}: it was not seen to edit a row of a list.`),
  ];
  return {
    skills: skills.map(({ skill }) => skill),
    recipes: [...new Map(recipes.flatMap(({ recipe }) => (recipe ? [[recipe.id, recipe]] : []))).values()],
    notes: [...new Set(notes)],
    ignored: [...new Map(ignored.map((entry) => [`${entry.request} ${entry.reason}`, entry])).values()],
  };
}

/** An admin page makes many reads only to draw itself. Once an edit shows what the person meant, those can go. */
function uselessness(endpoint: Endpoint, edits: Edit[], tokens: string[]): string | undefined {
  const { records, effect, exchange } = endpoint.sample;
  const isUsed = edits.some(({ list, read }) => list.endpoint === endpoint || read?.endpoint === endpoint);
  if (effect === "write" || isUsed) return undefined;
  if (tokens.some((token) => exchange.responseBody?.includes(token))) return "is answered with a token";
  const isAbout = records?.many
    ? records.rows.length > 0
    : records && endpoint.slots.some(({ role }) => role === "value");
  return edits.length > 0 && !isAbout ? "only serves to draw the page" : undefined;
}

function requestOf({ method, url }: Exchange): string {
  const address = URL.parse(url);
  return address?.host ? `${method} ${address.host}${generalPath(address)}` : method;
}
