import { z } from "zod";
import { isExpression } from "../expressions/index.ts";
import { idSchema } from "../skills/index.ts";

const MOST_IN_A_BATCH = 1000;

export const expressionSchema = z.string().refine(isExpression, "must be an expression, like {% id %}");

const title = z.union([z.string(), z.strictObject({ en: z.string().optional(), zh: z.string().optional() })]);

/** One use of a skill. `path` finds the records in its reply, where the skill has no `response.records`. */
export const callSchema = z.strictObject({
  skill: z.string().min(1),
  args: z.record(z.string(), z.unknown()).default({}),
  path: z.string().optional(),
});

const by = expressionSchema.optional();

/** A call that is made for each row, or for many rows at once. */
export const rowCallSchema = callSchema.extend({
  batch: z
    .strictObject({
      param: z.string().min(1).describe("The skill's array parameter"),
      size: z.int().min(1).max(MOST_IN_A_BATCH),
      item: z.unknown().refine((item) => item !== undefined, "is required"),
      by: by.describe("A request holds only rows that share this value"),
    })
    .optional(),
  by: by.describe("Rows that share this value are never written at the same time"),
});

const writeSchema = rowCallSchema.extend({
  writes: z.array(z.string()).optional().describe("The fields that this call writes; default: all"),
});

const writeCalls = z.union([writeSchema.transform((call) => [call]), z.array(writeSchema).min(1)]);

const FIELD_TYPES = [
  "string",
  "integer",
  "number",
  "money",
  "boolean",
  "date",
  "datetime",
  "set",
  "list",
  "json",
] as const;

const fieldSchema = z.strictObject({
  type: z.enum(FIELD_TYPES),
  title: title.optional(),
  description: z.string().optional(),
  path: z.string().optional().describe("Its place in the site's record; default: the field's name"),
  item: z.string().optional().describe("For a set or list of objects: the place of each one's value, such as id"),
  unique: z.boolean().optional(),
  derived: z.boolean().optional().describe("The site fills it in from other fields, so a delete does not lose it"),
  enum: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe("The values allowed; for a set or list, its items"),
  labels: z.record(z.string(), z.string()).optional().describe("What the site's pages call each value"),
  choices: callSchema
    .extend({
      value: expressionSchema,
      label: expressionSchema,
      found: z
        .array(z.strictObject({ value: z.union([z.string(), z.number()]), label: z.string() }))
        .optional()
        .describe("Filled in while planning, in the job's own copy"),
    })
    .optional()
    .describe("Where the site holds ids: a list that names them. Recipes and people then use the names"),
  scale: z.number().positive().optional().describe("The site holds the value times this: 100 for cents"),
  currency: z.string().optional().describe("An ISO code, or an expression on the site's record"),
});

export const resourceSchema = z.strictObject({
  id: idSchema,
  description: z.string().default("").describe("The model chooses by this"),
  name: title.optional().describe("What one record is called"),
  key: expressionSchema,
  label: z.string().optional(),
  fields: z.record(z.string().min(1), fieldSchema),
  list: callSchema,
  read: rowCallSchema.optional(),
  update: writeCalls.optional(),
  create: writeCalls.optional(),
  delete: rowCallSchema.optional(),
});

/** One kind of record on a site: its fields, and the calls that list, read and write it. */
export type Resource = z.output<typeof resourceSchema>;
export type ResourceInput = z.input<typeof resourceSchema>;
export type FieldDefinition = z.output<typeof fieldSchema>;
export type FieldType = FieldDefinition["type"];
export type Title = z.output<typeof title>;
export type Call = z.output<typeof callSchema>;
export type RowCall = z.output<typeof rowCallSchema>;
export type WriteCall = z.output<typeof writeSchema>;
