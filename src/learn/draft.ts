import type { Exchange } from "../browser/traffic/index.ts";
import { message, type Text } from "../messages/index.ts";
import type { ResourceInput } from "../resources/index.ts";
import type { Skill } from "../skills/format/skill.ts";
import { claim } from "../skills/names.ts";
import { type Call, callsIn } from "./calls/call.ts";
import { generalPath } from "./calls/route.ts";
import { type Endpoint, endpointsOf, isDeleting } from "./endpoints/endpoint.ts";
import { tokensIn } from "./endpoints/headers.ts";
import { draftSkill } from "./endpoints/skill.ts";
import type { Learned } from "./resource/listed.ts";
import { type Edit, editOf } from "./resource/pairing.ts";
import { type DraftRecipe, draftRecipe } from "./resource/recipe.ts";
import { resourceOf } from "./resource/resource.ts";

interface Ignored {
  request: string;
  reason: string;
}

/** What learning offers to save. It holds no cookie, token or value of a record. */
export interface Drafts {
  skills: Skill[];
  /** The one that was edited last comes first. */
  resources: ResourceInput[];
  recipes: DraftRecipe[];
  notes: Text[];
  ignored: Ignored[];
}

/** What a recording shows of a site's API. It holds recorded values, so it stays in memory. */
export interface Survey {
  recording: Exchange[];
  endpoints: Endpoint[];
  edits: Edit[];
  ignored: Ignored[];
}

/** Turns what a page sent and received into skills, and each edit into a resource. `name` begins every skill's id. */
export function draftFromTraffic(recording: Exchange[], name?: string): Drafts {
  return draftsOf(survey(recording, name)).drafts;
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
    const writes = isDeleting(endpoint) ? [] : endpoint.calls.filter(({ effect }) => effect === "write");
    return writes.flatMap((call) => editOf({ endpoint, call }, all, calls) ?? []);
  });
  const endpoints = all.filter((endpoint) => {
    const reason = reasonToDrop(endpoint, edits, tokens);
    if (reason)
      ignored.push({ request: endpoint.sample.operation?.name ?? requestOf(endpoint.sample.exchange), reason });
    return !reason;
  });
  return { recording, endpoints, edits, ignored };
}

/** Drafts a survey's skills, resources and recipes, and joins them to those that the site's HTML taught. */
export function draftsOf(
  { recording, endpoints, edits, ignored }: Survey,
  fromPages: { learned: Learned[]; skills: Skill[] } = { learned: [], skills: [] },
): { drafts: Drafts; learned: Learned[] } {
  const isEdit = (endpoint: Endpoint): boolean => edits.some(({ write }) => write.endpoint === endpoint);
  const unpaired = new Set(endpoints.filter((endpoint) => endpoint.sample.effect === "write" && !isEdit(endpoint)));
  const byList = [
    ...Map.groupBy(edits, ({ list }) => ("endpoint" in list ? list.endpoint.id : list.call.skill)).values(),
  ];
  // Drafting a resource settles the parameters of its writes, so it goes before the skills.
  const learned = [...fromPages.learned, ...byList.reverse().flatMap((own) => resourceOf(own, unpaired) ?? [])];
  const ids = new Set<string>();
  for (const { resource } of learned) resource.id = claim(ids, resource.id);
  const used = JSON.stringify(learned.map(({ resource, parent }) => [resource, parent?.listed.call]));
  // Beside a site's forms, what its scripts call is a widget's or the page's own business.
  const kept = endpoints.filter(({ id }) => fromPages.skills.length === 0 || used.includes(`"${id}"`));
  const skills = kept.map((endpoint) => draftSkill(endpoint, recording));
  const failure = edits.length > 0 ? "learn.noChange" : unpaired.size > 0 ? "learn.noList" : "learn.noSave";
  const notes = [
    ...(learned.length === 0 ? [message(failure)] : []),
    ...learned.flatMap(({ listed }) => listed.notes ?? []),
    ...[...learned, ...skills].flatMap((draft) => draft.notes),
  ];
  const drafts = {
    skills: [...fromPages.skills, ...skills.map(({ skill }) => skill)],
    resources: learned.map(({ resource }) => resource),
    recipes: learned.map(draftRecipe),
    notes: [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()],
    ignored: [...new Map(ignored.map((entry) => [`${entry.request} ${entry.reason}`, entry])).values()],
  };
  return { drafts, learned };
}

/** Why a read deserves no skill, if it does not. Once an edit shows what matters, those that only draw the page can go. */
function reasonToDrop(endpoint: Endpoint, edits: Edit[], tokens: string[]): string | undefined {
  const { records, effect, exchange } = endpoint.sample;
  const isUsed = edits.some(
    ({ list, read }) => ("endpoint" in list && list.endpoint === endpoint) || read?.endpoint === endpoint,
  );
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
