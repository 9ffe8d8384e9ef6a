import { isRecord } from "../../expressions/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { type JsonObject, mapValues, parseJson } from "./json.ts";
import type { Provider } from "./providers.ts";

const PLAIN_KEYWORDS = ["description", "required", "minimum", "maximum", "minLength", "maxLength", "pattern"];

export function wireTool({ name, description, parameters }: ToolSpec, provider: Provider): JsonObject {
  const { $schema: _, ...schema } = parameters;
  if (!provider.plainSchemas) {
    return {
      type: "function",
      function: { name, description, parameters: hasProperties(schema) ? portable(schema) : schema },
    };
  }
  return {
    type: "function",
    function: { name, description, ...(hasProperties(schema) && { parameters: plain(schema) }) },
  };
}

/** Turns JSON text back into a value wherever the schema wants a structure. Small models send such text unasked. */
export function reviveArguments(value: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return value;
  const options = optionsOf(schema);
  if (typeof value === "string") {
    const wanted = options.some(({ type }) => !type || type === "object" || type === "array");
    return wanted && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
  }
  if (Array.isArray(value)) {
    const items = options.find((option) => option.items)?.items;
    return value.map((item) => reviveArguments(item, items));
  }
  const properties = options.find(hasProperties)?.properties;
  if (!isRecord(value) || !isRecord(properties)) return value;
  return mapValues(value, (child, key) => reviveArguments(child, properties[key]));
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

/**
 * A schema that every server takes as it is meant. Gemini fills a bare object with `{}`, Vertex refuses anything beside
 * `anyOf`, llama.cpp fails on a list of types, and OpenAI refuses an array that does not say what it holds.
 */
function portable(schema: unknown): JsonObject {
  const source = isRecord(schema) ? schema : {};
  const options = optionsOf(source).flatMap(portableOptions);
  const [first, ...others] = options.filter(
    (option, at) =>
      option.type !== "string" ||
      options.findIndex(({ type }) => type === "string") === at ||
      option.enum ||
      option.const,
  );
  const description = [...new Set([source.description, first?.description])].filter(Boolean).join(" ");
  const described = { ...first, ...(description && { description }) };
  return others.length > 0 ? { anyOf: [described, ...others] } : described;
}

function portableOptions(option: JsonObject): JsonObject[] {
  const { type, items, properties } = option;
  const values = "const" in option ? [option.const] : option.enum;
  if (!type && Array.isArray(values)) return [{ ...option, type: typeof values[0] === "number" ? "number" : "string" }];
  if (!type)
    return [
      { type: "string", description: "(an object or list as JSON text)" },
      { type: "number" },
      { type: "boolean" },
    ];
  if (type === "array") return [{ ...option, items: portable(items) }];
  if (type !== "object") return [option];
  if (!isRecord(properties) || !hasProperties(option)) return [{ type: "string", description: "(JSON)" }];
  return [{ ...option, properties: mapValues(properties, portable) }];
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
