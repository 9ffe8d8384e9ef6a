import { inLanguage, moneyIn } from "../../messages/formats.ts";
import { type Language, type Message, message } from "../../messages/index.ts";
import type { Resource } from "../../resources/index.ts";
import { numberOf, shown } from "../recipe/values.ts";
import type { FieldSummary } from "./field-tally.ts";

const NAME_OF_MONEY = /(price|cost)s?([._]?(cents|amount|value|with_?tax))?$|价格?$/i;

/** Whether a field is money. A resource says so; without one, only the field's name can tell. */
export function isMoney(name: string, resource: Resource | undefined): boolean {
  return resource ? resource.fields[name]?.type === "money" : NAME_OF_MONEY.test(name);
}

/** A field's currency: the row's own, or the one that the resource states for every record. */
export function currencyOf(name: string, resource: Resource | undefined, ofRow?: string): string | undefined {
  const stated = resource?.fields[name]?.currency;
  return stated && /^[a-z]{3}$/i.test(stated) ? stated : stated && ofRow;
}

/** A field as a person knows it. A recipe that names its own skills has only the site's names. */
export function fieldTitle(name: string, resource: Resource | undefined, language: Language): string {
  const field = resource?.fields[name];
  if (!field) return name;
  const words = name.replace(/_+|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return inLanguage(field.title, language) ?? words.replace(/^./, (first) => first.toUpperCase());
}

export function* moneyWarnings(
  fields: readonly FieldSummary[],
  resource: Resource | undefined,
  language: Language,
): Generator<Message> {
  for (const field of fields.filter(({ name }) => isMoney(name, resource))) {
    for (const kind of ["toZero", "byHalf"] as const) {
      const swing = field[kind];
      if (!swing) continue;
      const amount = (value: unknown): string | Message => {
        const number = numberOf(value);
        if (number === undefined) return message("value.none");
        return resource ? moneyIn(language, number, currencyOf(field.name, resource, swing.currency)) : shown(value);
      };
      yield message(`money.${kind}`, {
        field: fieldTitle(field.name, resource, language),
        rows: swing.rows,
        label: shown(swing.label),
        before: amount(swing.before),
        after: amount(swing.after),
      });
    }
  }
}

/** Whether money moves too far for an unattended run. A field that is only named like money must drop to zero for that. */
export function moneyNeedsAPerson(fields: readonly FieldSummary[], resource: Resource | undefined): boolean {
  return fields.some(({ name, toZero, byHalf }) => isMoney(name, resource) && (toZero || (byHalf && resource)));
}
