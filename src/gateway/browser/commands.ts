import { z } from "zod";
import { type Action, actions } from "../../tools/browser/index.ts";
import { parametersOf } from "../../tools/tool.ts";

export interface Parameter {
  key: string;
  kind: "flag" | "list" | "value";
  required: boolean;
  description: string;
}

/** An action's command as plain data, so that a CLI can take it from the gateway and load no definition itself. */
export interface CommandSpec {
  action: string;
  /** The words after `pincer browser`. */
  words: string[];
  description: string;
  positionals: Parameter[];
  options: Parameter[];
  /** Whether a last argument may name a file for the result. */
  file: boolean;
}

const objectSchema = z.object({
  required: z.array(z.string()).default([]),
  properties: z
    .record(
      z.string(),
      z.object({
        type: z.unknown().optional(),
        description: z.string().optional(),
        enum: z.array(z.unknown()).optional(),
        items: z.object({ enum: z.array(z.unknown()).optional() }).optional(),
        default: z.unknown().optional(),
      }),
    )
    .default({}),
});

export function parametersIn(schema: Record<string, unknown>): Parameter[] {
  const { properties, required } = objectSchema.parse(schema);
  return Object.entries(properties).map(([key, { type, description, items, enum: choices = items?.enum, ...rest }]) => {
    const hasDefault = rest.default && typeof rest.default !== "object";
    const notes = [description, choices && `One of ${choices.join(", ")}`, hasDefault && `${rest.default} if absent`];
    const kind = type === "boolean" ? "flag" : type === "array" ? "list" : "value";
    return { key, kind, required: required.includes(key), description: notes.filter(Boolean).join(". ") };
  });
}

function specOf({ name, description, input, cli }: Action): CommandSpec[] {
  if (!cli) return [];
  const { command, positionals = [], file = false } = cli;
  const parameters = parametersIn(parametersOf(input));
  return [
    {
      action: name,
      words: command.split(" "),
      description,
      positionals: positionals.flatMap((key) => parameters.filter((parameter) => parameter.key === key)),
      options: parameters.filter(({ key }) => !positionals.includes(key)),
      file,
    },
  ];
}

export function commandSpecs(): CommandSpec[] {
  return actions.flatMap(specOf);
}
