import type { Clock } from "../../clock.ts";
import { type Product, sampleProduct } from "./products.ts";

interface Filter {
  tag?: string;
  status?: string;
  sku?: string;
  search?: string;
  sort?: "id" | "updated";
}

export class Catalogue {
  readonly #products = new Map<number, Product>();
  readonly #clock: Clock;
  #lastId: number;

  constructor(size: number, clock: Clock) {
    this.#clock = clock;
    this.#lastId = size;
    for (let id = 1; id <= size; id++) this.#products.set(id, sampleProduct(id));
  }

  find(id: number): Product | undefined {
    return this.#products.get(id);
  }

  list({ tag, status, sku, search, sort }: Filter = {}): Product[] {
    const words = search?.toLowerCase();
    const found = [...this.#products.values()].filter(
      (product) =>
        (!tag || product.tags.includes(tag)) &&
        (!status || product.status === status) &&
        (!sku || product.sku === sku) &&
        (!words || `${product.title} ${product.sku}`.toLowerCase().includes(words)),
    );
    return sort === "updated" ? found.sort(latestFirst) : found;
  }

  /** An id is never used twice, not even after a delete. */
  add(fields: Pick<Product, "sku" | "title"> & Partial<Product>): Product {
    const { sku, title } = fields;
    const product: Product = {
      id: ++this.#lastId,
      sku,
      title,
      status: "active",
      tags: [],
      price: 0,
      stock: 0,
      sale: { startsAt: null },
      updatedAt: "",
    };
    this.#products.set(product.id, product);
    return this.update(product, fields);
  }

  update(product: Product, changes: Partial<Product>): Product {
    return Object.assign(product, changes, { updatedAt: new Date(this.#clock.now()).toISOString() });
  }

  remove(id: number): void {
    this.#products.delete(id);
  }
}

function latestFirst(a: Product, b: Product): number {
  if (a.updatedAt === b.updatedAt) return 0;
  return a.updatedAt < b.updatedAt ? 1 : -1;
}
