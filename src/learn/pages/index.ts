import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Skill } from "../../skills/format/skill.ts";
import { matchLink } from "../../skills/html/links.ts";
import { DELETING } from "../../skills/html/submission.ts";
import { plain } from "../../skills/names.ts";
import { keyNames } from "../calls/records.ts";
import type { Survey } from "../draft.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { listedBy } from "../resource/listed.ts";
import { titleFrom } from "../resource/meanings.ts";
import { type Edit, keyOf, sightingsOf } from "../resource/pairing.ts";
import { isScalar, lastName, same } from "../values.ts";
import { keysIn } from "./addresses.ts";
import { type FormPost, type FormResource, learnForm, type Rows } from "./form-edit.ts";
import { addCreate, addDelete, isDelete } from "./form-verbs.ts";
import { type FoundList, findList, findUnlinkedList } from "./list.ts";
import { listingOf } from "./listing.ts";
import type { Post } from "./posts.ts";
import { rowValuesOf } from "./row-edit.ts";
import { pathOf, type Site } from "./site.ts";

export { type Post, postsOf } from "./posts.ts";
export { Site } from "./site.ts";

export interface FromPages {
  forms: FormResource[];
  /** Calls of an API that edit the rows of a page's list. */
  edits: Edit[];
  /** The lists of those edits. */
  skills: Skill[];
  /** Why the last form that was posted taught nothing. */
  failure?: PincerError;
}

/** Learns from the forms that were posted, and from API calls whose list is a page. */
export async function learnFromPages(site: Site, posts: Post[], survey: Survey, name: string): Promise<FromPages> {
  const found: FromPages = { forms: [], edits: [], skills: [] };
  const others: FormPost[] = [];
  for (const { from, ...rest } of posts.filter((post) => !isDelete(post))) {
    if (!from) continue;
    const post = { ...rest, from };
    try {
      await learnEdit(site, post, survey, name, found);
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      found.failure = error;
      others.push(post);
    }
  }
  const followed = site.recording.flatMap((exchange): Post[] => {
    const isLink =
      exchange.isNavigation && exchange.method === "GET" && exchange.landedAt && DELETING.test(pathOf(exchange.url));
    return isLink ? [{ exchange, sent: new Map() }] : [];
  });
  for (const learned of found.forms) {
    for (const post of others.toReversed()) if (await addCreate(site, learned, post, name)) break;
    const deletes = [...followed, ...posts.filter(isDelete)].reverse();
    for (const post of deletes) if (await addDelete(site, learned, post, name)) break;
    if (deletes.length > 0 && !learned.resource.delete) learned.notes.push(message("learn.noDelete"));
  }
  for (const endpoint of survey.endpoints.filter(
    ({ sample }) => sample.effect === "write" && sample.method !== "DELETE",
  )) {
    if (survey.edits.some(({ write }) => write.endpoint === endpoint) || site.visits.length === 0) continue;
    await pairWithPage(site, endpoint, survey, name, found);
  }
  return found;
}

async function learnEdit(site: Site, post: FormPost, survey: Survey, name: string, found: FromPages): Promise<void> {
  const { url } = post.from.page;
  const rows = (await rowsOnPage(site, post, name)) ?? rowsInReply(url, survey);
  if (!rows) throw new PincerError(message("learn.noList"));
  const learned = await learnForm(site, post, rows, name);
  const earlier = found.forms.find(({ path }) => path === learned.path);
  if (earlier) earlier.shown.push(...learned.shown);
  else if (!found.forms.some(({ resource }) => resource.id === learned.resource.id)) found.forms.push(learned);
}

async function rowsOnPage(site: Site, { from: { page } }: FormPost, name: string): Promise<Rows | undefined> {
  const keys = keysIn(page.url);
  // The watch may have begun on a list that was open already.
  const cameFrom = site.recording[page.at]?.requestHeaders.referer;
  if (
    cameFrom?.startsWith(`${site.origin}/`) &&
    !site.recording.some(({ url }) => url === cameFrom) &&
    !DELETING.test(pathOf(cameFrom))
  ) {
    const earlier = await site.fetch(cameFrom);
    if (earlier) site.visits.unshift({ ...earlier, at: -1 });
  }
  const list = await findList(site, keys, page.url);
  const link = list?.format.link;
  if (!list || !link) return undefined;
  const samples = (await Promise.all(list.loads.map((load) => site.listed(load, list.format)))).flatMap(
    ({ rows }) => rows,
  );
  const places = Object.fromEntries(Object.keys(list.values).map((placeholder) => [placeholder, placeholder]));
  const distinct = [...new Map(samples.map((row) => [row.id, row])).values()];
  return {
    link,
    values: list.values,
    places,
    samples: distinct,
    listing: (fields, scope) => listingOf(site, { ...list, scope }, name, fields),
  };
}

