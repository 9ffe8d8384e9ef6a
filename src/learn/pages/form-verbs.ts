import { looksLikeToken } from "../../browser/traffic/index.ts";
import { holdersOf } from "../../skills/html/controls.ts";
import { matchLink } from "../../skills/html/links.ts";
import { DELETING, isDeleting } from "../../skills/html/submission.ts";
import { idOf, isSecretName } from "../../skills/names.ts";
import { expression } from "../resource/inputs.ts";
import { keysIn, patternFor } from "./addresses.ts";
import { type FormPost, type FormResource, formSkill, newValues } from "./form-edit.ts";
import type { Post } from "./posts.ts";
import { additionsOf } from "./scripts.ts";
import { type Site, withoutFragment } from "./site.ts";

export function isDelete({ exchange, sent, from }: Post): boolean {
  const { pathname, search } = new URL(exchange.url);
  const commands = [...sent].flatMap(([name, values]) =>
    /^_?(method|action|op|do|task|cmd)$/.test(name) ? values : [],
  );
  const query = [...new URLSearchParams(search)].filter(([name]) => !/filter|return|back|redirect/i.test(name));
  return (
    DELETING.test([pathname, ...query.flat(), ...commands].join(" ")) ||
    Boolean(from?.button && isDeleting(from.button))
  );
}

/** Adds the create that a post shows, if its form is the resource's own with nothing in it yet. */
export async function addCreate(site: Site, learned: FormResource, post: FormPost, name: string): Promise<boolean> {
  const { form, page } = post.from;
  const places = Object.entries(learned.format.fields);
  const fields = learned.fields.flatMap((field) => {
    const [place] = places.find(([, one]) => one.control === field.format.control) ?? [];
    return place && holdersOf(form, field.format.control).length > 0 ? [{ ...field, place }] : [];
  });
  const path = patternFor(page.url, {}, "/", true);
  const additions = additionsOf(post, await site.outline(page));
  const isOwn =
    fields.length * 2 >=
    Math.min(
      learned.fields.length,
      new Set(form.controls.filter(({ type }) => type !== "hidden").map((one) => one.name)).size,
    );
  if (
    !path ||
    fields.length === 0 ||
    !isOwn ||
    matchLink(learned.path, page.url)?.id?.match(/\d/) ||
    additions.scripted.some((control) => holdersOf(form, control).length === 0)
  )
    return false;
  // A new record has no stored value that a select could hide.
  const unmarked = form.controls.flatMap(({ type, name: control }) => (type === "select" ? control : []));
  const format = {
    fields: Object.fromEntries(fields.map((field) => [field.place, field.format])),
    unmarked,
    created: learned.rows.link || learned.path,
  };
  const skill = formSkill(
    site,
    { verb: "create", name, listed: learned.listed, path, page: learned.page },
    format,
    post,
    additions,
    fields,
  );
  learned.skills.push(skill);
  learned.resource.create = [{ skill: skill.id, writes: fields.map((field) => field.name), args: newValues(fields) }];
  return true;
}

/** Adds the delete that a post shows: by the form on the record's own page, or by a request that holds the key. */
export async function addDelete(site: Site, learned: FormResource, post: Post, name: string): Promise<boolean> {
  const { exchange, from, sent } = post;
  const { link, places } = learned.rows;
  const known = await knownKeys(site, learned);
  const keyIn = (values: string[]): string | undefined => values.find((value) => known.has(value));
  const target = { verb: "delete", name, listed: learned.listed, page: learned.page } as const;
  const onOwnPage = from && keyIn(keysIn(from.page.url));
  const formPath = from && onOwnPage && patternFor(from.page.url, { id: onOwnPage }, link || learned.path);
  const selector = from && formPath && (await selectorOf(site, { ...post, from }));
  if (from && formPath && selector && isNear(formPath, learned)) {
    const additions = additionsOf(post, await site.outline(from.page));
    const unmarked = from.form.controls.flatMap(({ type, name: control }) => (type === "select" ? control : []));
    learned.skills.push(
      formSkill(
        site,
        { ...target, path: formPath },
        { selector, fields: {}, unmarked },
        { ...post, from },
        additions,
        [],
      ),
    );
  } else {
    const key = keyIn(keysIn(exchange.url)) ?? keyIn([...sent.values()].flat());
    const path =
      key &&
      (patternFor(exchange.url, { id: key }, link || learned.path, true) ?? patternFor(exchange.url, {}, "/", true));
    const page = from?.page ?? site.visits.findLast(({ url }) => url === withoutFragment(exchange.page ?? ""));
    const hasOwnToken = [...new URL(exchange.url).searchParams.keys()].some(isSecretName);
    if (!key || !path || !page || hasOwnToken || !isNear(path, learned)) return false;
    const { tokens } = additionsOf({ ...post, from: undefined }, await site.outline(page));
    const rest = [...sent].filter(
      ([field]) => !Object.hasOwn(tokens, field) && !/return|back|redirect|refer/i.test(field),
    );
    if (rest.some(([field, [value = ""]]) => value !== key && (isSecretName(field) || looksLikeToken(value))))
      return false;
    const body = Object.fromEntries(rest.map(([field, [value]]) => [field, value === key ? "{% $id %}" : value]));
    const sending = exchange.method === "POST" && { encoding: "form" as const, body, auth: tokens };
    learned.skills.push(
      site.skill({
        id: idOf(name, "delete", learned.listed.noun),
        name: `Delete ${learned.listed.name}`,
        description: `Delete one ${learned.listed.name}.`,
        api: { method: exchange.method, path, page: learned.page, ...sending },
        parameters: [{ name: "id", required: true }],
        response: { type: "html" },
        meta: { riskLevel: "dangerous" },
      }),
    );
  }
  learned.resource.delete = {
    skill: idOf(name, "delete", learned.listed.noun),
    args: { id: expression(places.id ?? "id") },
  };
  return true;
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
