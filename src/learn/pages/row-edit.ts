import { DELETING } from "../../skills/html/submission.ts";
import { plain } from "../../skills/names.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { titleFrom } from "../resource/meanings.ts";
import { type Edit, keyOf, type Sighting, sightingsOf } from "../resource/pairing.ts";
import { isScalar, lastName, same } from "../values.ts";
import { keysOfLinks } from "./addresses.ts";
import { type FoundList, findList, findUnlinkedList } from "./list.ts";
import { listingOf, type PageListing } from "./listing.ts";
import { rowValuesOf } from "./row-values.ts";
import type { Site } from "./site.ts";

/** Pairs a script's write with the page that lists its row. The row's values come from a read of the API, or from the list. */
export async function pairWithPage(
  site: Site,
  endpoint: Endpoint,
  endpoints: Endpoint[],
  name: string,
): Promise<(Edit & { list: PageListing }) | undefined> {
  const call = endpoint.sample;
  if (DELETING.test(`${call.route.path} ${endpoint.title}`)) return undefined;
  const namesRow = (slot: Slot): boolean =>
    isScalar(sentIn(slot, call)) && (slot.location === "path" || /(id|key|pk)$/.test(plain(lastName(slot.at))));
  const keySlots = endpoint.slots.filter(namesRow).sort((a, b) => Number(b.name === "id") - Number(a.name === "id"));
  const isEarlier = (one: Sighting): boolean =>
    site.recording.indexOf(one.call.exchange) < site.recording.indexOf(call.exchange);

  for (const slot of keySlots) {
    const key = String(sentIn(slot, call));
    const list = (await findList(site, [key])) ?? (await findUnlinkedList(site, key));
    const [load] = list?.loads ?? [];
    if (!list || !load) continue;
    const seen = sightingsOf(endpoints).filter((one) => !one.call.records?.many && same(one.row.id, key));
    const read = seen.findLast((one) => one.call.effect === "read" && isEarlier(one) && keyOf(one, one.row));
    const after = seen.find((one) => !isEarlier(one))?.row;
    const leaves = read ? undefined : { before: list.leaves, after: await leavesNow(site, list) };
    const values = leaves && rowValuesOf(endpoint, call, slot, leaves, await site.outline(load));
    const before = read?.row ?? { ...values?.row, id: key };
    if (Object.keys(before).length < 2) continue;
    const format = { ...list.format, fields: { ...values?.fields, ...list.format.fields } };
    const titles = Object.keys(before).map((field): [string, string] => [field, titleFrom(field)]);
    return {
      write: { endpoint, call },
      list: await listingOf(site, { ...list, format }, name, titles),
      read,
      key: { field: "id", slot },
      before,
      after,
      args: values?.args,
    };
  }
  return undefined;
}

/** The edited row as the list shows it since the write. */
async function leavesNow(site: Site, { loads, format, values }: FoundList): Promise<FoundList["leaves"]> {
  for (const load of loads.toReversed()) {
    const page = await site.fetch(load.url);
    if (!page) continue;
    const hrefs = (await site.outline(page)).links.map(({ href }) => href);
    const keys = format.link ? keysOfLinks(format.link, hrefs) : undefined;
    const shape = await site.rows(page, { key: values.id ?? "", keys });
    if (shape?.leaves.length) return shape.leaves;
  }
  return [];
}
