import type { Screen, ShownControl } from "../../browser/traffic/index.ts";
import { isRecord } from "../../expressions/index.ts";
import { parsePlace, readPlace } from "../../expressions/places.ts";
import type { FieldDefinition } from "../../resources/index.ts";
import { claim, isSecretName, plain, variableName, wordsOf } from "../../skills/names.ts";
import { type Fields, isRecordList, isScalar, placesIn, same } from "../values.ts";
import { type Carry, placeExpression } from "./carrying.ts";
import { choicesOf, isCounted, isMoney, isUnique, titleFrom } from "./meanings.ts";

const MOST_READ_ONLY = 40;
const SCALES = [1, 100, 1000];
const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

/** A resource's fields, each at a place in the site's record. */
export class FieldSet {
  readonly definitions: Record<string, FieldDefinition> = {};
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  /** `rows` are all that the site was seen to give, the edited one first. */
  constructor(private readonly rows: Fields[]) {}

  /** Gives the field's name. `screen` is the form that the person had open, which has its label and its unit. */
  add(
    { field: path, names, item, sent }: Pick<Carry, "field" | "names" | "item"> & { sent?: unknown },
    screen?: Screen,
  ): string {
    const known = this.#names.get(path);
    if (known) return known;
    const name = claim(this.#taken, ...names.map((one) => variableName(one)));
    this.#names.set(path, name);
    const place = parsePlace(path);
    const held = this.rows.map((row) => readPlace(row, place)).filter((value) => value !== undefined && value !== null);
    const control = controlFor(names, sent, screen);
    const label = screen?.labels.find((one) =>
      [one.for, one.text].some((text) => names.some((own) => isNamed(text, own))),
    );
    const typed = item ? { type: "set" as const, item } : typeOf(name, held.length > 0 ? held : [sent], sent, control);
    this.definitions[name] = {
      ...typed,
      // One checkbox of a list is labelled with its own value.
      title:
        (control?.type !== "checkbox" || typed.type !== "set" ? control?.label : "") || label?.text || titleFrom(name),
      ...(path !== name && { path }),
      ...(typed.type === "string" &&
        isUnique(name, [...new Map(this.rows.map((row) => [row.id, readPlace(row, place)])).values()]) && {
          unique: true,
        }),
    };
    return name;
  }

  /** The record's other values, by which a recipe can choose rows. */
  addReadOnly(row: Fields, key: string): void {
    const others = placesIn(row, 2).filter(([path, value]) => {
      const isPlain = isScalar(value) || (Array.isArray(value) && value.every(isScalar));
      return path.length > 0 && isPlain && path.join() !== key && !path.some(isSecretName);
    });
    for (const [path] of others.slice(0, MOST_READ_ONLY)) {
      const field = placeExpression(path);
      const overlaps = [...this.#names.keys()].some(
        (known) => known.startsWith(`${field}.`) || known.startsWith(`${field}[`) || field.startsWith(`${known}.`),
      );
      if (!overlaps) this.add({ field, names: [variableName(...path)] });
    }
  }

  nameAt(path: string): string | undefined {
    return this.#names.get(path);
  }
}

function isNamed(text: string, name: string): boolean {
  const bare = (one: string): string => plain(one).replace(/(?<=.)ids?$/, "");
  return text !== "" && bare(text) === bare(name);
}

/** Finds the control on screen for a sent value: by its name, or else as the one control that shows the value. */
export function controlFor(names: string[], sent: unknown, screen?: Screen): ShownControl | undefined {
  const controls = screen?.controls ?? [];
  const named = controls.filter((control) =>
    control.names.some((text) =>
      names.some((name) => isNamed(text, name) || isNamed(text.split(/[[\].]/).findLast(Boolean) ?? "", name)),
    ),
  );
  const shows = ({ value }: ShownControl): boolean =>
    same(value, sent) || (isMoney(names.join(" ")) && scaleOf(value, sent) !== undefined);
  if (named.length > 0) return named.find(shows) ?? named[0];
  const showing =
    isScalar(sent) && sent
      ? controls.filter((control) => shows(control) && (control.touched || String(sent).length > 2))
      : [];
  return showing.length === 1 ? showing[0] : undefined;
}

/** How many of the site's units make one of those that the page shows. */
function scaleOf(shown: string, held: unknown): number | undefined {
  const digits = shown.replace(/[^\d.,-]/g, "");
  const number = Number(
    /,\d{1,2}$/.test(digits) ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", ""),
  );
  return number ? SCALES.find((scale) => Math.abs(number * scale - Number(held)) < 1e-6) : undefined;
}

function typeOf(name: string, values: unknown[], sent: unknown, control?: ShownControl): FieldDefinition {
  const seen = values.filter((value) => value !== undefined && value !== null && value !== "");
  const all = (test: (value: unknown) => boolean): boolean => seen.length > 0 && seen.every(test);
  const matches = (pattern: RegExp): boolean => all((value) => typeof value === "string" && pattern.test(value));
  const options = control?.options?.some(({ value }) => same(value, sent) || [sent].flat().includes(value))
    ? control.options
    : undefined;
  if (all(Array.isArray))
    return seen.some(isRecordList) ? { type: "json" } : { type: "set", ...(options && choicesOf(options, true)) };
  if (seen.some((value) => isRecord(value) || Array.isArray(value))) return { type: "json" };
  if (all((value) => typeof value === "boolean")) return { type: "boolean" };
  if (control?.type === "checkbox" && all((value) => /^[01]$/.test(String(value)))) return { type: "boolean" };
  if (options) return { type: "string", ...choicesOf(options, true) };
  if (matches(/^\d{4}-\d\d-\d\d$/)) return { type: "date" };
  if (matches(/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/)) return { type: "datetime" };

  const isId = /^ids?$/.test(wordsOf(name).at(-1) ?? "");
  const isSpeltNumber = matches(DECIMAL) && !isId && (control?.type === "number" || isMoney(name) || isCounted(name));
  if (
    !isSpeltNumber &&
    !all((value) => typeof value === "number") &&
    !(seen.length === 0 && control?.type === "number")
  )
    return { type: "string" };
  const isWhole = all((value) => /^-?\d+$/.test(String(value)));
  const scale = (control && scaleOf(control.value, sent)) ?? (isWhole && /cents$/.test(plain(name)) ? 100 : undefined);
  // A whole number that no page was seen to show could be cents or dollars, so it stays in the site's own unit.
  if (isMoney(name) && (scale || !isWhole)) return { type: "money", ...(scale && scale > 1 && { scale }) };
  if (scale && scale > 1) return { type: "number", scale };
  return { type: isWhole && (isId || isCounted(name)) ? "integer" : "number" };
}
