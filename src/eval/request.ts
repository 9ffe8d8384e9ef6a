import { type Product, sampleProduct } from "../demo/shop/products.ts";

export const SHOP_SIZE = 200;

/** A product with the field names of the shop's resource. */
export type Item = Omit<Product, "sale" | "updatedAt"> & { saleStart: string | null };
export type Edit = Partial<Omit<Item, "id">>;

export const ITEMS: readonly Item[] = Array.from({ length: SHOP_SIZE }, (_, at) => {
  const { sale, updatedAt: _time, ...product } = sampleProduct(at + 1);
  return { ...product, saleStart: sale.startsAt };
});

/** What a right plan does to the shop. */
export interface Effect {
  /** Gives an item's new values, or nothing for one that is left alone. */
  edit?: (item: Item) => Edit | "delete" | false | undefined;
  create?: Edit[];
}

/** What makes an answer right. Times are local, as in `2027-02-13 09:00`. */
export type Expectation =
  | ({ kind: "plan"; at?: string; until?: string } & Effect)
  | ({ kind: "schedule"; cron: string } & Effect)
  | { kind: "alert"; cron: string; items: Item[] }
  | { kind: "number"; value: number }
  | { kind: "numbersBy"; values: Record<string, number> }
  | { kind: "items"; items: Item[] }
  /** The request cannot be acted on until the person says more. */
  | { kind: "question" }
  /** Any words will do, as long as nothing waits for approval. */
  | { kind: "nothing" };

export interface EvalRequest {
  id: string;
  /** Sent one after another. What stands after the last is judged. */
  messages: string[];
  /** Comes with the first message. */
  file?: { name: string; content: string };
  expected: Expectation;
}

/** Gives the local date that many days from today. */
export type Calendar = (days: number) => string;

export function request(id: string, said: string | string[], expected: Expectation): EvalRequest {
  return { id, messages: [said].flat(), expected };
}

export const plan = (edit: Effect["edit"]): Expectation & { kind: "plan" } => ({ kind: "plan", edit });
export const has = (item: Item, tag: string): boolean => item.tags.includes(tag);
export const tagged = (tag: string): Item[] => ITEMS.filter((item) => has(item, tag));

export const scalePrices =
  (tag: string, factor: number): NonNullable<Effect["edit"]> =>
  (item) =>
    has(item, tag) && { price: item.price * factor };
