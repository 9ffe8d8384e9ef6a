import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import type { Faults } from "./faults.ts";
import type { Dice, Time } from "./time.ts";
import type { Shape } from "./toolkit.ts";

const PAGE = 4;
/** Pincer reads an unchanged row again for three seconds. A site that lags more is beyond it. */
const LONGEST_LAG = 2800;

export interface Item {
  id: number;
  stock: number;
  price: number;
  active: boolean;
  version: number;
  deleted?: boolean;
}

export interface Answer {
  status: number;
  body: any;
  retryAfter?: number;
}

/** What happened to an item during one job. */
export interface Ledger {
  start: Item;
  sold: number;
  repriced: boolean;
  /** The request behind each write that took effect. Chrome's repeats share theirs. */
  applied: PageRequest[];
  sent: number;
}

/** A shop that knows the truth about each of its items. */
export class Site {
  readonly items: Item[];
  ledgers: Ledger[] = [];
  token = 1;
  loggedIn = true;
  readonly #history: { at: number; item: Item }[][];
  readonly #keys = new Map<string, { body?: string; answer: Answer }>();

  constructor(
    size: number,
    private readonly shape: Shape,
    private readonly world: { time: Time; dice: Dice; faults: Faults },
  ) {
    this.items = Array.from({ length: size }, (_, id) => ({ id, stock: 500, price: 40, active: true, version: 0 }));
    this.#history = this.items.map((item) => [{ at: 0, item }]);
  }

  openLedgers() {
    this.ledgers = this.items.map((start) => ({ start, sold: 0, repriced: false, applied: [], sent: 0 }));
  }

  /** Someone else changes an item. */
  meddle(id: number, how: "sale" | "price" | "withdrawal" | "deletion") {
    const { stock, price } = this.items[id]!;
    const ledger = this.ledgers[id]!;
    if (how === "sale") ledger.sold++;
    if (how === "price") ledger.repriced = true;
    const changes = {
      sale: { stock: stock - 1 },
      price: { price: price + 500 },
      withdrawal: { active: false },
      deletion: { deleted: true },
    };
    this.#change(id, changes[how]);
  }

  answer(request: PageRequest, token: number): Answer {
    const { faults, dice } = this.world;
    if (faults.strike("expired login")) this.loggedIn = false;
    if (!this.loggedIn) return { status: 401, body: {} };
    if (faults.strike("429")) return { status: 429, body: {}, retryAfter: dice.pick([1, 2, 30, undefined]) };
    if (faults.strike("throttling in a 200")) return { status: 200, body: { slowDown: true } };
    if (faults.strike("5xx before the commit")) return { status: 503, body: {} };
    if (request.method === "GET") return this.#read(new URL(request.url));
    if (faults.strike("rotated CSRF token")) this.token++;
    if (token !== this.token) return { status: 403, body: { error: "Wrong CSRF token" } };
    if (faults.strike("refusal")) return { status: dice.pick([400, 200]), body: { error: "Not now" } };
    const answer = this.#writeOnce(request);
    return faults.strike("5xx after the commit") ? { status: 500, body: {} } : answer;
  }

  #read(url: URL): Answer {
    const { faults, dice, time } = this.world;
    const asOf = time.now - (faults.strike("stale read") ? dice.between(1, LONGEST_LAG) : 0);
    const seen = this.#history.map((versions) => versions.findLast(({ at }) => at <= asOf)!.item);
    const item = seen[idOf(url.href)];
    if (item) return item.deleted ? { status: 404, body: {} } : { status: 200, body: { item } };
    const from = Number(url.searchParams.get("from"));
    const rest = seen.filter(({ id, deleted }) => id >= from && !deleted);
    return { status: 200, body: { items: rest.slice(0, PAGE), next: rest[PAGE]?.id } };
  }

  #writeOnce(request: PageRequest): Answer {
    const key = new Headers(request.headers).get("idempotency-key");
    const known = key ? this.#keys.get(key) : undefined;
    if (known) return known.body === request.body ? known.answer : { status: 400, body: { error: "Key reused" } };
    const answer = this.#write(request);
    if (key && answer.status === 200) this.#keys.set(key, { body: request.body, answer });
    return answer;
  }

  #write(request: PageRequest): Answer {
    const { faults } = this.world;
    const id = idOf(request.url);
    const item = this.items[id]!;
    const { stock = item.stock, difference = 0, price, version = item.version } = JSON.parse(request.body!);
    if (item.deleted) return { status: 404, body: {} };
    if (version !== item.version) return { status: 412, body: {} };
    if (!faults.strike("200 that changed nothing")) {
      const stored = price !== undefined && faults.strike("rounding") ? Math.round(price) : (price ?? item.price);
      this.#change(id, { stock: stock + difference, price: stored });
      this.ledgers[id]!.applied.push(request);
    }
    return { status: 200, body: this.shape.replyHasRecord ? { item: this.items[id] } : {} };
  }

  #change(id: number, changes: Partial<Item>) {
    const item = { ...this.items[id]!, ...changes, version: this.items[id]!.version + 1 };
    this.items[id] = item;
    this.#history[id]!.push({ at: this.world.time.now, item });
  }
}

export const idOf = (url: string) => Number(/\/items\/(\d+)/.exec(url)?.[1]);
