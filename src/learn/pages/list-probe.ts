import { looksLikeToken } from "../../browser/traffic/index.ts";
import type { Filter } from "./filters.ts";
import { addressOf, type FoundList, MOST_PAGES_WALKED, walk } from "./list.ts";
import { compoundsOf, isAmong, type Query, without, withQuery } from "./queries.ts";
import type { Site } from "./site.ts";

const MOST_PARAMETERS = 12;

/** What the list shows for one query. A list that fails shows no rows. */
interface View {
  keys: unknown[];
  /** The number of rows, with a half added where the list goes on past what was read. */
  count: number;
  failed?: boolean;
}

function differ(a: View, b: View): boolean {
  return a.count !== b.count || (!Number.isInteger(a.count) && !Bun.deepEquals(a.keys, b.keys));
}

function namesIn(query: Query): string[] {
  return [...new Set(query.map(([name]) => name))];
}

/** Loads a list with one query and another, to find out what its parameters do. `findFilters` gives the order of steps. */
export class ListProbe {
  /** What every request for the list must carry. */
  fixed: Query = [];
  /** The parameters that may be filters, each with a query that tries it. */
  readonly #candidates = new Map<string, Filter & { query: Query }>();

  constructor(
    private readonly site: Site,
    private readonly list: FoundList,
  ) {}

  /** Fixes the parameters that pick the kind of record. Without one, the list fails or has other rows, and not merely more. */
  async fixKind([query = [], ...others]: Query[]): Promise<void> {
    const constant = this.#unfixed(query).filter((pair) => others.every((other) => isAmong(pair, other)));
    if (constant.length === 0) return;
    const whole = await this.#load(query);
    const losesRows = async (rest: Query): Promise<boolean> => {
      const { keys, count } = await this.#load(rest, MOST_PAGES_WALKED);
      return count < whole.count || (keys.length >= count && !keys.some((key) => whole.keys.includes(key)));
    };
    let kind: Query = [];
    for (const name of namesIn(constant).slice(0, MOST_PARAMETERS)) {
      if (await losesRows(without(query, name))) kind.push(...constant.filter(([one]) => one === name));
    }
    // Half a filter breaks the list too, but the list does not need it once the other half is gone.
    for (const name of namesIn(kind)) {
      if (!(await losesRows([...this.fixed, ...without(kind, name)]))) kind = without(kind, name);
    }
    this.fixed.push(...kind);
  }

