import type { FieldDefinition } from "../../resources/index.ts";
import { capitalised, plain, wordsOf } from "../../skills/names.ts";

/** The fields that name a record to a person, the likeliest first. */
export const LABELS = ["title", "name", "subject", "label", "sku", "slug", "email"];

const MOST_CHOICES = 300;

/** Whether a field is a count, such as stock. A count moves by itself, so a recipe adds to it and does not set it. */
export function isCounted(name: string): boolean {
  const counted = /stock|quantity|qty|inventory|onhand|available|balance|count$|units|库存|数量/;
  return counted.test(plain(name)) && !/threshold|discount|account/.test(plain(name));
}

export function isMoney(name: string): boolean {
  return /\b(price|cost|amount|fee|cents|salary|msrp)\b|价|金额/.test(wordsOf(name).join(" ")) && !/ids?$/i.test(name);
}

/** Guesses that a field is unique, from its name and the values that were seen. No page says so. */
export function isUnique(name: string, values: unknown[]): boolean {
  const isCode = /^(sku|barcode|ean|isbn|slug|handle|username)$/.test(plain(name));
  return isCode && values.every(Boolean) && new Set(values).size === values.length;
}

/** Makes a title from a field's name, where the page gives it no label. */
export function titleFrom(name: string): string {
  return capitalised(wordsOf(name).join(" ")) || name;
}

/** A field's `enum` and `labels`. With `isFixed`, every record offers the same options, so no other value is allowed. */
export function choicesOf(
  options: { value: string; label: string }[],
  isFixed: boolean,
): Pick<FieldDefinition, "enum" | "labels"> {
  const choices = new Map(options.map(({ value, label }) => [value, label]));
  if (choices.size > MOST_CHOICES) return {};
  const labels = [...choices].filter(([value, label]) => value && label && label !== value);
  return {
    ...(isFixed && { enum: [...choices.keys()] }),
    ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
  };
}
