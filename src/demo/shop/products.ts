export const STATUSES = ["active", "draft", "archived"] as const;

export interface Product {
  id: number;
  sku: string;
  title: string;
  status: (typeof STATUSES)[number];
  tags: string[];
  price: number;
  stock: number;
  /** A date, with or without a time. */
  sale: { startsAt: string | null };
  updatedAt: string;
}

const KINDS = [
  { tag: "backpack", noun: "pack", price: 59 },
  { tag: "tent", noun: "tent", price: 189 },
  { tag: "jacket", noun: "jacket", price: 119 },
  { tag: "boots", noun: "boots", price: 99 },
  { tag: "stove", noun: "stove", price: 39 },
  { tag: "bottle", noun: "flask", price: 14 },
  { tag: "lamp", noun: "headlamp", price: 24 },
] as const;
const LINES = [
  "Trail",
  "Day",
  "Summit",
  "Ridge",
  "Alpine",
  "Canyon",
  "Fjord",
  "Tundra",
  "Cedar",
  "Storm",
  "Dune",
] as const;
const COLOURS = [
  "moss",
  "slate",
  "ochre",
  "rust",
  "navy",
  "sand",
  "pine",
  "ash",
  "plum",
  "teal",
  "clay",
  "ice",
  "coal",
] as const;
const MODELS = KINDS.length * LINES.length * COLOURS.length;

function cycle<T extends readonly [unknown, ...unknown[]]>(items: T, index: number): T[number] {
  return items[index % items.length] ?? items[0];
}

/** The same id always gives the same product. Every seventh, from the first, is a backpack. */
export function sampleProduct(id: number): Product {
  const index = id - 1;
  const kind = cycle(KINDS, index);
  const edition = index < MODELS ? "" : ` ${Math.floor(index / MODELS) + 1}`;
  return {
    id,
    sku: `${kind.tag.slice(0, 3).toUpperCase()}-${String(id).padStart(5, "0")}`,
    title: `${cycle(LINES, index)} ${kind.noun}${edition}, ${cycle(COLOURS, index)}`,
    status: id % 20 === 0 ? "draft" : "active",
    tags: id % 5 === 0 ? [kind.tag, "clearance"] : [kind.tag],
    price: kind.price + ((id * 13) % 9) * 5 + 0.5,
    stock: (id * 5) % 43,
    sale: { startsAt: id % 3 === 1 ? `2026-01-${String(1 + ((id * 2) % 28)).padStart(2, "0")}` : null },
    updatedAt: "2026-01-01T09:00:00.000Z",
  };
}
