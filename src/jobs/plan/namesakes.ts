import { shapesIn } from "../../skills/format/parameter.ts";
import type { Skill } from "../../skills/index.ts";
import { leavesOf } from "../recipe/arguments.ts";

/** The field of a record that an argument is named after. */
export interface Namesake {
  name: string;
  path: string[];
  /** One value, or one for each entry of the lists on its way. */
  values: unknown[];
  /** Where the field is an object or a list of them: the values of each of its parts. */
  columns?: unknown[][];
}

const folded = (name: string): string => name.toLowerCase().replace(/[\s_`-]/g, "");

/** The names along a place, without its list entries, and spelt so that `startsAt` is `starts_at`. */
export function pathOf(place: string): string[] {
  return place
    .replace(/\[[^\]]*\]/g, "")
    .split(".")
    .map(folded);
}

const endsWith = (path: string[], end: string[]): boolean =>
  end.length <= path.length && end.every((name, at) => path[path.length - end.length + at] === name);

/** Finds the fields of one record by the names of a request's arguments. */
export class Namesakes {
  readonly #fields: (Namesake & { inList: boolean })[];

  constructor(record: unknown) {
    const groups = Map.groupBy(leavesOf(record), ([place]) => place.replace(/\[\d+\]/g, "[]"));
    this.#fields = Array.from(groups, ([place, leaves]) => ({
      name: place.replaceAll("[]", ""),
      path: pathOf(place),
      values: leaves.map(([, value]) => value),
      inList: place.includes("[]"),
    }));
  }

  /**
   * Finds the field that an argument is named after. It tries a wrapped name (`input.price` for `price`), then a whole
   * for its parts (`title` for `title.raw`), then a flattened one (`productId` for `product.id`, `startsAt` for `sale.startsAt`).
   */
  of(place: string): Namesake | undefined {
    const path = pathOf(place);
    const last = path.at(-1) ?? "";
    const [wrapped] = this.#fields
      .filter((field) => endsWith(path, field.path))
      .sort((a, b) => b.path.length - a.path.length);
    if (wrapped) return wrapped;
    const parts = this.#fields.filter((field) => field.path[0] === last);
    const [first] = parts;
    if (first) {
      const columns = parts.map(({ values }) => values);
      return { name: first.name.split(".")[0] ?? "", path: [last], values: columns.flat(), columns };
    }
    const nested = this.#fields.filter(
      (field) => !field.inList && (field.path.join("") === last || field.path.at(-1) === last),
    );
    return nested[0] && { ...nested[0], values: nested.flatMap(({ values }) => values) };
  }
}

/** The name of the skill's parameter for a field, at any depth. */
export function parameterFor({ parameters }: Skill, field: string, depth: "top" | "any" = "any"): string | undefined {
  const path = pathOf(field);
  const fits = (name: string | undefined): boolean => [path.join(""), path.at(-1)].includes(folded(name ?? ""));
  const writable = parameters.filter(({ location }) => location !== "path");
  const top = writable.find(({ name, sentAs }) => fits(name) || fits(sentAs));
  if (top || depth === "top") return top?.name;
  return writable
    .flatMap(shapesIn)
    .flatMap(({ properties = [] }) => properties)
    .find(({ name }) => fits(name))?.name;
}
