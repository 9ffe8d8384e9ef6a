import { looksLikeToken } from "../../browser/traffic/index.ts";
import { placeholdersOf } from "../../skills/format/api.ts";
import type { Skill, SkillInput } from "../../skills/format/skill.ts";
import { pickForm, selectorFor } from "../../skills/html/controls.ts";
import { matchLink } from "../../skills/html/links.ts";
import { DELETING, isDeleting } from "../../skills/html/submission.ts";
import { idOf, isSecretName } from "../../skills/names.ts";
import { expression } from "../resource/inputs.ts";
import { addressFrom, keysIn, patternFor } from "./addresses.ts";
import { type FormPost, type FormResource, formSkill } from "./form-edit.ts";
import { selectsIn } from "./form-fields.ts";
import type { Post } from "./posts.ts";
import { additionsOf } from "./scripts.ts";
import { type Site, withoutFragment } from "./site.ts";

/** The parameters that only say where the browser goes next. */
const WAY_BACK = /filter|return|back|redirect|refer/i;

export function isDelete({ exchange, sent, from }: Post): boolean {
  const { pathname, search } = new URL(exchange.url);
  const commands = [...sent].flatMap(([name, values]) =>
    /^_?(method|action|op|do|task|cmd)$/.test(name) ? values : [],
  );
  const query = [...new URLSearchParams(search)].filter(([name]) => !WAY_BACK.test(name));
  return (
    DELETING.test([pathname, ...query.flat(), ...commands].join(" ")) ||
    Boolean(from?.button && isDeleting(from.button))
  );
}

/** Adds the delete that a post or a followed link shows, if it is one of this resource's records. */
export async function addDelete(site: Site, learned: FormResource, post: Post, name: string): Promise<boolean> {
  const known = await knownKeys(site, learned);
  const { noun, name: kind } = learned.listed;
  const deletion: Deletion = {
    site,
    learned,
    post,
    keyIn: (values) => values.find((value) => known.has(value)),
    about: {
      id: idOf(name, "delete", noun),
      name: `Delete ${kind}`,
      description: `Delete one ${kind}.`,
      parameters: [{ name: "id", required: true }],
      meta: { riskLevel: "dangerous" },
    },
  };
  const skill = (await byForm(deletion, name)) ?? (await byLink(deletion)) ?? (await byRequest(deletion));
  if (!skill) return false;
  learned.skills.push(skill);
  learned.resource.delete = { skill: skill.id, args: { id: expression(learned.rows.places.id ?? "id") } };
  return true;
}

interface Deletion {
  site: Site;
  learned: FormResource;
  post: Post;
  /** The first of these values that is the key of one of the resource's records. */
  keyIn(values: string[]): string | undefined;
  /** What any skill for it says of itself. */
  about: Omit<SkillInput, "api">;
}

/** Posts a form on a page whose address holds the key. */
async function byForm({ site, learned, post, keyIn }: Deletion, name: string): Promise<Skill | undefined> {
  const { from } = post;
  const id = from && keyIn(keysIn(from.page.url));
  const path = from && id && patternFor(from.page.url, { id }, learned.rows.link || learned.path);
  if (!from || !path || !isNear(path, learned)) return undefined;
  const selector = await selectorOf(site, { ...post, from });
  if (!selector) return undefined;
  const target = { verb: "delete", name, listed: learned.listed, page: learned.page, path } as const;
  const additions = additionsOf(post, await site.outline(from.page));
  return formSkill(
    site,
    target,
    { selector, fields: {}, unmarked: selectsIn(from.form) },
    { ...post, from },
    additions,
    [],
  );
}

/** Follows a link with a token of its own, which is taken afresh from the page of the record's form. */
async function byLink({ site, learned, post: { exchange }, keyIn, about }: Deletion): Promise<Skill | undefined> {
  const id = keyIn(keysIn(exchange.url));
  const tokens = id ? tokenNames(exchange.url, id) : [];
  if (!id || exchange.method !== "GET" || tokens.length === 0) return undefined;
  const url = new URL(exchange.url);
  for (const token of tokens) url.searchParams.delete(token);
  const pattern = patternFor(url.href, { id }, learned.rows.link || learned.path);
  const { values } = learned.rows;
  if (!pattern || !isNear(pattern, learned) || placeholdersOf(learned.path).join() !== "id") return undefined;
  const page = await site.fetch(addressFrom(learned.path, values, site.origin));
  if (!page) return undefined;
  const [path = "", ...pairs] = pattern.split(/[?&]/);
  const keys = [values.id ?? ""];
  // The page may write the link relative to itself, so the start of its path may be missing.
  const segments = path.split("/");
  for (const start of segments.keys()) {
    const parts = [segments.slice(start).join("/"), ...pairs];
    const format = { selector: `a${parts.map((part) => `[href*="${part}"]`).join("")}`, fields: {} };
    if (!format.selector.includes("{id}")) break;
    const link = pickForm(await site.forms(page, selectorFor(format, keys)), format, keys);
    if (!link || matchLink(pattern, link.action)?.id !== values.id) continue;
    return site.skill({
      ...about,
      api: { method: "POST", path: learned.path, page: learned.page },
      html: { form: format },
    });
  }
  return undefined;
}

