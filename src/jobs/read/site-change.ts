import { PincerError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { SiteError } from "../../skills/index.ts";
import type { Values } from "../job.ts";
import { type Bundle, skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import type { Found } from "./sighting.ts";

/** This many rows in a row that do not fit, with none that does, are enough to stop a plan. */
const MOST_MISFITS = 100;

/** The page from which a learned resource can be learned again. Undefined for any other. */
function learnedAt(bundle: Bundle): string | undefined {
  const list = bundle.resource && skillOf(bundle, bundle.resource.list);
  return list?.meta.tags.includes("learned") ? URL.parse(list.api.page, list.api.baseUrl)?.href : undefined;
}

function siteChanged(bundle: Bundle, how: Text): PincerError | undefined {
  const address = learnedAt(bundle);
  return address ? new PincerError(message("learn.again", { resource: bundle.resource?.id, how, address })) : undefined;
}

/** The same error, or the offer to learn again where it shows that the site is no longer what was learned. */
export function withOfferToLearn(bundle: Bundle, error: unknown): unknown {
  const refusal = error instanceof SiteError && error.outcome.kind === "refused" ? error.outcome : undefined;
  return ((refusal?.changed || refusal?.status === 404) && siteChanged(bundle, refusal.message)) || error;
}

/** Stops a job that has written nothing yet, if a row that was planned no longer has its form or a changed field. */
export function checkStillFits(change: Change, found: Found, before: Values): void {
  const isLost = (name: string): boolean =>
    "record" in found && (before[name] ?? null) !== null && !change.hasFields(found.record, [name]);
  const lost = Object.keys(before).find(isLost);
  const how = "gone" in found ? found.changed : lost && message("learn.lostField", { field: change.title(lost) });
  const error = how && siteChanged(change.bundle, how);
  if (error) throw error;
}

/** One row may lack a field, or have no form. While a plan is made, this notices that every row does. */
export class SiteWatch {
  readonly #misfits = new Map<string, { count: number; how: Text }>();
  readonly #fitting = new Set<string>();

  constructor(private readonly change: Change) {}

  /** A record that is as whole as the site gives it, and the fields that the recipe needs of it. */
  sawFields(record: unknown, names: string[]): void {
    for (const name of names) {
      const how = message("learn.lostField", { field: this.change.title(name) });
      this.#note(`.${name}`, this.change.hasFields(record, [name]) ? undefined : how);
    }
  }

  sawRead(found: Found): void {
    this.#note("read", "gone" in found ? (found.changed ?? message("learn.lostRead")) : undefined);
  }

  conclude(fewest = 1): void {
    for (const [what, { count, how }] of this.#misfits) {
      const error = count >= fewest && !this.#fitting.has(what) && siteChanged(this.change.bundle, how);
      if (error) throw error;
    }
  }

  #note(what: string, how: Text | undefined): void {
    if (how === undefined) return void this.#fitting.add(what);
    this.#misfits.set(what, { count: (this.#misfits.get(what)?.count ?? 0) + 1, how });
    if (what === "read") this.conclude(MOST_MISFITS);
  }
}
