import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import type { Faults } from "./faults.ts";
import { Store } from "./store.ts";
import type { Dice, Time } from "./time.ts";
import { RISE, type Shape } from "./toolkit.ts";

const PAGE = 4;
/** Pincer reads an unchanged row again for three seconds. A site that lags more is beyond it. */
const LONGEST_LAG = 2800;

export interface Answer {
  status: number;
  body: any;
  retryAfter?: number;
}

/** What a request carries from the browser's login. */
export interface Session {
  token: number;
  store: Store;
}

/** A site with two stores, whose items have the same ids. Jobs are meant for `own`. */
export class Site {
  readonly own: Store;
  readonly other: Store;
  /** The store that the browser is signed in to. */
  current: Store;
  token = 1;
  loggedIn = true;
  /** The ids and SKUs whose writes are refused for the rest of a job. */
  readonly locked = new Set<unknown>();
  readonly #keys = new Map<string, { body?: string; answer: Answer }>();

  constructor(
    size: number,
    private readonly shape: Shape,
    private readonly world: { time: Time; dice: Dice; faults: Faults },
  ) {
    this.own = new Store(world.time, size, "Item");
    // Its items look unwritten or written, by their values.
    this.other = new Store(world.time, 2 * size, "Other", (id) => 40 + (id % 2) * RISE);
    this.current = this.own;
  }

  answer(request: PageRequest, { token, store }: Session): Answer {
    const { faults, dice } = this.world;
    if (faults.strike("expired login")) this.loggedIn = false;
    if (!this.loggedIn) return { status: 401, body: {} };
    if (faults.strike("429")) return { status: 429, body: {}, retryAfter: dice.pick([1, 2, 30, undefined]) };
    if (faults.strike("throttling in a 200")) return { status: 200, body: { slowDown: true } };
    if (faults.strike("5xx before the commit")) return { status: 503, body: {} };
    if (request.method === "GET") return this.#read(request, store);
    if (faults.strike("rotated CSRF token")) this.token++;
    if (token !== this.token) return { status: 403, body: { error: "Wrong CSRF token" } };
    if (this.shape.singleUseTokens) this.token++;
    if (faults.strike("refusal")) return { status: dice.pick([400, 200]), body: { error: "Not now" } };
    const answer = this.#writeOnce(request, store);
    return faults.strike("5xx after the commit") ? { status: 500, body: {} } : answer;
  }

  #read(request: PageRequest, store: Store): Answer {
    const { faults, dice, time } = this.world;
    const seen = store.asOf(time.now - (faults.strike("stale read") ? dice.between(1, LONGEST_LAG) : 0));
    const query = new URL(request.url).searchParams;
    if (verbOf(request) !== "list") {
      const items = seen.filter(({ id }) => idsIn(request).includes(id));
      return query.has("id") && items.length === 0 ? { status: 404, body: {} } : { status: 200, body: { items } };
    }
    const all = seen.filter(({ sku }) => sku === (query.get("sku") ?? sku));
    if (this.shape.paging !== "last change") all.sort((one, other) => one.id - other.id);
    if (this.shape.paging === "cursor") {
      const rest = all.filter(({ id }) => id >= Number(query.get("from")));
      return { status: 200, body: { items: rest.slice(0, PAGE), next: rest[PAGE]?.id } };
    }
    const page = Number(query.get("page") ?? 1);
    return { status: 200, body: { items: all.slice((page - 1) * PAGE, page * PAGE), total: all.length } };
  }

  #writeOnce(request: PageRequest, store: Store): Answer {
    const key = new Headers(request.headers).get("idempotency-key");
    const known = key ? this.#keys.get(key) : undefined;
    if (known) return known.body === request.body ? known.answer : { status: 400, body: { error: "Key reused" } };
    const answer = this.#write(request, store);
    // A request that is refused part of the way has used its key too.
    const hadEffect = store.ledger.effects.at(-1)?.request === request;
    if (key && (answer.status === 200 || hadEffect)) this.#keys.set(key, { body: request.body, answer });
    return answer;
  }

  #write(request: PageRequest, store: Store): Answer {
    const { applies, reply } = this.shape;
    const verb = verbOf(request);
    const parts = partsOf(request);
    const refusals = parts.map((values) => this.#refusal(verb, values, store));
    const refusal = refusals.find(Boolean);
    if (refusal && (applies === "nothing" || parts.length === 1)) return refusal;
    const items: object[] = [];
    for (const [at, values] of parts.entries()) {
      if (refusals[at] && applies === "up to it") return refusals[at];
      const isIgnored = refusals[at] || (verb !== "parent" && this.world.faults.strike("200 that changed nothing"));
      const record = isIgnored ? store.items[values.id] : this.#apply(request, values, store);
      const stock = values.stock ?? (record?.stock ?? 0) + (isIgnored ? (values.difference ?? 0) : 0);
      if (reply === "echo" && verb !== "parent") items.push({ ...record, ...values, stock });
      else if (record && !refusals[at]) items.push(record);
    }
    return { status: 200, body: reply === "empty" && verb !== "parent" ? {} : { items } };
  }

  #refusal(verb: string, { id, sku, version }: any, store: Store): Answer | undefined {
    if (verb === "parent") return undefined;
    if (this.world.faults.strike("bad row")) this.locked.add(verb + (id ?? sku));
    if (this.locked.has(verb + (id ?? sku))) return { status: 400, body: { error: "It is locked" } };
    if (verb === "create") {
      const isTaken = this.shape.unique && store.live.some((item) => item.sku === sku);
      return isTaken ? { status: 400, body: { error: "The SKU is taken" } } : undefined;
    }
    const item = store.items[id];
    if (!item || item.deleted) return { status: 404, body: {} };
    return version !== undefined && version !== item.version ? { status: 412, body: {} } : undefined;
  }

  #apply(request: PageRequest, values: any, store: Store) {
    const verb = verbOf(request);
    const { id, parent, version: _, difference = 0, ...fields } = values;
    if ("price" in fields && this.world.faults.strike("rounding")) fields.price = Math.round(fields.price);
    const update = (emptied: object) =>
      store.change(id, { ...emptied, ...fields, stock: (fields.stock ?? store.items[id]!.stock) + difference });
    const record: any = {
      parent: () => ({ id: store.parents.push(values.title) - 1, title: values.title }),
      create: () => store.add({ title: store.parents[parent], ...fields }),
      remove: () => store.change(id, { deleted: true }),
      restock: () => update({}),
      update: () => update(this.shape.replaces ? { note: "" } : {}),
    }[verb]!();
    store.ledger.effects.push({ request, verb, values, id: record.id, title: record.title });
    return record;
  }
}

export const verbOf = ({ url }: PageRequest) => new URL(url).pathname.slice(1);

/** A write's values for each of its rows. */
export function partsOf({ body = "{}" }: PageRequest): any[] {
  const values = JSON.parse(body);
  return values.items ?? [values];
}

/** The items that a request names. */
export function idsIn(request: PageRequest): number[] {
  if (request.method !== "GET") return partsOf(request).flatMap(({ id }) => id ?? []);
  const query = new URL(request.url).searchParams;
  return [...query.getAll("id"), ...query.getAll("ids")].flatMap((ids) => ids.split(",")).map(Number);
}
