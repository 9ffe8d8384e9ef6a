import { isRecord } from "../../expressions/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { type JsonObject, mapValues, parseJson } from "./json.ts";
import type { Provider } from "./providers.ts";

const PLAIN_KEYWORDS = ["type", "description", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];
const PLAIN_NAME = /^[\w.-]{1,64}$/;
/** llama.cpp spells out each repetition in its grammar, and refuses more than this many. */
const MOST_REPETITIONS = 1999;

export function wireTool(
  { name, description, parameters }: ToolSpec,
  { plainSchemas = false, plainNames, noEmptyParameters }: Provider,
): { type: "function"; function: JsonObject } {
  const { $schema: _, ...schema } = plainNames ? withPlainNames(parameters) : parameters;
  const empty = noEmptyParameters ? undefined : { type: "object", properties: {} };
  return {
    type: "function",
    function: { name, description, parameters: hasProperties(schema) ? portable(schema, plainSchemas) : empty },
  };
}

/** A stand-in for a parameter's name such as `filter[status]`. The hash keeps two names apart. */
function plainName(name: string): string {
  if (PLAIN_NAME.test(name)) return name;
  return `${name.replace(/[^\w.-]+/g, "_").slice(0, 56)}_${Bun.hash.crc32(name).toString(36)}`;
}

function withPlainNames(schema: JsonObject): JsonObject {
  const { properties, required } = schema;
  const renamed = Object.entries(isRecord(properties) ? properties : {}).map(([name, one]) => [plainName(name), one]);
  return {
    ...schema,
    properties: Object.fromEntries(renamed),
    ...(Array.isArray(required) && { required: required.map(plainName) }),
  };
}

/** Gives a call's arguments the names that the tool knows them by. */
export function withOwnNames(args: unknown, schema: JsonObject | undefined): unknown {
  if (!isRecord(args) || !isRecord(schema?.properties)) return args;
  const own = new Map(Object.keys(schema.properties).map((name) => [plainName(name), name]));
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [own.get(name) ?? name, value]));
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
 * `anyOf`, llama.cpp fails on a list of types, and OpenAI refuses an array that does not say what it holds. What is left
 * out here is still checked when the call arrives. With `plain`, the schema keeps to the OpenAPI subset.
 */
function portable(schema: unknown, plain: boolean): JsonObject {
  const source = isRecord(schema) ? schema : {};
  const all = optionsOf(source).flatMap((option) => portableOptions(option, plain));
  const firstText = all.find((option) => option.type === "string" && !option.enum);
  const isSpare = (option: JsonObject): boolean =>
    (plain && option.type === "null") || (option.type === "string" && !option.enum && option !== firstText);
  const [first = { type: "string" }, ...others] = all.filter((option) => !isSpare(option));
  const own = String(first.description ?? "");
  const shared = String(source.description ?? "");
  const description = own.startsWith(shared) ? own : `${shared} ${own}`.trim();
  const nullable = plain && all.some(({ type }) => type === "null");
  const described = { ...first, ...(description && { description }), ...(nullable && { nullable }) };
  return others.length > 0 ? { anyOf: [described, ...others] } : described;
}

function portableOptions(option: JsonObject, plain: boolean): JsonObject[] {
  const { items, properties, required, pattern } = option;
  const given = "const" in option ? [option.const] : option.enum;
  const values = Array.isArray(given) ? given.filter((value) => value !== null) : [];
  const type = option.type ?? (values.length > 0 ? typeof values[0] : undefined);
  if (type === "null") return [{ type }];
  if (!type) {
    const text = { type: "string", description: "(an object or list as JSON text)" };
    return [text, { type: "number" }, { type: "boolean" }];
  }
  if (type === "object" && !hasProperties(option)) return [{ type: "string", description: "(JSON)" }];
  const isEnum = values.length > 0 && (!plain || (type === "string" && values.every((one) => typeof one === type)));
  const description = [
    option.description,
    // llama.cpp fails the whole request on most patterns.
    pattern && `(matches ${pattern})`,
    values.length > 0 && !isEnum && `(one of ${values.join(", ")})`,
  ].filter(Boolean);
  const own = isRecord(properties) ? properties : {};
  return [
    {
      ...Object.fromEntries(Object.entries(option).filter(([key, value]) => isSent(key, value, plain))),
      type,
      ...(description.length > 0 && { description: description.join(" ") }),
      ...(isEnum && { enum: values }),
      ...(type === "array" && { items: portable(items, plain) }),
      ...(type === "object" && { properties: mapValues(own, (child) => portable(child, plain)) }),
      ...(type === "object" && Array.isArray(required) && { required: required.filter((name) => name in own) }),
    },
  ];
}

function isSent(keyword: string, value: unknown, plain: boolean): boolean {
  if (/^(min|max)(Length|Items)$/.test(keyword)) return Number(value) <= MOST_REPETITIONS;
  if (/^(min|max)imum$/.test(keyword)) return Math.abs(Number(value)) < Number.MAX_SAFE_INTEGER;
  if (PLAIN_KEYWORDS.includes(keyword)) return true;
  if (keyword === "additionalProperties") return !plain && typeof value === "boolean";
  return !plain && ["default", "format", "exclusiveMinimum", "exclusiveMaximum"].includes(keyword);
}
