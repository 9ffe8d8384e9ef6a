import type { Skill } from "../../skills/format/skill.ts";
import { DELETING } from "../../skills/html/submission.ts";
import { keyNames } from "../calls/records.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Listed, listedBy } from "../resource/listed.ts";
import { sightingsOf } from "../resource/pairing.ts";
import type { Fields } from "../values.ts";
import { keysIn } from "./addresses.ts";
import { findList } from "./list.ts";
import { listingOf } from "./listing.ts";
import type { Query } from "./queries.ts";
import { pathOf, type Site, type Visit } from "./site.ts";

/** How a list's rows lead to their forms. */
export interface Rows {
  /** The pattern of the rows' links, or "" where the list is no page. */
  link: string;
  /** What names the edited record, by placeholder. */
  values: Record<string, string>;
  /** Where a row holds each of those. */
  places: Record<string, string>;
  samples: Fields[];
  /** The list, once the form's fields are known: filters are recognised by them. */
  listing(fields: [string, string][], scope: Query): Promise<Listed & { skill?: Skill; page: string }>;
}

/** Finds the page whose rows link to the form on `page`. */
export async function rowsOnPage(site: Site, page: Visit, name: string): Promise<Rows | undefined> {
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

/** Finds the API's list that holds the record at an address: a table that a script fills may lead to plain forms. */
export function rowsInReply(address: string, endpoints: Endpoint[]): Rows | undefined {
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
