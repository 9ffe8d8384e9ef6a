import { isRecord } from "../../expressions/index.ts";
import type { Parameter } from "../format/parameter.ts";
import { textOf } from "../json.ts";
import { fieldsOf } from "./body.ts";

/** A parameter under the name that is sent, with its value. `repeat` is what OpenAPI calls `explode`. */
type Sent = Pick<Parameter, "name" | "style" | "repeat"> & { value: unknown };
type Escape = (text: string) => string;

const DELIMITERS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

const forUrl: Escape = (text) => encodeURIComponent(text.toWellFormed());
const asIs: Escape = (text) => text;

/** A list's items, or an object's keys and values: as `key=value` where they repeat, and otherwise in turn. */
function itemsOf({ value, style, repeat }: Sent, escaped: Escape): string[] {
  if (style === "json") return [escaped(JSON.stringify(value))];
  if (!style || !isRecord(value)) return [value].flat(Infinity).map((item) => escaped(textOf(item)));
  const pairs = Object.entries(value).map((pair) => pair.map((part) => escaped(textOf(part))));
  return repeat ? pairs.map((pair) => pair.join("=")) : pairs.flat();
}

function joined(sent: Sent, escaped: Escape): string {
  const delimiter = DELIMITERS[sent.style ?? ""];
  return itemsOf(sent, escaped).join(delimiter ? escaped(delimiter) : ",");
}

/** A parameter's `name=value` pairs in a query. */
export function inQuery(sent: Sent): string[] {
  const { name, value, style, repeat } = sent;
  if (!repeat) return [`${forUrl(name)}=${joined(sent, forUrl)}`];
  if (style && isRecord(value)) return itemsOf(sent, forUrl);
  return fieldsOf(name, value).map((pair) => pair.map(forUrl).join("="));
}

export function inPath(sent: Sent): string {
  const { name, value, style, repeat } = sent;
  const items = itemsOf(sent, forUrl);
  if (style === "label") return `.${items.join(repeat ? "." : ",")}`;
  if (style !== "matrix") return joined(sent, forUrl);
  if (!repeat) return `;${forUrl(name)}=${items.join(",")}`;
  return items.map((item) => (isRecord(value) ? `;${item}` : `;${forUrl(name)}=${item}`)).join("");
}

/** The value of a header or of a form's field: one text, if the parameter has a style. */
export function inField(sent: Sent): unknown {
  return sent.style ? joined(sent, asIs) : sent.value;
}
