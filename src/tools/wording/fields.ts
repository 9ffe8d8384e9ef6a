import { maskField } from "../../config/mask.ts";
import {
  currencyOf,
  effectOf,
  type FieldSummary,
  fieldTitle,
  isMoney,
  itemChanges,
  type Job,
  looksDifferent,
  type Row,
} from "../../jobs/index.ts";
import { inLanguage, moneyIn } from "../../messages/formats.ts";
import type { Language } from "../../messages/index.ts";
import type { Resource } from "../../resources/index.ts";
import { changedPart } from "./changed-part.ts";
import { briefly, oneLine, type Say, sayIn } from "./values.ts";

const LONGEST_VALUE = 60;
const ITEMS_SHOWN = 6;

const signed = (number: number, size: string): string => `${number < 0 ? "−" : "+"}${size}`;

function pluralOf(noun: string): string {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

/** Words one job's records, fields and values as the shop's own pages would. */
export class FieldWords {
  readonly say: Say;
  readonly resource: Resource | undefined;

  constructor(
    job: { bundle: Pick<Job["bundle"], "resource"> },
    readonly language: Language,
  ) {
    this.say = sayIn(language);
    this.resource = job.bundle.resource;
  }

  /** "29 products", or "29 rows" where nothing says what they are. */
  records(count: number): string {
    const name = inLanguage(this.resource?.name, this.language);
    if (!name) return this.say(this.resource ? "count.records" : "count.rows", { count });
    const noun = oneLine(name, 40);
    return this.say("count.named", { count, noun: count !== 1 && this.language === "en" ? pluralOf(noun) : noun });
  }

  title(name: string): string {
    return oneLine(fieldTitle(name, this.resource, this.language), LONGEST_VALUE);
  }

  /** A value in the field's own terms, where it has any: money, a choice's label, yes or no, or a set's items. */
  typed(name: string, value: unknown, currency?: string): string | undefined {
    const field = this.resource?.fields[name];
    if (!field) return undefined;
    if (typeof value === "boolean") return this.say(value ? "value.yes" : "value.no");
    if (field.type === "money" && typeof value === "number") {
      return moneyIn(this.language, value, currencyOf(name, this.resource, currency));
    }
    if (Array.isArray(value) && field.type !== "json") {
      return value.map((item) => this.#item(name, item)).join(", ") || this.say("value.none");
    }
    const { labels = {} } = field;
    return typeof value !== "object" && Object.hasOwn(labels, `${value}`) ? labels[`${value}`] : undefined;
  }

  value(name: string, value: unknown, currency?: string): string {
    if (value === undefined || value === null) return this.say("value.none");
    return briefly(this.typed(name, value, currency) ?? maskField(name, value), LONGEST_VALUE);
  }

  /** Of a set, only what comes and goes; of a long text, only the part that changes. Undefined for other values. */
  partialChange(name: string, before: unknown, after: unknown): string | undefined {
    const items = this.#isOrdered(name) ? undefined : itemChanges(before, after);
    if (items) {
      const named = (list: unknown[]): string[] => list.map((item) => this.#item(name, item));
      return this.#itemList(named(items.added), named(items.removed));
    }
    if (before === undefined || before === null || after === undefined || after === null) return undefined;
    const [old = "", now = ""] = maskField(name, [before, after]).map(
      (value) => this.typed(name, value) ?? (typeof value === "string" ? value : JSON.stringify(value)),
    );
    return Math.max(old.length, now.length) > LONGEST_VALUE ? changedPart(old, now).join(" → ") : undefined;
  }

  change(name: string, before: unknown, after: unknown, currency?: string): string {
    return (
      this.partialChange(name, before, after) ??
      `${this.value(name, before, currency)} → ${this.value(name, after, currency)}`
    );
  }

  /** What happens to one row. Where a plan has only one field, `named` is false and the row does not repeat it. */
  row(row: Row, named = true): string[] {
    const { before, after, currency } = row;
    const pairs = Object.entries(after);
    if (effectOf(row) === "create")
      return pairs.map(([name, value]) => `${this.title(name)} ${this.value(name, value, currency)}`);
    return pairs
      .filter(([name, value]) => looksDifferent(before[name], value))
      .map(([name, value]) => (named ? `${this.title(name)} ` : "") + this.change(name, before[name], value, currency));
  }

  /** What a field does over a whole plan of `planned` rows: "Price +5% · total $4,210.00 → $4,420.50". */
  summary(field: FieldSummary, planned: number): string {
    const { name, rows, total, currency } = field;
    const title = this.title(name);
    const rule = this.#rule(field);
    const records = this.records(rows);
    const some = rows < planned && !field.items;
    const what = !rule
      ? this.say("field.varies", { field: title, records })
      : some
        ? this.say("field.inSome", { rule: `${title} ${rule}`, records })
        : `${title} ${rule}`;
    if (!total || rows < 2 || !isMoney(name, this.resource)) return what;
    const [before, after] = [total.before, total.after].map((sum) => this.value(name, sum, currency));
    return `${what} · ${this.say("field.total", { before, after })}`;
  }

  /** The one thing that happens to a field in every row, if there is one. */
  #rule({
    name,
    kind,
    rows,
    same,
    difference,
    percent,
    addition,
    items,
    currency,
    mixed,
  }: FieldSummary): string | undefined {
    const each = (step: number): string =>
      this.say("field.each", { step: signed(step, this.value(name, Math.abs(step), currency)) });
    if (items && !this.#isOrdered(name)) {
      const counted = (list: [unknown, number][]): string[] =>
        list.map(([item, count]) => `${this.#item(name, item)} (${count})`);
      return this.#itemList(counted(items.added), counted(items.removed), items.more);
    }
    const isLong = typeof same === "string" && same.length > LONGEST_VALUE;
    if (same !== undefined && !mixed && !isLong) {
      return kind === "add" ? each(Number(same)) : `→ ${this.value(name, same, currency)}`;
    }
    if (addition)
      return this.say("field.addition", { at: addition.at, text: oneLine(maskField(name, addition.text), 200) });
    if (rows < 2) return undefined;
    if (difference !== undefined && !mixed) return each(difference);
    return percent === undefined ? undefined : signed(percent, `${Math.abs(percent)}%`);
  }

  #isOrdered(name: string): boolean {
    return this.resource !== undefined && this.resource.fields[name]?.type !== "set";
  }

  #item(name: string, item: unknown): string {
    const { labels = {} } = this.resource?.fields[name] ?? {};
    return briefly(Object.hasOwn(labels, `${item}`) ? labels[`${item}`] : maskField(name, item), 40);
  }

  #itemList(added: string[], removed: string[], more = false): string {
    const list = (sign: string, items: string[]): string[] => [
      ...items.slice(0, ITEMS_SHOWN).map((item) => `${sign} ${item}`),
      ...(items.length > ITEMS_SHOWN
        ? [`${sign} ${more ? "…" : this.say("list.more", { count: items.length - ITEMS_SHOWN })}`]
        : []),
    ];
    return [...list("+", added), ...list("−", removed)].join(", ");
  }
}