/** A table that a script fills from an API may still lead to plain forms. */
function rowsInReply(address: string, { endpoints }: Survey): Rows | undefined {
  const keys = keysIn(address);
  for (const sighting of sightingsOf(endpoints).filter(({ call }) => call.records?.many && call.effect !== "write")) {
    const field = keyNames(sighting.row).find((one) => keys.includes(String(sighting.row[one])));
    if (!field || !/^\w+$/.test(field)) continue;
    const page = URL.parse(sighting.call.exchange.page ?? "")?.pathname ?? "/";
    const listing: Rows["listing"] = async () => ({ ...listedBy(sighting), page });
    return {
      link: "",
      values: { id: String(sighting.row[field]) },
      places: { id: field },
      samples: sighting.call.records?.rows ?? [],
      listing,
    };
  }
  return undefined;
}

/** Pairs a write with the page that lists its row. The row's values come from a read of the API, or from the list itself. */
async function pairWithPage(
  site: Site,
  endpoint: Endpoint,
  survey: Survey,
  name: string,
  found: FromPages,
): Promise<void> {
  const call = endpoint.sample;
  const namesRow = (slot: Slot): boolean =>
    isScalar(sentIn(slot, call)) && (slot.location === "path" || /(id|key|pk)$/.test(plain(lastName(slot.at))));
  for (const slot of endpoint.slots
    .filter(namesRow)
    .sort((a, b) => Number(b.name === "id") - Number(a.name === "id"))) {
    const key = String(sentIn(slot, call));
    const list = (await findList(site, [key])) ?? (await findUnlinkedList(site, key));
    if (!list || DELETING.test(`${call.route.path} ${endpoint.title}`)) continue;
    const write = { endpoint, call };
    const moment = site.recording.indexOf(call.exchange);
    const seen = sightingsOf(survey.endpoints).filter((one) => !one.call.records?.many && same(one.row.id, key));
    const read = seen.findLast(
      (one) => one.call.effect === "read" && site.recording.indexOf(one.call.exchange) < moment && keyOf(one, one.row),
    );
    const after = seen.find((one) => site.recording.indexOf(one.call.exchange) >= moment)?.row;
    const [load] = list.loads;
    const values =
      read || !load
        ? undefined
        : rowValuesOf(
            endpoint,
            call,
            slot,
            { before: list.leaves, after: await leavesNow(site, list) },
            await site.outline(load),
          );
    const before = read?.row ?? { ...values?.row, id: key };
    if (Object.keys(before).length < 2) continue;
    const format = { ...list.format, fields: { ...values?.fields, ...list.format.fields } };
    const listing = await listingOf(
      site,
      { ...list, format },
      name,
      Object.keys(before).map((field) => [field, titleFrom(field)]),
    );
    if (
      found.forms.some(({ resource }) => resource.list.skill === listing.skill.id) ||
      found.skills.some(({ id }) => id === listing.skill.id)
    )
      return;
    if (!read) endpoint.page = listing.page;
    found.skills.push(listing.skill);
    found.edits.push({ write, list: listing, read, key: { field: "id", slot }, before, after, args: values?.args });
    return;
  }
}

/** The edited row as the list shows it since the write. */
async function leavesNow(site: Site, { loads, format, values }: FoundList): Promise<FoundList["leaves"]> {
  for (const load of loads.toReversed()) {
    const page = await site.fetch(load.url);
    if (!page) continue;
    const { link } = format;
    const links = link ? (await site.outline(page)).links : undefined;
    const keys =
      links &&
      Object.fromEntries(
        links.flatMap(({ href }) =>
          Object.entries(matchLink(link ?? "", href) ?? {}).flatMap(([one, value]) =>
            one === "id" ? [[href, value]] : [],
          ),
        ),
      );
    const shape = await site.rows(page, { key: values.id ?? "", keys });
    if (shape?.leaves.length) return shape.leaves;
  }
  return [];
}
