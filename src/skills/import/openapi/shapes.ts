import { z } from "zod";
import { checkPattern } from "../../../expressions/index.ts";
import type { Property, Shape } from "../../format/parameter.ts";
import { brief, type Note } from "../conversion.ts";
import { isSecret } from "../secrets.ts";
import { type Document, isOutsideRef, prose, resolve } from "./document.ts";

/** Schemas may hold themselves, and the model reads all of a skill. Deeper values pass unchecked. */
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
  #left = MOST_SHAPES;

  constructor(
    private readonly document: Document,
    private readonly note: Note,
  ) {}

  /** Undefined for a file, which a skill cannot send. */
  of(name: string, node: unknown, depth = 0): Shape | undefined {
    const schema = this.#flattened(node);
    if (schema.type === "file" || schema.format === "binary") return undefined;
    const type = typeOf(schema);
    const deeper = depth < DEEPEST && this.#left-- > 0;
    const example = schema.example ?? schema.examples?.[0];
    const secret = [schema.default, example].some((value) => typeof value === "string" && isSecret(name, value));
    if (secret) this.note(`the value given for ${name} was dropped, as it may be a secret`);
    return defined({
      type,
      description: brief(schema.description) || undefined,
      default: secret ? undefined : (schema.default ?? undefined),
      example: secret || typeof example === "object" ? undefined : example,
      enum: schema.const === undefined ? schema.enum : [schema.const],
      validation: this.#validation(name, schema),
      items: deeper && schema.items ? this.of(name, schema.items, depth + 1) : undefined,
      properties: deeper && schema.properties ? this.#properties(schema, depth + 1) : undefined,
    });
  }

  #properties({ properties = {}, required = [] }: Keywords, depth: number): Property[] {
    return Object.entries(properties).flatMap(([name, node]) => {
      if (this.#flattened(node).readOnly === true) return [];
      const shape = this.of(name, node, depth);
      if (!shape) this.note(`the field ${name} was left out: a skill cannot send a file`);
      return shape ? { name, required: required.includes(name), ...shape } : [];
    });
  }

  /** Joins allOf into one schema. Of several choices, a value may have the fields of any. */
  #flattened(node: unknown, depth = 0): Keywords {
    if (isOutsideRef(node)) this.note("a $ref that leaves the file was not followed, so that value is not checked");
    if (isOutsideRef(node) || depth > DEEPEST) return {};
    const schema = keywords.parse(resolve(this.document, node));
    const flatten = (part: unknown): Keywords => this.#flattened(part, depth + 1);
    const choices = (schema.oneOf ?? schema.anyOf ?? []).map(flatten).filter(({ type }) => type !== "null");
    const loose = choices.every((choice) => choice.properties) ? choices.map(({ properties }) => ({ properties })) : [];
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
    const validation = defined({ min, max, minLength, maxLength, pattern });
    return Object.keys(validation).length > 0 ? validation : undefined;
  }
}

function joined(first: Keywords, second: Keywords): Keywords {
  const properties = (first.properties ?? second.properties) && { ...first.properties, ...second.properties };
  return { ...first, ...defined(second), properties, required: [first.required ?? [], second.required ?? []].flat() };
}

function typeOf({ type, properties, items }: Keywords): Shape["type"] {
  const named = [type ?? (properties ? "object" : items ? "array" : [])].flat().filter((one) => one !== "null");
  return named.length === 1 ? TYPES.find((one) => one === (named[0] === "integer" ? "number" : named[0])) : undefined;
}

export function defined<T extends object>(object: T): Partial<T> {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Partial<T>;
}
