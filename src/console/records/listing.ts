import { MINUTE } from "../../clock.ts";
import { mask } from "../../config/mask.ts";
import { PincerError } from "../../errors.ts";
import { render } from "../../expressions/index.ts";
import { operationOf, parseRecipe } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { fieldsOf, type Resource } from "../../resources/index.ts";
import { bundleFor, guardedReads } from "../../tools/definitions/plan-batch.ts";
import { readResource } from "../../tools/read-resource.ts";
import { type ConsoleParts, callerOf } from "../parts.ts";
import type { RecordsView } from "./view.ts";

const FRESH_FOR = 5 * MINUTE;

/** A record as the page shows it. */
export interface Listed {
  key: string;
  label: string;
  code?: string;
  currency?: string;
  row: Record<string, unknown>;
}

export interface Listing {
  resource: Resource;
  records: Listed[];
  at: number;
  whole: boolean;
}

type ListingParts = Pick<ConsoleParts, "library" | "tabs" | "chat" | "jobs" | "clock" | "timezone" | "locales">;

/** Keeps the latest list, so that searching and paging do not read the whole site again. */
export class Listings {
  #latest: { name: string; listing: Listing } | undefined;

  async read(parts: ListingParts, ref: string, view: RecordsView, signal: AbortSignal): Promise<Listing> {
    const caller = callerOf(parts);
    const { profile } = caller;
    const { timezone } = parts.locales.of(caller.person);
    const bundle = bundleFor(parts, caller, parseRecipe({ id: "records", resource: ref, filter: view.filter }, ref));
    if (guardedReads(bundle).length > 0) throw new PincerError(message("records.guarded"));
    const { done, unknown } = parts.jobs.totals().rows;
    const name = JSON.stringify([profile, timezone, bundle.resource, operationOf(bundle).source, done, unknown]);
    const kept = this.#latest?.name === name ? this.#latest.listing : undefined;
    const used = view.field ? [view.field] : [];
    const hasField = used.every((field) => kept?.records.some(({ row }) => field in row));
    if (kept && hasField && parts.clock.now() - kept.at < FRESH_FOR) return kept;

    const at = parts.clock.now();
    const { resource, selected, whole } = await readResource(parts, bundle, { used, profile, timezone, signal });
    const fields = fieldsOf(resource);
    const unique = fields.find(({ definition }) => definition.unique)?.name;
    const money = fields.find(({ definition }) => definition.type === "money");
    const records: Listed[] = [];
    for (const { key, record, row } of selected) {
      const label = await render(resource.label, record, {}).catch(() => undefined);
      const code = unique && row[unique] ? String(row[unique]) : undefined;
      const currency = await money?.currency(record).catch(() => undefined);
      records.push({ key, label: mask(String(label ?? code ?? key)), code, currency, row });
    }
    this.#latest = { name, listing: { resource, records, at, whole } };
    return this.#latest.listing;
  }

  forget(): void {
    this.#latest = undefined;
  }
}
