import type { Call } from "../../resources/index.ts";
import { listingOf } from "../recipe/schema.ts";
import { Finder } from "./finder.ts";
import { ListingReader } from "./listing-reader.ts";
import { RecordReader } from "./record-reader.ts";
import type { ReadingParts, ReadOptions, Sightings, Sought } from "./sighting.ts";

/** Every way in which a job can look at its rows on the site. */
export class Reader {
  readonly records: RecordReader | undefined;
  readonly listing: ListingReader | undefined;
  readonly finder: Finder | undefined;

  constructor(parts: ReadingParts) {
    const { recipe, bundle } = parts.change;
    const list = listCallOf(parts);
    this.records = recipe.read && new RecordReader(parts, recipe.read);
    this.listing = list && new ListingReader(parts, list);
    this.finder = bundle.resource && new Finder(parts, bundle.resource);
  }

  get canRead(): boolean {
    return this.records !== undefined || this.listing !== undefined;
  }

  /** Reads rows with the recipe's `read`, or else by listing them. Gives nothing where there is neither. */
  async read(rows: readonly Sought[], options: ReadOptions): Promise<Sightings> {
    return (rows.length > 0 && (await (this.records ?? this.listing)?.read(rows, options))) || new Map();
  }
}

/** A resource is listed without a filter that the change would take its rows out of. */
function listCallOf({ change: { recipe, bundle, fields } }: ReadingParts): Call | undefined {
  if (!bundle.resource) return listingOf(recipe);
  const { list } = bundle.resource;
  const isChanged = (filter: string): boolean => fields.some(({ name }) => name === filter || name === `${filter}s`);
  const kept = Object.entries(recipe.filter ?? {}).filter(([filter]) => !isChanged(filter));
  return { ...list, args: { ...list.args, ...Object.fromEntries(kept) } };
}
