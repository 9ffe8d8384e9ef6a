import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { listAll } from "../read/listing-reader.ts";
import type { ReadingParts, ReadOptions } from "../read/sighting.ts";
import { listingOf } from "../recipe/schema.ts";

/** In milliseconds. A listing is used for as long again as it took, so no write rests on values over twice this old. */
const LONGEST_LISTING = 3000;

/**
 * With no `read`, a job lists its rows again as it goes. This times one listing, up to the plan's last row, and refuses
 * a list that takes too long for that.
 */
export async function checkRelisting(parts: ReadingParts, lastKey: string, options: ReadOptions): Promise<void> {
  const { change, clock } = parts;
  const call = listingOf(change.recipe);
  if (!call || change.recipe.read || !change.recipe.action || change.fields.length === 0) return;
  const start = clock.now();
  let pages = 0;
  for await (const page of await listAll(parts, call, options)) {
    // One page is as quick as a read would be.
    if (++pages > 1 && clock.now() - start > LONGEST_LISTING) {
      throw new InputError(message("plan.tooLongToRelist", { seconds: LONGEST_LISTING / 1000 }));
    }
    if (page.some(({ key }) => key === lastKey)) return;
  }
}
