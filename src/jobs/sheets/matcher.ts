import { InputError } from "../../errors.ts";
import type { Unmatched, Values } from "../job.ts";
import type { Requests } from "../pace/requests.ts";
import { inParallel } from "../parallel.ts";
import { looseKey } from "../plan/join.ts";
import { Source } from "../plan/source.ts";
import { Change } from "../recipe/change.ts";
import type { Edit, Edits } from "./edits.ts";
import type { EditPlanner, Match } from "./rows.ts";

/** Lists a resource, and finds the records that a sheet's lines are about. */
export class Matcher {
  readonly matches: Match[] = [];
  /** The list kept changing while it was read. */
  shifting = false;
  /** The lines that ask for something, by the key or unique value that they name. */
  readonly #wanted: Map<string, Match["edits"]>;
  readonly #found = new Set<string>();
  readonly #seen = new Set<string>();
  readonly #near = new Map<string, Unmatched["near"]>();

  constructor(
    private readonly change: Change,
    private readonly planner: EditPlanner,
    private readonly sheet: Edits,
  ) {
    const asks = ({ values, problem }: Edit): boolean => problem !== undefined || Object.keys(values).length > 0;
    this.#wanted = new Map();
    for (const [id, [first, ...others]] of Map.groupBy(sheet.edits, (edit) => edit.id)) {
      if (id !== undefined && first && [first, ...others].some(asks)) this.#wanted.set(id, [first, ...others]);
    }
    for (const id of sheet.by ? this.#wanted.keys() : []) this.#near.set(looseKey(id), undefined);
  }

  /** The lines whose record no list had. */
  get missing(): Match["edits"][] {
    return [...this.#wanted].flatMap(([id, edits]) => (this.#found.has(id) ? [] : [edits]));
  }

  /** A record whose unique value differs from a line's only in spelling. */
  nearlyMatching({ id = "" }: Edit): Unmatched["near"] {
    return this.#near.get(looseKey(id));
  }

  /** Reads the list with one filter, as far as it takes. Two records may share a value that should be unique. */
  async search(
    filter: Values,
    { requests, lanes, signal }: { requests: Requests; lanes: number; signal: AbortSignal },
    onProgress: (listed: number, total?: number) => void,
  ): Promise<void> {
    const { bundle, origin, variables, recipe } = this.change;
    const isComplete = (): boolean => this.#found.size === this.#wanted.size;
    if (isComplete()) return;
    const filtered = new Change({ ...bundle, recipe: { ...bundle.recipe, filter } }, origin, variables);
    const source = new Source(filtered, requests, { unlimited: true, concurrency: lanes }, signal);
    let listed = 0;
    for await (const page of source) {
      await inParallel(page.values(), lanes * (recipe.read?.batch?.size ?? 1), async ({ key, record }) => {
        if (key !== undefined && this.#seen.size < this.#seen.add(key).size) await this.#look(key, record);
      });
      listed += page.length;
      onProgress(listed, source.listing?.total);
      if (!this.sheet.by && isComplete()) return;
    }
    this.shifting ||= source.listing?.whole === false && !isComplete();
  }

  async #look(key: string, listed: unknown): Promise<void> {
    const field = this.sheet.by?.field;
    const gone = (error: unknown): unknown => (error instanceof InputError ? listed : Promise.reject(error));
    const record = field ? await this.planner.completed(key, listed, [field.name]).catch(gone) : listed;
    const id = field ? String(field.read(record) ?? "").trim() : key;
    const edits = this.#wanted.get(id);
    if (edits) {
      this.#found.add(id);
      this.matches.push({ key, record, edits });
    } else if (id !== "" && this.#near.has(looseKey(id))) {
      this.#near.set(looseKey(id), { key, value: id, label: (await this.change.labelOf({ record })) ?? key });
    }
  }
}
