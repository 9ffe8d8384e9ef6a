import { z } from "zod";
import type { Attachment } from "../config/files.ts";
import type { Extent } from "../datastore/index.ts";
import { parseInput } from "../errors.ts";
import type { Job } from "../jobs/index.ts";
import type { Text } from "../messages/index.ts";
import type { Caller, Table, Toolbox, ToolResult, ToolSpec } from "./call.ts";
import type { Risk } from "./policy.ts";

export interface ToolContext {
  caller: Caller;
  signal: AbortSignal;
  toolbox: Toolbox;
  /** Who approved the call, if it had to ask. */
  approver?: string;
  /** The estimate of tokens for a recipe's `texts` that the approver agreed to. */
  textTokens?: number;
}

export type Output =
  | {
      /** Short words for the model. A page snapshot, which has a budget of its own, goes here too. */
      text?: string;
      /** What a person reads in its place, where no model answers them. */
      said?: Text;
      /** Becomes a pointer where it is large. */
      value?: unknown;
      /** Whether the value is all of a list. */
      extent?: Extent;
      /** The result as a value, which only programs get. */
      data?: unknown;
      secret?: Text;
      image?: Attachment;
      files?: Attachment[];
      table?: Table;
      /** The site whose content the model now knows. */
      read?: string;
    }
  /** A tool only plans a write. The dispatcher decides whether it starts. */
  | { job: Job; waived?: boolean }
  | { result: ToolResult };

interface Definition<Input, Prepared> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** Shown instead of the schema of `input`. */
  parameters?: Record<string, unknown>;
  /** The argument that names a pointer, instead of standing for its value. */
  pointerArgument?: string;
  /** Fixes all that the call depends on, as JSON, so that what was approved is what runs. */
  prepare(input: Input, context: ToolContext & { given: unknown }): Prepared | Promise<Prepared>;
  risk(call: Prepared, context: ToolContext): Risk | Promise<Risk>;
  run(call: Prepared, context: ToolContext): Output | Promise<Output>;
}

export type Tool = ToolSpec & Pick<Definition<unknown, unknown>, "pointerArgument" | "prepare" | "risk" | "run">;

export function defineTool<Input, Prepared>(definition: Definition<Input, Prepared>): Tool {
  const { name, input, parameters } = definition;
  return {
    ...definition,
    parameters: parameters ?? parametersOf(input),
    prepare: (args, context) => definition.prepare(parseInput(input, args, name), context),
  };
}

/** The JSON Schema of a tool's input, without the keys that only cost tokens. */
export function parametersOf(input: z.ZodType): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      delete jsonSchema.propertyNames;
      delete jsonSchema.additionalProperties;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}
