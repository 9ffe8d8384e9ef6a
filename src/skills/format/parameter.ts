import { z } from "zod";

const validation = z.object({
  min: z.number().optional(),
  max: z.number().optional(),
  minLength: z.int().nonnegative().optional(),
  maxLength: z.int().nonnegative().optional(),
  pattern: z.string().optional(),
});

/** What a value may be: a parameter, a property of one, or the items of a list. */
export interface Shape {
  type?: "string" | "number" | "boolean" | "array" | "object";
  description?: string;
  default?: unknown;
  enum?: unknown[];
  example?: unknown;
  validation?: z.output<typeof validation>;
  items?: Shape;
  properties?: Property[];
}

export interface Property extends Shape {
  name: string;
  required: boolean;
}

const shapeFields = {
  type: z.enum(["string", "number", "boolean", "array", "object"]).optional().describe("Absent: any value"),
  description: z.string().optional(),
  default: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  example: z.unknown().optional(),
  validation: validation.optional(),
  items: z.lazy((): z.ZodType<Shape> => shapeSchema).optional(),
  properties: z.array(z.lazy((): z.ZodType<Property> => propertySchema)).optional(),
};

const shapeSchema: z.ZodType<Shape> = z.object(shapeFields);

const propertyFields = { name: z.string().min(1), required: z.boolean().default(false), ...shapeFields };

const propertySchema: z.ZodType<Property> = z.object(propertyFields);

export const parameterSchema = z.object({
  ...propertyFields,
  location: z.enum(["query", "path", "body", "header"]).optional(),
  sentAs: z.string().min(1).optional().describe("The name in the request, where it differs"),
  style: z
    .enum(["form", "simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited", "json"])
    .optional()
    .describe("How a list or an object is written, as in OpenAPI, with repeat for explode"),
  repeat: z
    .boolean()
    .optional()
    .describe("In a query, sends an array as tag=a&tag=b, and an object as filter[key]=value"),
});

export type Parameter = z.output<typeof parameterSchema> & { location: "query" | "path" | "body" | "header" };

/** A shape and all that are nested in it. */
export function shapesIn(shape: Shape): Shape[] {
  return [shape, ...(shape.items ? shapesIn(shape.items) : []), ...(shape.properties ?? []).flatMap(shapesIn)];
}
