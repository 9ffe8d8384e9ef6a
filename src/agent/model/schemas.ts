import { isRecord } from "../../expressions/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { type JsonObject, mapValues, parseJson } from "./json.ts";
import type { Provider } from "./providers.ts";

const PLAIN_KEYWORDS = ["description", "required", "minimum", "maximum", "minLength", "maxLength", "pattern"];

export function wireTool({ name, description, parameters }: ToolSpec, provider: Provider): JsonObject {
  const { $schema: _, ...schema } = parameters;
  if (!provider.plainSchemas)
    return { type: "function", function: { name, description, parameters: withItems(schema) } };
  return {
    type: "function",
    function: { name, description, ...(hasProperties(schema) && { parameters: plain(schema) }) },
  };
}

/** Turns JSON text back into a value wherever the schema wants a structure. Small models send such text unasked. */
export function reviveArguments(value: unknown, schema: unknown, provider: Provider): unknown {
  if (!isRecord(schema)) return value;
  const options = optionsOf(schema);
  if (typeof value === "string") {
    const wanted = options.some(({ type }) => (type ? type === "object" || type === "array" : provider.plainSchemas));
    return wanted && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
  }
  if (Array.isArray(value)) {
    const items = options.find((option) => option.items)?.items;
    return value.map((item) => reviveArguments(item, items, provider));
  }
  const properties = options.find(hasProperties)?.properties;
  if (!isRecord(value) || !isRecord(properties)) return value;
  return mapValues(value, (child, key) => reviveArguments(child, properties[key], provider));
}

function hasProperties({ properties }: JsonObject): boolean {
  return isRecord(properties) && Object.keys(properties).length > 0;
}

/** A union as its members, each with one type at most. */
function optionsOf(schema: JsonObject): JsonObject[] {
  const union = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(union)) return union.filter(isRecord).flatMap(optionsOf);
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

/** OpenAI refuses an array that does not say what it holds. */
function withItems(schema: unknown): unknown {
  if (!isRecord(schema)) return schema;
  const { type, items, properties, anyOf } = schema;
  return {
    ...schema,
    ...([type].flat().includes("array") && { items: withItems(items ?? {}) }),
    ...(isRecord(properties) && { properties: mapValues(properties, withItems) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(withItems) }),
  };
}

function plain(schema: unknown): JsonObject {
  const source = isRecord(schema) ? schema : {};
  const all = optionsOf(source);
  const options = all.filter(({ type }) => type !== "null");
  const shared = {
    ...(typeof source.description === "string" && { description: source.description }),
    ...(options.length < all.length && { nullable: true }),
  };
  // The subset cannot say "any object", so such a value travels as JSON text.
  if (options.some((option) => !option.type || (option.type === "object" && !hasProperties(option)))) {
    return {
      ...shared,
      type: "string",
      description: `${shared.description ?? ""} (an object or list as JSON text)`.trim(),
    };
  }
  const [only, ...others] = options.map(plainOption);
  return others.length > 0 ? { ...shared, anyOf: [only, ...others] } : { type: "string", ...shared, ...only };
}

function plainOption(option: JsonObject): JsonObject {
  const { type, items, properties } = option;
  const values = "const" in option ? [option.const] : option.enum;
  return {
    ...Object.fromEntries(Object.entries(option).filter(([key]) => PLAIN_KEYWORDS.includes(key))),
    type,
    ...(type === "string" && Array.isArray(values) && { enum: values.filter((value) => typeof value === "string") }),
    ...(type === "array" && { items: plain(items) }),
    ...(type === "object" && isRecord(properties) && { properties: mapValues(properties, plain) }),
  };
}
