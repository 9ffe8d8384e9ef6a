import { z } from "zod";
import { checkPattern, isRecord } from "../../../expressions/index.ts";
import type { Property, Shape } from "../../format/parameter.ts";
import { withoutUndefined } from "../../json.ts";
import { type Note, shortDescription } from "../conversion.ts";
import { isSecret } from "../secrets.ts";
import { type Document, isOutsideRef, LONGEST_CHAIN, prose, targetOf } from "./document.ts";

/** How deep a schema is followed, since the model reads all of a skill. Deeper values pass unchecked. */
const DEEPEST = 4;
const MOST_SHAPES = 500;
const TYPES = ["string", "number", "boolean", "array", "object"] as const;

const limit = z.number().optional().catch(undefined);
const list = z.array(z.unknown()).optional().catch(undefined);

const keywords = z.object({
  type: z.unknown().optional(),
  format: prose,
  description: prose,
  default: z.unknown().optional(),
  example: z.unknown().optional(),
  const: z.unknown().optional(),
  examples: list,
  enum: list,
  minimum: limit,
  maximum: limit,
  minLength: limit,
  maxLength: limit,
  minItems: limit,
  maxItems: limit,
  pattern: prose,
  items: z.unknown().optional(),
  properties: z.record(z.string(), z.unknown()).optional().catch(undefined),
  required: list,
  readOnly: z.unknown().optional(),
  allOf: list,
  oneOf: list,
  anyOf: list,
});

type Keywords = z.output<typeof keywords>;

/** Turns the JSON Schemas of one operation into the shapes of parameters. */
export class Shapes {
  leftOutFiles = false;
  #left = MOST_SHAPES;
  /** Each $ref is read once, however often it is used. While it is being read, it stands for any value. */
  readonly #read = new Map<string, Keywords>();

  constructor(
    private readonly document: Document,
    private readonly note: Note,
  ) {}

  /** The shape of a schema. Undefined for a file, which a skill cannot send. */
  of(name: string, node: unknown, around: Keywords[] = []): Shape | undefined {
    const schema = this.#flattened(node);
    if (schema.type === "file" || schema.format === "binary") return undefined;
    const type = typeOf(schema);
    const holdsItself = schema.properties && around.some(({ properties }) => properties === schema.properties);
    const deeper = !holdsItself && around.length < DEEPEST && this.#left-- > 0;
    const example = schema.example ?? schema.examples?.[0];
    const secret = [schema.default, example].some((value) => typeof value === "string" && isSecret(name, value));
    if (secret) this.note(`the value given for ${name} was dropped, as it may be a secret`);
    return withoutUndefined({
      type,
      description: shortDescription(schema.description) || undefined,
      default: secret ? undefined : (schema.default ?? undefined),
      example: secret || typeof example === "object" ? undefined : example,
      enum: schema.const === undefined ? schema.enum : [schema.const],
      validation: this.#validation(name, schema),
      items: deeper && schema.items ? this.of(name, schema.items, [...around, schema]) : undefined,
      properties: deeper && schema.properties ? this.#properties(schema, [...around, schema]) : undefined,
    });
  }

  #properties({ properties = {}, required = [] }: Keywords, around: Keywords[]): Property[] {
    return Object.entries(properties).flatMap(([name, node]) => {
      if (this.#flattened(node).readOnly === true) return [];
      const shape = this.of(name, node, around);
      this.leftOutFiles ||= !shape;
      if (!shape) this.note(`the field ${name} was left out: a skill cannot send a file`);
      return shape ? { name, required: required.includes(name), ...shape } : [];
    });
  }

  #flattened(node: unknown, depth = 0): Keywords {
    if (isOutsideRef(node)) this.note("a $ref that leaves the file was not followed, so that value is not checked");
    if (isOutsideRef(node) || !isRecord(node) || depth > LONGEST_CHAIN) return {};
    const { $ref, ...beside } = node;
    if (typeof $ref !== "string") return this.#joined(node, depth);
    if (!this.#read.has($ref)) {
      this.#read.set($ref, {});
      this.#read.set($ref, this.#flattened(targetOf(this.document, $ref), depth + 1));
    }
    return joined(this.#read.get($ref) ?? {}, this.#joined(beside, depth));
  }

  /** Joins allOf into one schema. Of several choices, a value may have the fields of any. */
  #joined(node: unknown, depth: number): Keywords {
    const schema = keywords.parse(node);
    const flatten = (part: unknown): Keywords => this.#flattened(part, depth + 1);
    const choices = (schema.oneOf ?? schema.anyOf ?? []).map(flatten).filter(({ type }) => type !== "null");
    const loose = choices.length > 0 && choices.every((choice) => choice.properties) ? [eitherOf(choices)] : [];
    const parts: Keywords[] = [
      ...(schema.allOf ?? []).map(flatten),
      ...(choices.length === 1 ? choices : loose),
      schema,
    ];
    return parts.reduce(joined);
  }

  #validation(name: string, schema: Keywords): Shape["validation"] {
    let { pattern } = schema;
    try {
      if (pattern) checkPattern(pattern, name);
    } catch {
      this.note(`the pattern of ${name} is not supported, and is not checked`);
      pattern = undefined;
    }
    const { minimum: min, maximum: max, minLength = schema.minItems, maxLength = schema.maxItems } = schema;
    const validation = withoutUndefined({ min, max, minLength, maxLength, pattern });
    return Object.keys(validation).length > 0 ? validation : undefined;
  }
}

function joined(first: Keywords, second: Keywords): Keywords {
  const both = first.properties && second.properties && { ...first.properties, ...second.properties };
  const required = [...new Set([...(first.required ?? []), ...(second.required ?? [])])];
  return { ...first, ...withoutUndefined(second), properties: both ?? first.properties ?? second.properties, required };
}

/**
 * Merges the choices of a `oneOf`. A field that they define differently, such as a discriminator, may hold any value.
 */
function eitherOf(choices: Keywords[]): Keywords {
  const properties = new Map<string, unknown>();
  for (const [name, node] of choices.flatMap((choice) => Object.entries(choice.properties ?? {}))) {
    properties.set(name, !properties.has(name) || Bun.deepEquals(properties.get(name), node) ? node : {});
  }
  return { properties: Object.fromEntries(properties) };
}

function typeOf({ type, properties, items }: Keywords): Shape["type"] {
  const named = [type ?? (properties ? "object" : items ? "array" : [])].flat().filter((one) => one !== "null");
  return named.length === 1 ? TYPES.find((one) => one === (named[0] === "integer" ? "number" : named[0])) : undefined;
}
