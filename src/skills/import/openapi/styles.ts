import type { Parameter, Shape } from "../../format/parameter.ts";

/** What OpenAPI says of how a list or an object is written. `collectionFormat` is version 2's word for it. */
interface Serialization {
  style?: unknown;
  explode?: unknown;
  collectionFormat?: unknown;
}

type Style = Pick<Parameter, "style" | "repeat">;

const COLLECTION_FORMATS: Record<string, Serialization> = {
  multi: { explode: true },
  ssv: { style: "spaceDelimited" },
  tsv: { style: "tabDelimited" },
  pipes: { style: "pipeDelimited" },
};
const NAMED = ["spaceDelimited", "pipeDelimited", "tabDelimited", "label", "matrix"] as const;

export function fromSwagger({ collectionFormat }: Serialization): Serialization {
  return COLLECTION_FORMATS[String(collectionFormat)] ?? { explode: false };
}

/** A parameter's `style` and `repeat`, where they differ from what a skill does anyway. */
export function styleOf(declared: Serialization, location: Parameter["location"], type: Shape["type"]): Style {
  const usual = location === "query" || location === "body" ? "form" : "simple";
  const { style: written = usual, explode = written === "form" } = declared;
  const named = NAMED.find((one) => one === written);
  if (written === "deepObject") return location === "body" ? {} : { repeat: true };
  if (type !== "array" && type !== "object") return named && location === "path" ? { style: named } : {};
  // A form repeats a list's name by itself.
  if (location === "body") return explode ? {} : { style: named ?? usual };
  const style = named ?? (type === "object" ? usual : undefined);
  return { ...(style && { style }), ...(explode === true && (style || location === "query") && { repeat: true }) };
}