  /** Takes each parameter that changes the rows as a candidate, and gives those that seem to do nothing. */
  async sortParameters(queries: Query[]): Promise<Query> {
    const idle = new Map<string, Query>();
    for (const query of queries) {
      for (const name of namesIn(this.#unfixed(query)).slice(0, MOST_PARAMETERS)) {
        if (this.#candidates.has(name)) continue;
        const [own, rest] = [query.filter(([one]) => one === name), without(query, name)];
        const whole = await this.#load(query);
        const matters = differ(whole, await this.#load(rest));
        const sticky = !matters && (await this.#load([...rest, [name, ""]])).count > whole.count;
        if (matters || sticky) this.#candidates.set(name, { name, shown: true, sticky, query: own });
        else idle.set(name, own);
      }
    }
    return [...idle].flatMap(([name, own]) => (this.#candidates.has(name) ? [] : own));
  }

  /** A site that remembers the last filter needs whichever idle parameter told it that a new one was coming. */
  async fixReset(queries: Query[], idle: Query): Promise<void> {
    const filtered = queries.findLast((query) => query.some(([name]) => this.#candidates.has(name)));
    let reset = idle.filter(([, value]) => !looksLikeToken(value));
    if (!filtered || reset.length === 0) return;
    const countAfterFilter = async (query: Query): Promise<number> => {
      await this.#load(filtered);
      return (await this.#view(query)).count;
    };
    const best = await countAfterFilter(reset);
    if ((await countAfterFilter([])) >= best) return;
    for (const name of reset.length > 1 ? namesIn(reset) : []) {
      if ((await countAfterFilter(without(reset, name))) >= best) reset = without(reset, name);
    }
    this.fixed.push(...reset);
  }

  /** Takes a filter that the page offers as a candidate. */
  offer(name: string, choices: [value: string, label: string][]): void {
    const [value] = choices.at(-1) ?? [];
    if (!value || this.#candidates.has(name) || namesIn(this.fixed).includes(name)) return;
    this.#candidates.set(name, { name, shown: false, query: [[name, value]] });
  }

  /** The candidates that change the list by themselves, and after which the whole list can be had again. */
  async workingAlone(): Promise<Filter[]> {
    const filters: Filter[] = [];
    const all = await this.#view([]);
    for (const candidate of this.#candidates.values()) {
      const { query, ...filter } = candidate;
      const alone = await this.#view(query);
      const works = filter.shown ? differ(alone, all) && alone.count > 0 : !alone.failed && alone.count < all.count;
      if (!differ(await this.#view([]), all)) {
        if (works) filters.push(filter);
      } else if (!differ(await this.#view([[filter.name, ""]]), all)) {
        candidate.sticky = true;
        filters.push({ ...filter, sticky: true });
      }
    }
    return filters;
  }

  /** The least of a query that gives its rows. Empty where the known filters give them already. */
  async neededOf(query: Query, filters: Filter[]): Promise<Query> {
    let needed = this.#unfixed(query);
    const known = needed.filter(([name]) => filters.some((filter) => filter.name === name && !filter.companions));
    if (known.length === needed.length) return [];
    const shown = await this.#view(needed);
    if (shown.count === 0 || !differ(await this.#view(known), shown)) return [];
    const drop = async (isDropped: (pair: Query[number]) => boolean): Promise<void> => {
      const rest = needed.filter((pair) => !isDropped(pair));
      if (!differ(await this.#view(rest), shown)) needed = rest;
    };
    for (const name of namesIn(needed)) await drop(([one]) => one === name);
    // An idle condition goes piece by piece, and its first pieces may have had to wait for its last.
    for (const pair of [...needed, ...needed]) if (needed.includes(pair)) await drop((one) => one === pair);
    return needed;
  }

  /** The filters of several parameters in a query. Undefined unless each condition works by itself, or is `known`. */
  async compoundsIn(query: Query, known: Filter[], fields: string[]): Promise<Filter[] | undefined> {
    const compounds: Filter[] = [];
    const all = await this.#view([]);
    for (const { value, companions } of compoundsOf(query, fields) ?? []) {
      const [name] = value;
      if (companions.length === 0) {
        if (known.some((filter) => filter.name === name)) continue;
        return undefined;
      }
      const alone = await this.#view([...companions, value]);
      // A condition that names its own column may only spell out the list's default, such as "status is open".
      const isSure = differ(alone, all) || companions.some(([, column]) => name.includes(`[${column}]`));
      if (alone.count === 0 || !isSure || differ(await this.#view([]), all)) return undefined;
      compounds.push({ name, shown: true, companions });
    }
    return compounds.length > 0 ? compounds : undefined;
  }

  #unfixed(query: Query): Query {
    return query.filter(([name]) => !namesIn(this.fixed).includes(name));
  }

  /** The list as the learned skill would ask for it: with what is fixed, and the other sticky filters cleared. */
  #view(query: Query): Promise<View> {
    const cleared = [...this.#candidates.values()].flatMap(
      ({ name, sticky }): Query => (sticky && !namesIn(query).includes(name) ? [[name, ""]] : []),
    );
    return this.#load([...this.fixed, ...cleared, ...query]);
  }

  async #load(query: Query, pages: number | undefined = this.list.format.total ? 1 : undefined): Promise<View> {
    const address = withQuery(addressOf(this.list), query);
    const walked = await walk(this.site, this.list.format, address, pages).catch(() => undefined);
    if (!walked) return { keys: [], count: 0, failed: true };
    const { rows, total, ended } = walked;
    return { keys: rows.map(({ id }) => id), count: total ?? rows.length + (ended ? 0 : 0.5) };
  }
}
