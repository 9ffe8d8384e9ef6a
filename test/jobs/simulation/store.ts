import type { PageRequest } from "../../../src/browser/fetch/index.ts";
import type { Time } from "./time.ts";

/** So high that no guard against a count below zero hides a difference that is wrongly taken off. */
const STOCK = 100_500;

export interface Item {
  id: number;
  sku: string;
  title: string;
  note: string;
  stock: number;
  price: number;
  active: boolean;
  version: number;
  deleted?: boolean;
}

/** One row's part of a write that took effect. Chrome's repeats share their request. */
export interface Effect {
  request: PageRequest;
  verb: string;
  /** As it was sent. */
  values: any;
  /** The item, or the parent, that it changed or made. */
  id: number;
  title: string;
}

/** What happened in a store during one job. */
export class Ledger {
  readonly effects: Effect[] = [];
  readonly sold = new Map<number, number>();
  readonly repriced = new Set<number>();

  constructor(readonly start: Item[]) {}

  /** The writes of one field of an item. */
  writesOf(id: number, field: "stock" | "price") {
    const sends = (values: object) => field in values || (field === "stock" && "difference" in values);
    return this.effects.filter((one) => one.id === id && /update|restock/.test(one.verb) && sends(one.values));
  }

  did(verb: string) {
    return this.effects.filter((one) => one.verb === verb);
  }
}

/** The items of one store, with every state that they have had. An item's id is its place. */
export class Store {
  readonly items: Item[] = [];
  /** The titles of the parents, whose ids overlap those of items. */
  readonly parents: string[] = [];
  ledger = new Ledger([]);
  readonly #history: { at: number; item: Item }[] = [];

  constructor(
    private readonly time: Time,
    size: number,
    name: string,
    priceOf = (_id: number) => 40,
  ) {
    for (let id = 0; id < size; id++) {
      this.add(
        { sku: `${name}-${id}`, title: `${name} ${id}`, note: `Note ${id}`, stock: STOCK, price: priceOf(id) },
        0,
      );
    }
  }

  get live() {
    return this.items.filter(({ deleted }) => !deleted);
  }

  openLedger() {
    this.ledger = new Ledger([...this.items]);
  }

  /** The items that there were at a time, the least recently changed first. */
  asOf(time: number) {
    const latest = new Map<number, Item>();
    for (const { item } of this.#history.filter(({ at }) => at <= time)) {
      latest.delete(item.id);
      if (!item.deleted) latest.set(item.id, item);
    }
    return [...latest.values()];
  }

  add(values: Partial<Item>, at = this.time.now) {
    const blank = { sku: "", title: "", note: "", stock: 0, price: 0, active: true };
    return this.#keep({ ...blank, ...values, id: this.items.length, version: 0 }, at);
  }

  change(id: number, changes: Partial<Item>) {
    const item = this.items[id]!;
    return this.#keep({ ...item, ...changes, version: item.version + 1 }, this.time.now);
  }

  /** Someone else changes an item. */
  meddle(id: number, how: "sale" | "price" | "withdrawal" | "deletion") {
    const { stock, price } = this.items[id]!;
    const { sold, repriced } = this.ledger;
    if (how === "sale") sold.set(id, (sold.get(id) ?? 0) + 1);
    if (how === "price") repriced.add(id);
    const changes = {
      sale: { stock: stock - 1 },
      price: { price: price + 500 },
      withdrawal: { active: false },
      deletion: { deleted: true },
    };
    this.change(id, changes[how]);
  }

  #keep(item: Item, at: number) {
    this.items[item.id] = item;
    this.#history.push({ at, item });
    return item;
  }
}