/** Makes the same request with another key, where any token in it is the page's and not the row's. */
async function byRequest({ site, learned, post, keyIn, about }: Deletion): Promise<Skill | undefined> {
  const { exchange, from, sent } = post;
  const id = keyIn(keysIn(exchange.url)) ?? keyIn([...sent.values()].flat());
  if (!id || tokenNames(exchange.url, id).length > 0) return undefined;
  const like = learned.rows.link || learned.path;
  const path = patternFor(exchange.url, { id }, like, true) ?? patternFor(exchange.url, {}, "/", true);
  const page = from?.page ?? site.visits.findLast(({ url }) => url === withoutFragment(exchange.page ?? ""));
  if (!path || !page || !isNear(path, learned)) return undefined;
  const { tokens } = additionsOf({ ...post, from: undefined }, await site.outline(page));
  const rest = [...sent].filter(([field]) => !Object.hasOwn(tokens, field) && !WAY_BACK.test(field));
  if (rest.some(([field, [value = ""]]) => isToken(field, value, id))) return undefined;
  const body = Object.fromEntries(rest.map(([field, [value]]) => [field, value === id ? "{% $id %}" : value]));
  const sending = exchange.method === "POST" && { encoding: "form" as const, body, auth: tokens };
  const api = { method: exchange.method, path, page: learned.page, ...sending };
  return site.skill({ ...about, api, response: { type: "html" } });
}

function isToken(name: string, value: string, key: string): boolean {
  return value !== key && !WAY_BACK.test(name) && (isSecretName(name) || looksLikeToken(value));
}

function tokenNames(address: string, key: string): string[] {
  return [...new URL(address).searchParams].flatMap(([name, value]) => (isToken(name, value, key) ? name : []));
}

/** Whether a delete is at the resource's own address, or names it. Ids repeat between kinds of record. */
function isNear(path: string, { path: own, listed }: FormResource): boolean {
  const [stem = ""] = own.split(/[{?]/);
  return (stem.length > 1 && path.startsWith(stem)) || path.toLowerCase().includes(listed.noun);
}

/** The keys on every page of the recording, and those of the records whose own pages were opened. */
async function knownKeys(site: Site, { rows, path }: FormResource): Promise<Set<string>> {
  const outlines = await Promise.all(site.visits.map((visit) => site.outline(visit)));
  const addresses = [
    ...outlines.flatMap(({ links }) => links.map(({ href }) => href)),
    ...site.visits.map(({ url }) => url),
  ];
  const linked = addresses.flatMap((address) =>
    [rows.link, path].flatMap((pattern) => (pattern && matchLink(pattern, address)?.id) || []),
  );
  const isLikeKey = (key: string): boolean => /\d/.test(key) === /\d/.test(rows.values.id ?? "");
  return new Set([...linked, ...rows.samples.map((row) => String(row[rows.places.id ?? "id"]))].filter(isLikeKey));
}

/** A selector that finds this form alone on its page, and says nothing of the record. */
async function selectorOf(site: Site, { from: { page, form, button } }: FormPost): Promise<string | undefined> {
  const byControl = [...(button ? [button] : []), ...form.controls].flatMap(({ name, value, type }) => {
    if (!/^[a-z_[\]-]+$/i.test(name) || isSecretName(name)) return [];
    return type === "hidden" && /^[a-z_]+$/i.test(value)
      ? `form:has([name="${name}"][value="${value}"])`
      : `form:has([name="${name}"])`;
  });
  const word = DELETING.exec(form.action)?.[0];
  for (const selector of [...(word ? [`form[action*="${word}"]`] : []), ...byControl, 'form[method="post" i]']) {
    const [only, another] = await site.forms(page, selector);
    if (only && !another && Bun.deepEquals(only, form)) return selector;
  }
  return undefined;
}
