import { withoutUndefined } from "../json.ts";
import type { Property, Shape } from "./parameter.ts";
import type { Skill } from "./skill.ts";

export type JsonSchema = Record<string, unknown>;

/** The arguments of a skill, as a function tool declares them. */
export function parametersSchema({ parameters }: Skill): JsonSchema {
  return { type: "object", ...propertiesSchema(parameters) };
}

export function propertiesSchema(properties: readonly Property[]): JsonSchema {
  const required = properties.filter((property) => property.required && property.default === undefined);
  return {
    properties: Object.fromEntries(properties.map((property) => [property.name, schemaOfShape(property)])),
    ...(required.length > 0 && { required: required.map(({ name }) => name) }),
  };
}

export function schemaOfShape(shape: Shape): JsonSchema {
  const { type, validation = {} } = shape;
  const list = type === "array";
  return withoutUndefined({
    type,
    description: shape.description || undefined,
    default: shape.default,
    enum: list ? undefined : shape.enum,
    examples: shape.example === undefined ? undefined : [shape.example],
    minimum: validation.min,
    maximum: validation.max,
    [list ? "minItems" : "minLength"]: validation.minLength,
    [list ? "maxItems" : "maxLength"]: validation.maxLength,
    pattern: validation.pattern,
    // Some model servers refuse an array that does not declare its items.
    items: list ? schemaOfShape({ enum: shape.enum, ...shape.items }) : undefined,
    ...(shape.properties && propertiesSchema(shape.properties)),
  });
}
